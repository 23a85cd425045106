import { randomInt } from 'node:crypto';

/** Kubernetes leaves out vowels and look-alike digits. */
const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

/** Random characters, as in generated names (five) and secrets (54). */
export function randomSuffix(length = 5): string {
  return Array.from({ length }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
}

export const randomSecret = (): string => randomSuffix(54);

/** The part of an id before its colon: the cluster of a node, a pool or a project. */
export const namespaceOf = (id: string): string => id.slice(0, Math.max(0, id.indexOf(':')));

/** The part of an id after its colon. */
export const nameOf = (id: string): string => id.slice(id.indexOf(':') + 1);
