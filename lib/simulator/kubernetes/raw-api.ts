import { isObject } from '../core/json';
import { ResourceApi } from './api-server';
import { type ApiReply, type ApiRequest, isDryRun } from './exchange';
import { apiVersionOf, type Kind } from './kinds';
import type { KubeObject } from './objects';
import { pageAfter } from './paging';
import { fieldSelector, labelSelector, selectedName } from './selectors';
import { badRequest, StatusError } from './status-error';

const NO_SUCH_PATH: ApiReply = { status: 404, body: '404 page not found\n' };

function statusReply({ code, reason, message, details }: StatusError): ApiReply {
  const body = { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message, reason, details, code };
  return { status: code, body };
}

function discover(kinds: Kind[], group: string, version: string | undefined): ApiReply {
  const served = kinds.filter((kind) => kind.group === group && (!version || kind.versions.includes(version)));
  const [first] = served;
  if (!first) return NO_SUCH_PATH;
  if (!version) {
    const versions = first.versions.map((each) => ({ groupVersion: apiVersionOf(first, each), version: each }));
    const body = { kind: 'APIGroup', apiVersion: 'v1', name: group, versions, preferredVersion: versions[0] };
    return { status: 200, body };
  }
  const verbs = ['create', 'delete', 'get', 'list', 'patch', 'update'];
  const resources = served.map(({ plural, kind, namespaced }) => ({ name: plural, kind, namespaced, verbs }));
  return { status: 200, body: { kind: 'APIResourceList', groupVersion: apiVersionOf(first, version), resources } };
}

function list(api: ResourceApi, { query, pageSize }: ApiRequest, show: (object: KubeObject) => KubeObject): object {
  const hasLabels = labelSelector(query.get('labelSelector'));
  const hasFields = fieldSelector(query.get('fieldSelector'), api.kind.kind);
  const found = api.list(selectedName(query.get('fieldSelector'))).filter((each) => hasLabels(each) && hasFields(each));
  const { items, next, remaining } = pageAfter(
    found,
    query.get('continue'),
    Math.min(Number(query.get('limit')) || Infinity, pageSize),
  );
  const metadata = { resourceVersion: api.store.revision, continue: next, remainingItemCount: remaining || undefined };
  return { kind: `${api.kind.kind}List`, metadata, items: items.map(show) };
}

function serveResource(request: ApiRequest, api: ResourceApi, version: string, name: string | undefined): ApiReply {
  const { method, body, query } = request;
  const { kind, behaviour } = api;
  const apiVersion = apiVersionOf(kind, version);
  const dryRun = isDryRun(request);
  const show = (object: KubeObject): KubeObject =>
    version === kind.versions[0] ? object : { ...(behaviour.convert?.(object) ?? object), apiVersion };

  if ((method === 'POST' || method === 'PUT') && !kind.builtIn && isObject(body) && body.apiVersion !== apiVersion) {
    const sent = typeof body.apiVersion === 'string' ? body.apiVersion : '';
    throw badRequest(`the API version in the data (${sent}) does not match the expected API version (${apiVersion})`);
  }
  if (!name && method === 'GET' && !query.has('watch')) {
    return { status: 200, body: { apiVersion, ...list(api, request, show) } };
  }
  if (!name && method === 'POST' && (api.namespace || !kind.namespaced)) {
    return { status: 201, body: show(api.create(body, dryRun)) };
  }
  if (name && method === 'GET') return { status: 200, body: show(api.get(name)) };
  if (name && method === 'PUT') return { status: 200, body: show(api.update(name, body, dryRun)) };
  if (name && method === 'PATCH')
    return { status: 200, body: show(api.patch(name, request.contentType, body, dryRun)) };
  if (name && method === 'DELETE') {
    const held = api.delete(name, dryRun);
    const details = { name, group: kind.group || undefined, kind: kind.plural };
    const success = { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Success', details };
    return { status: 200, body: held ? show(held) : success };
  }
  throw new StatusError(405, 'MethodNotAllowed', 'the server does not allow this method on the requested resource');
}

/** Answers `/api/v1/...` and `/apis/<group>/<version>/...`. */
export function serveRaw(request: ApiRequest): ApiReply {
  const { kubernetes, store, caller, segments } = request;
  const [group = '', version, ...path] = segments[0] === 'api' ? ['', ...segments.slice(1)] : segments.slice(1);
  if (!version || path.length === 0) return discover(kubernetes.kindsOf(store.clusterId), group, version);

  const inNamespace = path[0] === 'namespaces' && path.length > 2;
  const [plural = '', name, subresource] = inNamespace ? path.slice(2) : path;
  const kind = kubernetes.findKind(store.clusterId, group ? `${group}.${plural}` : plural);
  if (kind?.plural !== plural || kind.group !== group || !kind.versions.includes(version)) return NO_SUCH_PATH;
  if (subresource || (inNamespace ? !kind.namespaced : kind.namespaced && name)) return NO_SUCH_PATH;

  const api = new ResourceApi(kubernetes, store, caller, kind, inNamespace ? path[1] : undefined);
  try {
    return serveResource(request, api, version, name);
  } catch (error) {
    if (error instanceof StatusError) return statusReply(error);
    throw error;
  }
}
