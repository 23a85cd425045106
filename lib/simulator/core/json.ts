export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one. */
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The value if it is a string, else an empty one. */
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** The value at a dotted path, if there is one. Keys that hold dots, as label names do, come as a list. */
export function valueAt(root: unknown, path: string | readonly string[]): unknown {
  return (typeof path === 'string' ? path.split('.') : path).reduce((value, key) => objectOf(value)[key], root);
}

/** A deep copy without `undefined` members. */
export const copyOf = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;
