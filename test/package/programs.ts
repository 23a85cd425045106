import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { expectSuccess, startEngine } from '../support/engine-process';
import { scratchFolder } from '../support/scratch';

/** Runs a program that must succeed, in the developer's own environment, which tells npm its registry. */
export async function run(cwd, program, ...args) {
  // "npm run" describes this checkout in these, and another project must not take them for its own.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_local_prefix)/.test(name));
  const { result } = startEngine(program, args, cwd, Object.fromEntries(inherited));
  return expectSuccess([program, ...args].join(' '), await result);
}

export const developmentTool = (name) => join(PACKAGE_ROOT, 'node_modules', '.bin', name);

/** A fresh copy of the packed package. */
export async function unpack() {
  const folder = scratchFolder();
  await run(folder, 'tar', '-xzf', process.env.TEST_TARBALL, '--strip-components=1');
  return folder;
}

/** The text of each file below a folder, by its path from there. */
export function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());
  return new Map(files.sort().map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}
