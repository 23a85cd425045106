import { gunzipSync, gzipSync } from 'node:zlib';
import { objectOf, textOf } from '../core/json';
import type { Fields, KubeObject } from './objects';

/** A release as Helm keeps it in a Secret: JSON, gzip and base64, under the Secret's own base64. */
export function packRelease(release: Fields): string {
  return btoa(gzipSync(JSON.stringify(release)).toString('base64'));
}

export function unpackRelease({ data }: KubeObject): Fields {
  const compressed = Buffer.from(atob(textOf(objectOf(data).release)), 'base64');
  return objectOf(JSON.parse(gunzipSync(compressed).toString()));
}

/** Steve leaves the release out of Helm's Secrets, unless it is asked to decode it. */
export function formatHelmData(secret: KubeObject, query: URLSearchParams): KubeObject {
  if (secret.metadata.labels?.owner !== 'helm') return secret;
  const release = query.get('includeHelmData') === 'true' ? unpackRelease(secret) : undefined;
  return { ...secret, data: { ...objectOf(secret.data), release } };
}
