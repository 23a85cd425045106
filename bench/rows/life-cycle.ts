import { setTimeout as sleep } from 'node:timers/promises';
import { clusterNames } from '../fleet';
import { Rancher } from '../rancher';
import { Series } from '../results';
import { RIVALS, Stack } from '../stack';
import { inTurn, type Row } from './row';

const NAMES = clusterNames(50);
/** Machines then come up all through the count, and changes keep our polling brisk. */
const ROLLOUT_SPEED = 5;
const FULL_SPEED = 1000;
/** Leaves out the requests that follow a create. */
const SETTLE_MS = 3000;
/** A multiple of both providers' intervals. */
const COUNT_MS = 10_000;

export const lifeCycle: Row = {
  defaultRuns: 3,
  async measure({ runs }) {
    const rate = new Series({ title: 'Requests a minute while 50 clusters are waited for', unit: '', target: 0.5 });
    const memory = new Series({ title: 'Peak memory while creating the 50', unit: 'MiB', target: 1 });
    const destroy = new Series({ title: 'Time to destroy the 50', unit: 's', target: 0.3 });

    await inTurn(runs, RIVALS, (contender) =>
      Rancher.run(async (rancher) => {
        const stack = await Stack.init(contender, NAMES, rancher);
        await rancher.call('hold', NAMES);
        await rancher.call('setSpeed', ROLLOUT_SPEED);
        const [created, perMinute] = await Promise.all([stack.create(), countPolls(rancher)]);
        rate.add(contender, perMinute);
        memory.add(contender, created.peakMib);

        // The floor needs a copy of the state, so it cannot wait to see whether the target is met.
        if (contender === 'ours') {
          const idle = await Stack.init('floor', NAMES, rancher);
          await idle.adopt(stack.resources());
          destroy.add('floor', (await idle.run('destroy', '-auto-approve')).seconds);
        }
        destroy.add(contender, (await stack.run('destroy', '-auto-approve')).seconds);
        const left = await rancher.call('clusterCount');
        if (left > 0) throw new Error(`The destroy (${contender}) ended with ${left} clusters on the server.`);
      }),
    );
    return [rate, memory, destroy];
  },
};

/** Counts while all clusters exist and none can be ready, and then lets them finish. */
async function countPolls(rancher: Rancher): Promise<number> {
  while ((await rancher.call('clusterCount')) < NAMES.length) await sleep(100);
  await sleep(SETTLE_MS);
  const since = Date.now();
  await sleep(COUNT_MS);
  const arrivals = (await rancher.call('arrivals', since)).filter(({ at }) => at < since + COUNT_MS);
  await rancher.call('setSpeed', FULL_SPEED);
  await rancher.call('release', NAMES);
  return (arrivals.length * 60_000) / COUNT_MS;
}
