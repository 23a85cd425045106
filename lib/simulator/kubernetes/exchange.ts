import type { Caller, Kubernetes } from './kubernetes';
import type { ObjectStore } from './store';

/** An authenticated request to one cluster, without its `/k8s/clusters/<id>` prefix. */
export interface ApiRequest {
  readonly kubernetes: Kubernetes;
  readonly store: ObjectStore;
  readonly caller: Caller;
  readonly method: string;
  /** Decoded, starting with `v1`, `api` or `apis`. */
  readonly segments: readonly string[];
  readonly query: URLSearchParams;
  readonly contentType: string;
  readonly body: unknown;
  /** The address that links start with, prefix included. */
  readonly baseUrl: string;
  /** The most objects on a page, whatever the request asks for. */
  readonly pageSize: number;
}

/** A string body is sent as plain text, any other as JSON. */
export interface ApiReply {
  readonly status: number;
  readonly body?: unknown;
}

export function isDryRun({ query }: ApiRequest): boolean {
  return query.get('dryRun') === 'All';
}
