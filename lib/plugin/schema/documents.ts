import { isDeepStrictEqual } from 'node:util';
import { CST, parse, Parser, stringify, YAMLError } from 'yaml';
import { isJsonObject, isZero, type Json, type JsonObject } from '../values';
import type { Format } from './fields';

/** Rancher reads no more than 2 MiB of a request, and Kubernetes stores no more than 1.5 MiB an object. */
const MAX_BYTES = 2 * 1024 * 1024;
const MAX_ALIASES = 1000;
const MAX_DEPTH = 100;

/**
 * A YAML mapping as Kubernetes and Helm read it: `yes` is true, `0644` is octal, `<<` merges, and a date stays text.
 * An error completes the sentence "The value …", and never quotes the text, which may hold secrets.
 */
export function parseYamlMapping(text: string): JsonObject {
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error('is larger than the limit of 2 MiB');
  // Building values is recursive, and running out of stack there can end the process. The syntax tree is not.
  for (const token of new Parser().parse(text)) {
    if (token.type === 'document') CST.visit(token, (_, path) => refuseDepth(path.length));
  }
  let parsed: unknown;
  try {
    parsed = parse(text, {
      version: '1.1',
      customTags: (tags) => tags.filter((tag) => typeof tag === 'string' || !isTimeTag(tag)),
      maxAliasCount: MAX_ALIASES,
      logLevel: 'error',
    });
  } catch (error) {
    throw new Error(`is not valid YAML: ${describeYamlError(error)}`, { cause: error });
  }
  if (parsed === null) return {};
  if (!isJsonObject(parsed)) throw new Error('is not a YAML mapping of "key: value" lines');
  checkDepth(parsed, 1);
  return JSON.parse(JSON.stringify(parsed)) as JsonObject;
}

export function formatYaml(json: Json): string {
  return isZero(json)
    ? ''
    : stringify(json, { version: '1.1', lineWidth: 0, sortMapEntries: true, aliasDuplicateObjects: false });
}

function isTimeTag({ tag, format }: { tag: string; format?: string }): boolean {
  return format === 'TIME' || tag.endsWith(':timestamp');
}

function describeYamlError(error: unknown): string {
  if (error instanceof YAMLError) {
    const [position] = error.linePos ?? [];
    const cause = error.code.toLowerCase().replaceAll('_', ' ');
    return position ? `${cause} at line ${position.line}, column ${position.col}` : cause;
  }
  return error instanceof ReferenceError && /excessive/i.test(error.message)
    ? `its aliases expand more than ${MAX_ALIASES} times`
    : 'an alias or merge key refers to no mapping anchored above it. Quote values that start with *';
}

function refuseDepth(depth: number): undefined {
  if (depth > MAX_DEPTH) throw new Error(`nests deeper than the limit of ${MAX_DEPTH} levels`);
}

/** Aliases can nest deeper than the text does, even without end. */
function checkDepth(json: unknown, depth: number): void {
  if (typeof json !== 'object' || json === null) return;
 refuseDepth(depth);
 for (const member of Object.values(json)) checkDepth(member, depth + 1);
}

function parseJson(text: string): Json {
  try {
    return text.trim() === '' ? {} : (JSON.parse(text) as Json);
  } catch (error) {
    const position = /at position \d+/.exec(String(error))?.[0];
    throw new Error(`is not valid JSON${position ? ` ${position}` : ''}. Build it with jsonencode()`, { cause: error });
  }
}

/** Text that is checked by parsing it, and compared by what it parses to. */
function parsedText(parseText: (text: string) => Json): Format<string> {
  const attempt = (text: string): Json | Error => {
    try {
      return parseText(text);
    } catch (error) {
      return error as Error;
    }
  };
  return {
    check(text) {
      const result = attempt(text);
      return result instanceof Error ? result.message : undefined;
    },
    same(a, b) {
      const left = attempt(a);
      return !(left instanceof Error) && isDeepStrictEqual(left, attempt(b));
    },
  };
}

/** YAML text on both sides. */
export const yamlText = parsedText(parseYamlMapping);

/** YAML text here, an object in the API. */
export const yamlObject: Format<string> = { ...yamlText, toApi: parseYamlMapping, fromApi: formatYaml };

/** JSON text on both sides. */
export const jsonText = parsedText(parseJson);

/** JSON text here, an object in the API. */
export const jsonObject: Format<string> = {
  ...jsonText,
  toApi: parseJson,
  fromApi: (json) => (isZero(json) ? '' : JSON.stringify(json)),
};
