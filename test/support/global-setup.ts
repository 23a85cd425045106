import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { findEngine } from '../../scripts/tools/engine';
import { openRecord } from './sent-clusters/record';

export default function globalSetup() {
  try {
    process.env.TERRAFORM_BINARY_NAME = findEngine();
  } catch (error) {
    // Jest would bury the one line of advice in a stack trace.
    console.error(error.message);
    process.exit(1);
  }
  execFileSync(process.execPath, [require.resolve('tsx/cli'), 'scripts/build.ts', '--quick'], {
    cwd: PACKAGE_ROOT,
    stdio: 'inherit',
  });
  process.env.SENT_CLUSTERS = openRecord();
  process.env.TEST_SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), 'cdktf-rancher2-')));
}
