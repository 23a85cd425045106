import jsonPatch, { type Operation } from 'fast-json-patch';
import { copyOf, isObject } from '../core/json';
import type { Kind } from './kinds';
import type { KubeObject } from './objects';
import { badRequest, StatusError } from './status-error';

export const JSON_PATCH = 'application/json-patch+json';
export const STRATEGIC_MERGE_PATCH = 'application/strategic-merge-patch+json';
const MERGE_PATCH = 'application/merge-patch+json';

function merge(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** A strategic merge patch is applied as a plain merge patch: lists are replaced, not merged by key. */
export function applyPatch(kind: Kind, object: KubeObject, contentType: string, patch: unknown): unknown {
  const accepted = [JSON_PATCH, MERGE_PATCH, ...(kind.builtIn ? [STRATEGIC_MERGE_PATCH] : [])];
  if (!accepted.includes(contentType)) {
    const message = `the body of the request was in an unknown format - accepted media types include: ${accepted.join(', ')}`;
    throw new StatusError(415, 'UnsupportedMediaType', message);
  }
  if (contentType !== JSON_PATCH) return merge(copyOf(object), patch);
  if (!Array.isArray(patch)) throw badRequest('json: cannot unmarshal object into Go value of type jsonpatch.Patch');
  try {
    return jsonPatch.applyPatch(copyOf(object), patch as Operation[], true).newDocument;
  } catch {
    throw new StatusError(422, 'Invalid', 'the server rejected our request due to an error in our request');
  }
}
