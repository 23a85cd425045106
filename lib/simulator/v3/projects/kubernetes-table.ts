import { type JsonObject, objectOf, textOf } from '../../core/json';
import { nameOf, namespaceOf } from '../../core/names';
import { type Stored, Table } from '../../core/store';
import type { Kind } from '../../kubernetes/kinds';
import type { KubeObject, Labels } from '../../kubernetes/objects';
import type { ObjectStore } from '../../kubernetes/store';

/** Rancher keeps the v3 fields that Kubernetes has no place for in annotations with this prefix. */
export const FIELD = 'field.cattle.io/';

const FINALIZER = 'controller.cattle.io/namespace-auth';

export interface Mapping {
  readonly kind: Kind;
  /** The fields that are kept in annotations, beside `description` and `creatorId`. */
  readonly annotated: Readonly<Record<string, 'text' | 'json'>>;
  /** The other fields. Undefined hides the object. */
  read(object: KubeObject): JsonObject | undefined;
  write(object: KubeObject, fields: Stored): void;
}

/** Go writes the keys of a map in order. */
const inKeyOrder = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object'
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const kubernetesId = (id: string): string => id.replace(':', '/');

/** Shows the objects of one kind in a cluster as a table of v3 objects, and writes through to them. */
export class KubernetesTable extends Table {
  private readonly annotated: [string, 'text' | 'json'][];

  constructor(
    private readonly cluster: ObjectStore,
    private readonly mapping: Mapping,
  ) {
    super();
    this.annotated = Object.entries({ description: 'text', creatorId: 'text', ...mapping.annotated });
  }

  override get(id: string): Stored | undefined {
    const object = this.cluster.get(this.mapping.kind, kubernetesId(id));
    return object && this.toV3(object);
  }

  override list(): Stored[] {
    return this.cluster.list(this.mapping.kind).flatMap((object) => this.toV3(object) ?? []);
  }

  override holds({ id }: Stored): boolean {
    return this.get(id) !== undefined;
  }

  override save(fields: Stored): Stored {
    const { kind } = this.mapping;
    const old = this.cluster.get(kind, kubernetesId(fields.id));
    const annotations = { ...objectOf(fields.annotations) } as Labels;
    for (const [name, form] of this.annotated) {
      const value = fields[name];
      if (value) annotations[FIELD + name] = form === 'json' ? JSON.stringify(value, inKeyOrder) : textOf(value);
    }
    const identity = { name: nameOf(fields.id), namespace: namespaceOf(fields.id) || undefined };
    const labels = { ...objectOf(fields.labels) } as Labels;
    const object: KubeObject = { ...old, metadata: { ...old?.metadata, ...identity, labels, annotations } };
    if (fields.removed) {
      object.metadata.deletionTimestamp = textOf(fields.removed);
      object.metadata.finalizers = [...new Set([...(old?.metadata.finalizers ?? []), FINALIZER])];
    }
    this.mapping.write(object, fields);
    return this.toV3(this.cluster.put(kind, object)) ?? fields;
  }

  override remove(id: string): void {
    this.cluster.edit(this.mapping.kind, kubernetesId(id), ({ metadata }) => {
      metadata.finalizers = metadata.finalizers?.filter((finalizer) => finalizer !== FINALIZER);
    });
    this.cluster.delete(this.mapping.kind, kubernetesId(id));
  }

  private toV3(object: KubeObject): Stored | undefined {
    const own = this.mapping.read(object);
    if (!own) return undefined;
    const { name, namespace, labels, uid, creationTimestamp, deletionTimestamp } = object.metadata;
    const annotations = { ...object.metadata.annotations };
    const fields: Stored = { id: namespace ? `${namespace}:${name}` : name, name, labels: { ...labels }, annotations };
    for (const [field, form] of this.annotated) {
      const text = annotations[FIELD + field];
      if (text) fields[field] = form === 'json' ? JSON.parse(text) : text;
      delete annotations[FIELD + field];
    }
    return { ...fields, uuid: uid, created: creationTimestamp, removed: deletionTimestamp, ...own };
  }
}
