import type { Change } from '../../plugin/definitions';
import type { ProviderCall } from './context';

/** Every plan of a resource passes through here. */
export function review(_type: string, _change: Change, _call: ProviderCall): Promise<void> {
  return Promise.resolve();
}
