import type { Change } from '../../plugin/definitions';
import type { ProviderCall, ProviderContext } from './context';
import type { Reviewer } from './review/reviewer';

const reviewers = new WeakMap<ProviderContext, Promise<Reviewer>>();

/** Every plan of a resource passes through here. The rules load with the first plan, so that validation stays quick. */
export async function review(type: string, change: Change, call: ProviderCall): Promise<void> {
  const { context } = call;
  const reviewer =
    reviewers.get(context) ?? import('./review/reviewer').then(({ Reviewer }) => new Reviewer(context.settings));
  reviewers.set(context, reviewer);
  await (await reviewer).review(type, change, call);
}
