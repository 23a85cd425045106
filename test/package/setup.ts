import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT, PROVIDER_VERSION } from '../../lib/install/identity';
import globalSetup from '../support/global-setup';
import { scratchFolder } from '../support/scratch';

/** Packs the checkout as a release does, which builds it first. */
export default function packageSetup() {
  globalSetup();
  const folder = scratchFolder();
  execFileSync('npm', ['pack', '--loglevel=error', '--pack-destination', folder], { cwd: PACKAGE_ROOT });
  process.env.TEST_TARBALL = join(folder, `cdktf-rancher2-${PROVIDER_VERSION}.tgz`);
}
