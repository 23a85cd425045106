import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { timestamp } from '../core/clock';
import { copyOf } from '../core/json';
import { apiVersionOf, type Kind, NAMESPACE } from './kinds';
import { idOf, type KubeObject } from './objects';

/** A write to the store. `after` is absent once the object is gone. */
export interface Change {
  readonly store: ObjectStore;
  readonly before?: KubeObject;
  readonly after?: KubeObject;
}

function content({ metadata, status, ...rest }: KubeObject): unknown {
  return rest;
}

/**
 * The objects of one Kubernetes cluster. It keeps versions, generations, finalizers and owners, and validates nothing:
 * controllers write here directly, users through the API server. Stored objects are never changed in place.
 */
export class ObjectStore {
  private readonly tables = new Map<Kind, Map<string, KubeObject>>();
  private readonly dependents = new Map<string, Map<string, { kind: Kind; id: string }>>();
  private lastRevision = 1000;

  constructor(
    readonly clusterId: string,
    private readonly now: () => number,
    private readonly notify: (kind: Kind, change: Change) => void,
  ) {}

  get revision(): string {
    return String(this.lastRevision);
  }

  get<T extends KubeObject = KubeObject>(kind: Kind, id: string): T | undefined {
    return this.tables.get(kind)?.get(id) as T | undefined;
  }

  list<T extends KubeObject = KubeObject>(kind: Kind, namespace?: string): T[] {
    const all = [...(this.tables.get(kind)?.values() ?? [])] as T[];
    return namespace ? all.filter(({ metadata }) => metadata.namespace === namespace) : all;
  }

  /** What `put` would store, without storing it. It is the stored object itself when nothing would change. */
  preview(kind: Kind, object: KubeObject): KubeObject {
    const before = this.get(kind, idOf(object.metadata));
    const next: KubeObject = copyOf({ ...object, apiVersion: apiVersionOf(kind), kind: kind.kind });
    const {
      uid = randomUUID(),
      creationTimestamp = timestamp(this.now()),
      resourceVersion,
      generation = 0,
    } = before?.metadata ?? {};
    Object.assign(next.metadata, { uid, creationTimestamp }, resourceVersion && { resourceVersion });
    if (!kind.builtIn) {
      const unchanged = before && isDeepStrictEqual(content(before), content(next));
      next.metadata.generation = unchanged ? generation : generation + 1;
    }
    return before && isDeepStrictEqual(before, next) ? before : next;
  }

  /** Creates or replaces. An object that is being deleted goes when its last finalizer does. */
  put(kind: Kind, object: KubeObject): KubeObject {
    return this.commit(kind, this.preview(kind, object));
  }

  private commit(kind: Kind, after: KubeObject): KubeObject {
    const id = idOf(after.metadata);
    const before = this.get(kind, id);
    if (after === before) return before;
    after.metadata.resourceVersion = String(++this.lastRevision);
    const { deletionTimestamp, deletionGracePeriodSeconds, finalizers } = after.metadata;
    if (deletionTimestamp && !deletionGracePeriodSeconds && !finalizers?.length) {
      this.erase(kind, id);
      return after;
    }
    this.tables.set(kind, (this.tables.get(kind) ?? new Map<string, KubeObject>()).set(id, after));
    this.indexOwners(kind, before, after);
    this.notify(kind, { store: this, before, after });
    return after;
  }

  /** Changes an object if it exists. */
  edit<T extends KubeObject = KubeObject>(kind: Kind, id: string, change: (draft: T) => void): T | undefined {
    const stored = this.get<T>(kind, id);
    if (!stored) return undefined;
    const draft = copyOf(stored);
    change(draft);
    return this.put(kind, draft) as T;
  }

  /** Changes only a status. Controllers do this all the time, so the rest is neither copied nor compared. */
  editStatus(kind: Kind, id: string, change: (draft: KubeObject) => void): void {
    const stored = this.get(kind, id);
    if (!stored) return;
    const draft: KubeObject = { ...stored, metadata: { ...stored.metadata }, status: copyOf(stored.status ?? {}) };
    change(draft);
    draft.status = copyOf(draft.status);
    if (!isDeepStrictEqual(draft.status, stored.status)) this.commit(kind, draft);
  }

  /** Creates an object, or replaces the given top-level fields and keeps what others added to its metadata. */
  apply(kind: Kind, object: KubeObject): KubeObject {
    const stored = this.get(kind, idOf(object.metadata));
    if (!stored) return this.put(kind, object);
    const metadata = { ...stored.metadata, ...object.metadata };
    for (const field of ['labels', 'annotations'] as const) {
      if (object.metadata[field]) metadata[field] = { ...stored.metadata[field], ...object.metadata[field] };
    }
    return this.put(kind, { ...stored, ...object, metadata });
  }

  /** Asks for deletion. Returns the object while finalizers hold it. */
  delete(kind: Kind, id: string): KubeObject | undefined {
    this.edit(kind, id, ({ metadata }) => (metadata.deletionTimestamp ??= timestamp(this.now())));
    return this.get(kind, id);
  }

  /** Removes an object whatever its finalizers, and then what it owned. */
  erase(kind: Kind, id: string): void {
    const before = this.get(kind, id);
    if (!before) return;
    this.tables.get(kind)?.delete(id);
    this.lastRevision++;
    this.indexOwners(kind, before, undefined);
    this.notify(kind, { store: this, before });

    const { uid = '' } = before.metadata;
    for (const dependent of [...(this.dependents.get(uid)?.values() ?? [])]) {
      const orphan = this.edit(dependent.kind, dependent.id, ({ metadata }) => {
        metadata.ownerReferences = metadata.ownerReferences?.filter((owner) => owner.uid !== uid);
      });
      if (!orphan?.metadata.ownerReferences?.length) this.delete(dependent.kind, dependent.id);
    }
    this.dependents.delete(uid);
    if (kind === NAMESPACE) this.emptyNamespace(id);
  }

  ensureNamespace(name: string): void {
    if (this.get(NAMESPACE, name)) return;
    const metadata = { name, labels: { 'kubernetes.io/metadata.name': name } };
    this.put(NAMESPACE, { metadata, spec: { finalizers: ['kubernetes'] }, status: { phase: 'Active' } });
  }

  private emptyNamespace(namespace: string): void {
    for (const kind of this.tables.keys()) {
      for (const { metadata } of this.list(kind, namespace)) this.delete(kind, idOf(metadata));
    }
  }

  private indexOwners(kind: Kind, before: KubeObject | undefined, after: KubeObject | undefined): void {
    for (const owner of before?.metadata.ownerReferences ?? []) {
      this.dependents.get(owner.uid)?.delete(before?.metadata.uid ?? '');
    }
    if (!after) return;
    for (const { uid } of after.metadata.ownerReferences ?? []) {
      const owned = this.dependents.get(uid) ?? new Map<string, { kind: Kind; id: string }>();
      this.dependents.set(uid, owned.set(after.metadata.uid ?? '', { kind, id: idOf(after.metadata) }));
    }
  }
}
