import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMPS = join('.cache', 'build');

/** Every file below a folder. */
export function sourcesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile()).sort();
}

/** Changes when one of these files is edited, added or removed. */
export function fingerprint(files: readonly string[]): string {
  const hash = createHash('sha256');
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

/** Runs a step, unless it last succeeded on the same `inputs` and its `outputs` are still there. */
export async function unlessUnchanged(
  step: string,
  inputs: string,
  outputs: readonly string[],
  run: () => Promise<void>,
): Promise<void> {
  const stamp = join(STAMPS, step);
  const digest = createHash('sha256').update(inputs).digest('hex');
  if ([stamp, ...outputs].every((path) => existsSync(path)) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, digest);
}
