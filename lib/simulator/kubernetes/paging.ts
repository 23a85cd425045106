import { idOf, type KubeObject } from './objects';
import { badRequest } from './status-error';

export interface Page {
  readonly items: KubeObject[];
  readonly next?: string;
  readonly remaining: number;
}

const TOKEN_PREFIX = 'after:';

/** One page of objects in id order. The token holds the last id, so writes between pages repeat or skip nothing. */
export function pageAfter(objects: KubeObject[], token: string | null, limit: number): Page {
  const position = token ? Buffer.from(token, 'base64url').toString() : TOKEN_PREFIX;
  if (!position.startsWith(TOKEN_PREFIX)) throw badRequest('continue key is not valid');
  const lastId = position.slice(TOKEN_PREFIX.length);
  const rest = lastId ? objects.filter(({ metadata }) => idOf(metadata) > lastId) : objects;
  const last = limit > 0 && rest.length > limit ? rest[limit - 1] : undefined;
  if (!last) return { items: rest, remaining: 0 };
  const next = Buffer.from(TOKEN_PREFIX + idOf(last.metadata)).toString('base64url');
  return { items: rest.slice(0, limit), next, remaining: rest.length - limit };
}
