import type { ResourceApi } from '../api-server';
import type { ApiRequest } from '../exchange';
import { apiVersionOf, type Kind, steveType } from '../kinds';
import type { Caller, Verb } from '../kubernetes';
import { type Fields, idOf, type KubeObject } from '../objects';
import { conditionFlags, stateOf } from './state';

/** Top-level names that Steve uses itself. An object's own come back with a leading underscore. */
const RESERVED = ['id', 'type', 'links', 'actions'];

export function collectionUrl(baseUrl: string, kind: Kind): string {
  return `${baseUrl}/v1/${steveType(kind, 'plural')}`;
}

function rawUrl(baseUrl: string, kind: Kind, { metadata: { namespace, name } }: KubeObject): string {
  const scope = namespace ? `/namespaces/${namespace}` : '';
  return `${baseUrl}/${kind.group ? 'apis' : 'api'}/${apiVersionOf(kind)}${scope}/${kind.plural}/${name}`;
}

export function formatObject({ baseUrl, query }: ApiRequest, api: ResourceApi, stored: KubeObject): Fields {
  const { kind, behaviour } = api;
  const object = behaviour.format?.(stored, query) ?? stored;
  const { metadata, status } = object;
  const id = idOf(metadata);
  const self = `${collectionUrl(baseUrl, kind)}/${id}`;
  const urls = (handlers: object, parameter: string): Fields =>
    Object.fromEntries(Object.keys(handlers).map((name) => [name, `${self}?${parameter}=${name}`]));
  const ifAllowed = (verb: Verb): string => (api.may(verb, stored) ? self : 'blocked');

  const own = Object.entries(object).map(([key, value]) => [RESERVED.includes(key) ? `_${key}` : key, value] as const);
  const conditions = status?.conditions?.map((condition) => ({ ...condition, ...conditionFlags(condition) }));
  return {
    id,
    type: steveType(kind),
    links: {
      self,
      view: rawUrl(baseUrl, kind, object),
      update: ifAllowed('update'),
      patch: ifAllowed('patch'),
      remove: ifAllowed('delete'),
      ...urls(behaviour.links ?? {}, 'link'),
    },
    actions: behaviour.actions && urls(behaviour.actions, 'action'),
    ...Object.fromEntries(own),
    metadata: { ...metadata, fields: [metadata.name], relationships: null, state: stateOf(object) },
    status: status && { ...status, conditions },
  };
}

/** Undoes `formatObject` for a PUT. A plain `type` is taken for Steve's own and discarded. */
export function restoreReserved(body: Fields): Fields {
  const kept = Object.entries(body).filter(([key]) => !RESERVED.includes(key));
  return Object.fromEntries(kept.map(([key, value]) => [key.replace(/^_(?=(id|type|links|actions)$)/, ''), value]));
}

/** The schema of a kind as one user sees it, or nothing if they have no access to the kind at all. */
export function formatSchema(baseUrl: string, kind: Kind, caller: Caller): SteveSchema | undefined {
  const methods = (verbs: Record<string, Verb>): string[] =>
    Object.entries(verbs).flatMap(([method, verb]) => (caller.grant(verb, kind) === false ? [] : [method]));
  const resourceMethods = methods({ GET: 'get', DELETE: 'delete', PUT: 'update', PATCH: 'patch' });
  const collectionMethods = methods({ GET: 'get', POST: 'create' });
  if (collectionMethods.length === 0) return undefined;
  const id = steveType(kind);
  const { group, versions, plural, namespaced } = kind;
  return {
    id,
    type: 'schema',
    links: { self: `${baseUrl}/v1/schemas/${id}`, collection: collectionUrl(baseUrl, kind) },
    pluralName: steveType(kind, 'plural'),
    resourceMethods,
    collectionMethods,
    resourceFields: null,
    attributes: { group, version: versions[0], kind: kind.kind, resource: plural, namespaced },
  };
}

export interface SteveSchema extends Fields {
  readonly resourceMethods: string[];
  readonly collectionMethods: string[];
}
