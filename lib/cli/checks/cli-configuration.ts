import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, normalize, resolve } from 'node:path';
import { IMPLIED_MIRROR, PROVIDER_SOURCE, PROVIDER_VERSION } from '../../install';
import type { Check } from './check';
import type { Engine } from './programs';

const ID = 'cli-configuration';
const PATTERN = '"localhost/*/*"';
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|#.*|\/\/.*|\/\*[^]*?\*\//g;
const METHOD = /\b(filesystem_mirror|network_mirror|oci_mirror|direct)\s*\{((?:"[^"]*"|[^}"])*)\}/g;

/** One way to install providers that a `provider_installation` block lists. */
interface Method {
  readonly kind: string;
  readonly body: string;
}

/** A `provider_installation` block switches off the folder in which synth leaves the provider. */
export function checkCliConfiguration(product: Engine['product'] | undefined): Check {
  for (const file of configurationFiles(product).filter((path) => existsSync(path))) {
    let text: string;
    try {
      text = readFileSync(file, 'utf8').replace(STRING_OR_COMMENT, '$1');
    } catch (error) {
      return { id: ID, status: 'warning', summary: `${file} cannot be read: ${(error as Error).message}` };
    }
    if (/\bprovider_installation\s*\{/.test(text)) return checkMethods(file, text);
  }
  return { id: ID, status: 'ok', summary: 'No CLI configuration hides the provider' };
}

function checkMethods(file: string, text: string): Check {
  const methods = [...text.matchAll(METHOD)].map(([, kind = '', body = '']) => ({ kind, body })).filter(coversProvider);
  const remote = methods.filter(({ kind }) => kind !== 'filesystem_mirror');
  const lines = [
    ...(methods.some(holdsProvider)
      ? []
      : ['filesystem_mirror {', '  path    = "terraform.d/plugins"', `  include = [${PATTERN}]`, '}']),
    ...remote.flatMap(({ kind, body }) => {
      const excluded = [...(patternsIn(body, 'exclude') ?? []).map((pattern) => `"${pattern}"`), PATTERN];
      return [`# in the existing ${kind} block:`, `exclude = [${excluded.join(', ')}]`];
    }),
  ];
  if (lines.length === 0) return { id: ID, status: 'ok', summary: `${file} lets Terraform find the provider` };
  const summary = `${file} hides the provider, so "init" will fail`;
  return { id: ID, status: 'failed', summary, fix: 'Add this inside its provider_installation block:', lines };
}

function coversProvider({ body }: Method): boolean {
  const source = PROVIDER_SOURCE.split('/');
  const matches = (pattern: string): boolean => {
    const parts = pattern.toLowerCase().split('/');
    // A pattern of two parts is about the public registry.
    return parts.length === source.length && parts.every((part, index) => part === '*' || part === source[index]);
  };
  const included = patternsIn(body, 'include') ?? [];
  return (included.length === 0 || included.some(matches)) && !patternsIn(body, 'exclude')?.some(matches);
}

function patternsIn(body: string, name: string): string[] | undefined {
  const list = new RegExp(`\\b${name}\\s*=\\s*\\[([^\\]]*)\\]`).exec(body)?.[1];
  return list?.match(/"[^"]*"/g)?.map((quoted) => quoted.slice(1, -1));
}

function holdsProvider({ kind, body }: Method): boolean {
  const path = /\bpath\s*=\s*"([^"]*)"/.exec(body)?.[1];
  if (kind !== 'filesystem_mirror' || path === undefined) return false;
  return (
    normalize(`${path}/`) === normalize(`${IMPLIED_MIRROR}/`) ||
    existsSync(resolve(path, PROVIDER_SOURCE, PROVIDER_VERSION))
  );
}

/** The files that the engine reads: the one that a variable names, or else the user's own and a folder of further ones. */
function configurationFiles(product: Engine['product'] | undefined): string[] {
  const { TF_CLI_CONFIG_FILE, TERRAFORM_CONFIG, APPDATA = '', XDG_CONFIG_HOME } = process.env;
  const chosen = TF_CLI_CONFIG_FILE || TERRAFORM_CONFIG;
  if (chosen) return [chosen];
  const isWindows = process.platform === 'win32';
  const own = (name: string): string => (isWindows ? join(APPDATA, `${name}.rc`) : join(homedir(), `.${name}rc`));
  const candidates =
    product === 'OpenTofu'
      ? [own('tofu'), own('terraform'), ...(XDG_CONFIG_HOME ? [join(XDG_CONFIG_HOME, 'opentofu', 'tofurc')] : [])]
      : [own('terraform')];
  const folder = isWindows ? join(APPDATA, 'terraform.d') : join(homedir(), '.terraform.d');
  const further = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.tfrc')) : [];
  return [...candidates.filter((path) => existsSync(path)).slice(0, 1), ...further.map((name) => join(folder, name))];
}
