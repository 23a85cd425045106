import type { Verdict } from './verdict';

/** Judges a look that ended in an error. Errors that say nothing about whether they pass are thrown on. */
export function judgeError(error: unknown): Verdict {
  if (!(error instanceof Error && 'transient' in error)) throw error;
  return { state: error.transient ? 'degraded' : 'failed', reason: error.message };
}
