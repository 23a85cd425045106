import { clusterNames } from '../fleet';
import { Rancher } from '../rancher';
import { Series } from '../results';
import { type Contender, RIVALS, Stack } from '../stack';
import { inTurn, needsFloor, type Row } from './row';

export const validate: Row = {
  defaultRuns: 11,
  measure: (settings) =>
    Rancher.run(async (rancher) => {
      const time = new Series({ title: '`terraform validate` of one cluster', unit: 's', target: 1.2 });
      const compare = async (contenders: readonly Contender[]): Promise<void> => {
        const stacks = await Promise.all(contenders.map((each) => Stack.init(each, clusterNames(1), rancher)));
        await inTurn(settings.runs, stacks, async (stack) => {
          time.add(stack.contender, (await stack.run('validate')).seconds);
        });
      };
      await compare(RIVALS);
      if (needsFloor(settings, [time])) await compare(['floor']);
      return [time];
    }),
};
