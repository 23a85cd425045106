import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `holds` does. The limit is generous, because it only ends a test that has failed. */
export async function eventually(what: string, holds: () => unknown, limitMs = 60_000) {
  const deadline = Date.now() + limitMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(20);
  }
}
