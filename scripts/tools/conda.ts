import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../lib/install/identity';

/** Programs that the project installs for itself. Git ignores it. */
export const TOOLS_FOLDER = join(PACKAGE_ROOT, '.tools');

/** The path of a program, given as a name on PATH or as a path. */
export function findProgram(name: string): string | undefined {
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

/** Creates the environment `prefix` from conda-forge. `advice` is the one line to fail with when micromamba is missing. */
export function installFromCondaForge(prefix: string, packages: readonly string[], advice: string): void {
  const micromamba = findProgram('micromamba');
  if (!micromamba) throw new Error(advice);
  console.error(`Installing ${packages.join(', ')} from conda-forge into ${prefix}`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync(micromamba, [...args, ...packages], { stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) throw new Error(`micromamba could not install ${packages.join(', ')}.`);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
