import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { COMMONJS } from '../../scripts/build/bundle';
import { runProgram, scratchFolder } from '../program';
import { Series } from '../results';
import { inTurn, type Row } from './row';

/** Inside the package, where Node resolves its name to `dist`. */
const APP = join(PACKAGE_ROOT, '.cache', 'bench', 'synth-app.js');

export const synth: Row = {
  defaultRuns: 3,
  async measure({ runs }) {
    const entryPoints = [join(__dirname, '..', 'synth-app.ts')];
    await build({ ...COMMONJS, entryPoints, outfile: APP, bundle: true, packages: 'external', tsconfigRaw: {} });
    const sizes = [100, 1000].map((count) => ({
      count,
      time: new Series({ title: `Synth of ${count} clusters`, unit: 's', target: count / 50, absolute: true }),
    }));
    await inTurn(runs, sizes, async ({ count, time }) => {
      const folder = scratchFolder();
      time.add('ours', (await runProgram(process.execPath, [APP, String(count)], folder)).seconds);
      const found = clustersIn(folder);
      if (found !== count) throw new Error(`The synth wrote ${found} clusters instead of ${count}.`);
    });
    return sizes.map(({ time }) => time);
  },
};

function clustersIn(folder: string): number {
  const text = readFileSync(join(folder, 'cdktf.out', 'stacks', 'fleet', 'cdk.tf.json'), 'utf8');
  const { resource } = JSON.parse(text) as { resource: Record<string, object> };
  return Object.keys({ ...resource.rancher2_cluster, ...resource.rancher2_cluster_v2 }).length;
}
