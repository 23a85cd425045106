import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';

/** A new, empty folder outside the checkout. It is removed when the whole test run ends. */
export function scratchFolder() {
  return mkdtempSync(join(process.env.TEST_SCRATCH, 't-'));
}
