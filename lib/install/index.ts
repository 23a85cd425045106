import { join } from 'node:path';
import { BUNDLE_FOLDER, PROVIDER_SOURCE, PROVIDER_VERSION } from './identity';
import { writeLockEntry } from './lock-file';
import { writeMirror, type Mirrored } from './mirror';

export { PROVIDER_SOURCE, PROVIDER_VERSION };

/** Terraform looks here, below its working directory, without being told to. */
export const IMPLIED_MIRROR = join('terraform.d', 'plugins');

/** Writes the provider into the filesystem mirror at `mirror`, for this machine unless `platforms` are given. */
export function installProvider(mirror: string, platforms?: string[]): Mirrored {
  return writeMirror(mirror, { source: PROVIDER_SOURCE, version: PROVIDER_VERSION, bundle: BUNDLE_FOLDER }, platforms);
}

/** Makes a stack's folder ready for an offline `init`: the provider, and a lock entry that matches it. */
export function installIntoStack(folder: string): void {
  const { hash } = installProvider(join(folder, IMPLIED_MIRROR));
  writeLockEntry(folder, { source: PROVIDER_SOURCE, version: PROVIDER_VERSION, constraints: PROVIDER_VERSION, hash });
}
