import type { ProviderPackage } from '../../lib/install/mirror';
import { bundleProvider } from '../../scripts/build/bundle';
import { scratchFolder } from './scratch';

/** Bundles a file that calls `serve`, for the `otherProviders` of `Terraform` or for `writeMirror`. */
export async function bundleTestProvider(entry: string, source: string, version = '1.0.0'): Promise<ProviderPackage> {
  const bundle = scratchFolder();
  await bundleProvider(entry, bundle);
  return { source, version, bundle };
}
