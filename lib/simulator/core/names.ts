import { randomInt } from 'node:crypto';

/** Kubernetes leaves out vowels and look-alike digits. */
const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

const issued = new Set<string>();

const randomText = (length: number): string =>
  Array.from({ length }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');

/** The end of a generated name. A thousand would clash now and then, and Kubernetes then draws again. */
export function randomSuffix(length = 5): string {
  let suffix = randomText(length);
  while (issued.has(suffix)) suffix = randomText(length);
  issued.add(suffix);
  return suffix;
}

export const randomSecret = (): string => randomText(54);

/** The part of an id before its colon: the cluster of a node, a pool or a project. */
export const namespaceOf = (id: string): string => id.slice(0, Math.max(0, id.indexOf(':')));

/** The part of an id after its colon. */
export const nameOf = (id: string): string => id.slice(id.indexOf(':') + 1);
