import type { Series } from '../results';

export interface Settings {
  readonly runs: number;
  /** Measures the floor even where the target is met. */
  readonly floor: boolean;
}

/** One scenario, which gives one or more lines of the table. */
export interface Row {
  readonly defaultRuns: number;
  measure(settings: Settings): Promise<Series[]>;
}

/** Gives each candidate its turn in every run, so that a change in the machine's load falls on all alike. */
export async function inTurn<T>(
  runs: number,
  candidates: readonly T[],
  work: (candidate: T, run: number) => Promise<void>,
): Promise<void> {
  for (let run = 0; run < runs; run++) for (const candidate of candidates) await work(candidate, run);
}

export function needsFloor({ floor }: Settings, lines: readonly Series[]): boolean {
  return floor || lines.some(({ missesTarget }) => missesTarget);
}
