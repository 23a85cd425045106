import type { Fields } from '../../plugin/schema/fields';
import { isRancherError } from '../../rancher/errors';
import { waitFor } from '../../readiness/wait';
import { type Stored, subjectOf } from './declaration';
import { reachOf } from './host-cluster';
import type { Model } from './observe';
import type { Operation } from './operation';
import { isPassingRefusal } from './write';

export async function remove(model: Model, state: Stored<Fields>, operation: Operation): Promise<void> {
  const host = model.store.hostCluster(state);
  const reach = await reachOf(operation.client, host);
  if (reach === 'offline') {
    const detail = `Cluster "${host}" cannot be reached. If it is not being destroyed as well, delete the object there once it is back.`;
    operation.report({ severity: 'warning', summary: `Forgot ${subjectOf(model, state)} without deleting it`, detail });
  }
  if (reach !== 'online') return;

  const deleteObject = async (): Promise<void> => {
    const isPassing = (error: unknown): boolean => isRancherError(error, 'conflict') || isPassingRefusal(model, error);
    await operation.retry(isPassing, () => model.store.open(operation.client, state).delete(state.id));
    await (model.awaitRemoval ? model.awaitRemoval(state, operation) : awaitGone(model, state, operation));
  };
  await (model.remove ? model.remove(state, operation, deleteObject) : deleteObject());
}

function awaitGone(model: Model, state: Stored<Fields>, operation: Operation): Promise<unknown> {
  const objects = model.store.open(operation.client.withoutRetries(), state);
  return waitFor({
    ...operation.waiting,
    subject: subjectOf(model, state),
    goal: 'be deleted',
    confirmations: 0,
    // The right to read an object can go with the object.
    observe: () =>
      objects
        .get(state.id)
        .catch((error: unknown) => (isRancherError(error, 'forbidden') ? undefined : Promise.reject(error as Error))),
    assess: (document) =>
      document
        ? {
            state: 'progressing',
            reason: objects.deletionOf(document) || 'Rancher is removing it',
            nextStep:
              'Fix what holds it, then destroy again. Removing a finalizer by hand skips the clean-up that it guards.',
          }
        : { state: 'ready' },
  });
}
