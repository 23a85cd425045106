import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** This file is two folders deep both in `lib` and in `dist`. */
export const PACKAGE_ROOT = join(__dirname, '..', '..');

/** The `source` to give in `required_providers`. No registry stands behind it: Terraform finds it in a mirror. */
export const PROVIDER_SOURCE = 'localhost/cdktf-rancher2/rancher2';

/** The provider has the version of the package. */
export const PROVIDER_VERSION = (
  JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string }
).version;

/** Where the build leaves the provider's files. */
export const BUNDLE_FOLDER = join(PACKAGE_ROOT, 'dist', 'bundle');
