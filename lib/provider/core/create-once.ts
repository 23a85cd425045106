import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticError } from '../../plugin/diagnostics';
import { getAt, setAt } from '../../plugin/mapping/location';
import { isJsonObject, type JsonObject } from '../../plugin/values';
import { isRancherError } from '../../rancher/errors';
import type { Operation } from './operation';
import type { Objects, Store } from './store';

/**
 * Where the server generates names, these labels go out with the POST and come off once the object is in hand. One
 * says what was asked for, so that a later run recognises what a killed one left; the other says by which attempt.
 */
const CONTENT_LABEL = 'cdktf-rancher2/creating';
const ATTEMPT_LABEL = 'cdktf-rancher2/attempt';

/** Another run that is creating the same thing right now removes its labels well within this time. */
const ABANDONED_AFTER_MS = 5000;

/** The attempts of this process, and those of earlier ones whose objects it has taken over. */
const claimedAttempts = new Set<string>();

export interface Creation {
  readonly type: string;
  readonly subject: string;
  readonly store: Store;
  readonly objects: Objects;
  /** Sends the POST, and outlives an interruption for a moment, so that its reply is not lost. */
  readonly post: (body: JsonObject) => Promise<JsonObject>;
  readonly body: JsonObject;
  /** Equal for equal requests, and free of secrets. */
  readonly content: string;
  /** False for an object that is useless without the reply to its POST. */
  readonly recoverable: boolean;
  readonly isPassingRefusal: (error: unknown) => boolean;
}

/** Makes exactly one object, whatever happens to requests and replies. One that was there before is not taken over. */
export async function createOnce(creation: Creation, operation: Operation): Promise<JsonObject> {
  if (creation.store.unique) {
    await refuseExisting(creation, operation);
    const isOurs = (twin: JsonObject): boolean => creation.objects.deletionOf(twin) === undefined;
    return postUntilClear(
      creation,
      creation.body,
      async () => (await creation.objects.findTwins(creation.body)).filter(isOurs),
      operation,
    );
  }

  const { store, objects } = creation;
  const content = createHash('sha256').update(creation.content).digest('hex').slice(0, 32);
  const probe = structuredClone(creation.body);
  setAt(probe, store.labelsAt, { [CONTENT_LABEL]: content });
  const findMarked = async (): Promise<JsonObject[]> =>
    (await objects.findTwins(probe)).filter(
      (twin) => labelOf(store, twin, CONTENT_LABEL) === content && objects.deletionOf(twin) === undefined,
    );

  const abandoned = await claimAbandoned(creation, await findMarked().catch(noneIfForbidden), operation);
  if (abandoned && creation.recoverable) return abandoned;
  if (abandoned) await objects.delete(objects.idOf(abandoned));

  const attempt = randomBytes(8).toString('hex');
  claimedAttempts.add(attempt);
  const body = structuredClone(creation.body);
  setAt(body, [...store.labelsAt, CONTENT_LABEL], content);
  setAt(body, [...store.labelsAt, ATTEMPT_LABEL], attempt);
  const findOurs = async (): Promise<JsonObject[]> =>
    (await findMarked()).filter((twin) => labelOf(store, twin, ATTEMPT_LABEL) === attempt);
  return postUntilClear(creation, body, findOurs, operation).catch((error: unknown) => {
    claimedAttempts.delete(attempt);
    throw error;
  });
}

/** Takes the labels of `createOnce` off a document, in place. */
export function unmark(store: Store, document: JsonObject): void {
  const labels = getAt(document, store.labelsAt);
  if (!isJsonObject(labels)) return;
  delete labels[CONTENT_LABEL];
  delete labels[ATTEMPT_LABEL];
}

function labelOf(store: Store, document: JsonObject, label: string): string {
  const value = getAt(document, [...store.labelsAt, label]);
  return typeof value === 'string' ? value : '';
}

/** A user may be allowed to create what they may not list. */
function noneIfForbidden(error: unknown): JsonObject[] {
  if (isRancherError(error, 'forbidden')) return [];
  throw error;
}

export function alreadyExists(type: string, subject: string, importId: string): DiagnosticError {
  return new DiagnosticError(
    `Rancher already has a ${subject}`,
    'It was left as it is. If an interrupted apply made it, or you want to manage it here, import it:\n\n' +
      `  terraform import ${type}.NAME ${importId}\n\nOtherwise choose another name.`,
  );
}

async function refuseExisting({ type, subject, objects, body }: Creation, operation: Operation): Promise<void> {
  const leaving = new DiagnosticError(`An earlier ${subject} is still being deleted`, 'Apply again once it is gone.');
  await operation.retry(
    (error) => error === leaving,
    async () => {
      const twins = await objects.findTwins(body).catch(noneIfForbidden);
      const existing = twins.find((twin) => objects.deletionOf(twin) === undefined);
      if (!existing && twins.length > 0) throw leaving;
      if (!existing) return;
      throw alreadyExists(type, subject, objects.importIdOf(existing));
    },
  );
}

async function claimAbandoned(
  { store, objects }: Creation,
  marked: JsonObject[],
  { signal }: Operation,
): Promise<JsonObject | undefined> {
  for (const candidate of marked) {
    const attempt = labelOf(store, candidate, ATTEMPT_LABEL);
    if (claimedAttempts.has(attempt)) continue;
    claimedAttempts.add(attempt);
    await sleep(ABANDONED_AFTER_MS, undefined, { signal });
    const current = await objects.get(objects.idOf(candidate));
    if (current && labelOf(store, current, ATTEMPT_LABEL) === attempt) return current;
  }
  return undefined;
}

/** After a POST whose outcome is unclear, looks before sending again. */
async function postUntilClear(
  creation: Creation,
  body: JsonObject,
  findOurs: () => Promise<JsonObject[]>,
  operation: Operation,
): Promise<JsonObject> {
  const { objects } = creation;
  const outcome = { unclear: false };
  const findLanded = async (): Promise<JsonObject | undefined> => {
    outcome.unclear = true;
    const [landed] = await findOurs();
    if (landed && !creation.recoverable) await objects.delete(objects.idOf(landed));
    return creation.recoverable ? landed : undefined;
  };
  // A conflict is about another object that the server writes along with this one, such as a quota.
  const send = (): Promise<JsonObject> =>
    operation.sendOnce(
      () => creation.post(body),
      findLanded,
      ({ kind }) => kind === 'conflict',
    );
  const created = await operation.retry(creation.isPassingRefusal, send);
  if (!outcome.unclear || creation.store.unique) return created;

  // A request that was held up on its way can land after the look that missed it.
  const strays = (await findOurs()).map((twin) => objects.idOf(twin)).filter((id) => id !== objects.idOf(created));
  for (const id of strays) await objects.delete(id);
  return created;
}
