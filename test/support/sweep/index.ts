import fc from 'fast-check';
import { faultKinds } from './kinds';
import { runStack, type Strike } from './run';
import type { Stack } from './stacks';

/** Runs are mostly asleep, in pauses between retries and polls. */
const RUNS_AT_ONCE = 8;
/** Later rounds of a poll are the same point again. */
const ROUNDS_OF_A_READ = 2;
const TRIES = 3;
const ENOUGH_PROBLEMS = 12;

export interface Tally {
  /** The requests that can be failed. */
  requests: number;
  /** The pairs of a request and a kind of fault that were tried. */
  points: number;
  problems: string[];
}

/** Chooses among the faults that apply to each request of a step. */
export type Selection = (byRequest: Strike[][]) => Strike[];

export const everything: Selection = (byRequest) => byRequest.flat();

/** Seeded choices: a number of faults for each request, or for each step. */
export function seeded(seed: number) {
  const some = <T>(items: T[], count: number): T[] => {
    const length = Math.min(count, items.length);
    return fc.sample(fc.shuffledSubarray(items, { minLength: length, maxLength: length }), {
      seed: seed++,
      numRuns: 1,
      unbiased: true,
    })[0];
  };
  const isHard = ({ kind }: Strike) => kind.title === 'outage after the write';
  return {
    /** A write also gets the fault that is hardest to recover from. */
    perRequest: (byRequest: Strike[][]) =>
      byRequest.flatMap((strikes) => [...new Set([...some(strikes, 1), ...strikes.filter(isHard)])]),
    /** Falls on a write, where there is one. */
    perStep: (byRequest: Strike[][]) => {
      const writes = byRequest.filter((strikes) => strikes.some(isHard));
      return some((writes.length > 0 ? writes : byRequest).flat(), 1);
    },
  };
}

/** Learns a stack's requests from a run without faults, and then fails them. */
export async function sweep(stack: Stack, select: Selection): Promise<Tally> {
  const reference = await runStack(stack);
  const tally = { requests: 0, points: 0, problems: reference.problems };
  if (tally.problems.length > 0) return tally;

  const queues = Object.entries(reference.requests).map(([step, all]) => {
    const requests = all.filter((request) => roundOf(request) <= ROUNDS_OF_A_READ).sort();
    tally.requests += requests.length;
    // Once its marks are off, nothing tells an object whose provider was killed from any other. The docs say so.
    const unmarks = (request) =>
      step.startsWith('create') && request.startsWith('PUT') && all.some((other) => /^POST [^?]*$/.test(other));
    const strikesAt = (request) =>
      faultKinds
        .filter(
          (kind) => !(kind.writesOnly && request.startsWith('GET')) && !(kind.then === 'kill' && unmarks(request)),
        )
        .map((kind) => ({ step, request, kind }));
    return select(requests.map(strikesAt));
  });

  const work = async () => {
    while (tally.problems.length < ENOUGH_PROBLEMS && queues.some((queue) => queue.length > 0)) {
      const strikes = queues.map((queue) => queue.shift());
      const { struck, requests, problems } = await runStack(stack, strikes.filter(Boolean), reference);
      tally.points += struck.length;
      tally.problems.push(...problems);
      strikes.forEach((strike, at) => {
        if (!strike || struck.includes(strike)) return;
        // A step before it may have failed, and how often a read is repeated can depend on timing or an earlier fault.
        const misses = (strike.misses ?? 0) + Number(strike.step in requests);
        if (misses < TRIES) queues[at].push({ ...strike, misses });
        else if (roundOf(strike.request) === 1) tally.problems.push(`${strike.step} made no ${strike.request}`);
      });
    }
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, work));
  return tally;
}

function roundOf(request: string): number {
  return Number(request.split('#').at(-1));
}
