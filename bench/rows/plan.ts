import { clusterNames } from '../fleet';
import { Rancher } from '../rancher';
import { Series } from '../results';
import { type Contender, RIVALS, Stack } from '../stack';
import { inTurn, needsFloor, type Row, type Settings } from './row';

/** Terraform writes its whole state after each resource, so one apply of many clusters takes far longer. */
const CLUSTERS_PER_APPLY = 25;

export const plan50: Row = { defaultRuns: 5, measure: (settings) => measurePlans(50, settings) };
export const plan500: Row = { defaultRuns: 3, measure: (settings) => measurePlans(500, settings) };

function measurePlans(count: number, settings: Settings): Promise<Series[]> {
  const work = `No-op plan of ${count} clusters`;
  const requests = new Series({ title: `${work}: requests`, unit: '', target: 0.25 });
  const time = new Series({ title: `${work}: time`, unit: 's', target: 0.7 });
  const memory = new Series({ title: `${work}: peak memory`, unit: 'MiB', target: 1 });

  return Rancher.run(async (rancher) => {
    const names = clusterNames(count);
    const parts = await seed(names, rancher);
    const compare = async (contenders: readonly Contender[]): Promise<void> => {
      const stacks = await Promise.all(contenders.map((each) => Stack.init(each, names, rancher)));
      for (const stack of stacks) await stack.adopt(parts);
      await inTurn(settings.runs, stacks, async (stack) => {
        const { startedAt, seconds, peakMib } = await stack.planNothing();
        requests.add(stack.contender, (await rancher.call('arrivals', startedAt)).length);
        time.add(stack.contender, seconds);
        memory.add(stack.contender, peakMib);
      });
    };
    await compare(RIVALS);
    if (needsFloor(settings, [time, memory])) await compare(['floor']);
    return [requests, time, memory];
  });
}

async function seed(names: readonly string[], rancher: Rancher): Promise<Stack[]> {
  const parts: Stack[] = [];
  for (let start = 0; start < names.length; start += CLUSTERS_PER_APPLY) {
    const part = await Stack.init('ours', names.slice(start, start + CLUSTERS_PER_APPLY), rancher);
    await part.create();
    parts.push(part);
  }
  return parts;
}
