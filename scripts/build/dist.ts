import { chmodSync, statSync } from 'node:fs';
import { build } from 'esbuild';
import { COMMONJS } from './bundle';
import { sourcesIn } from './incremental';

/** These run only inside the provider's bundle, which has their dependencies built in. */
const BUNDLE_ONLY = ['lib/plugin/protocol/', 'lib/provider/main.ts'];

/** Turns each changed module of `lib` into a CommonJS file of `dist`. */
export async function transpile(): Promise<void> {
  const entryPoints = sourcesIn('lib').filter(
    (file) => /(?<!\.d)\.ts$/.test(file) && !BUNDLE_ONLY.some((prefix) => file.startsWith(prefix)) && isStale(file),
  );
  if (entryPoints.length === 0) return;
  await build({ ...COMMONJS, entryPoints, outbase: 'lib', outdir: 'dist' });
  chmodSync('dist/cli/main.js', 0o755);
}

function isStale(source: string): boolean {
  const output = statSync(source.replace(/^lib(.*)\.ts$/, 'dist$1.js'), { throwIfNoEntry: false });
  return !output || output.mtimeMs <= statSync(source).ctimeMs;
}
