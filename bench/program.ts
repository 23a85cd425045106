import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { watchChildren } from './memory';

export interface Run {
  /** Real milliseconds since the epoch. */
  readonly startedAt: number;
  readonly endedAt: number;
  readonly seconds: number;
  /** Of the largest process that the program started. */
  readonly peakMib: number;
  readonly output: string;
}

const scratch = mkdtempSync(join(tmpdir(), 'rancher2-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

/** A new, empty folder that goes when the benchmark ends. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratch, 'run-'));
}

/** Times a program that must succeed. Of the caller's environment it gets only `PATH` and `HOME`. */
export async function runProgram(
  program: string,
  args: readonly string[],
  cwd: string,
  env: Readonly<Record<string, string>> = {},
): Promise<Run> {
  const { PATH, HOME } = process.env;
  const startedAt = Date.now();
  const child = spawn(program, args, {
    cwd,
    env: { PATH, HOME, CHECKPOINT_DISABLE: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const stop = (): void => void child.kill('SIGKILL');
  process.setMaxListeners(0).on('exit', stop);
  const peakMib = watchChildren(child.pid);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output += text));

  const [code] = (await once(child, 'close')) as [number | null];
  const endedAt = Date.now();
  process.off('exit', stop);
  const run = { startedAt, endedAt, seconds: (endedAt - startedAt) / 1000, peakMib: peakMib(), output };
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} ended with code ${code}:\n${output.slice(-6000)}`);
  return run;
}
