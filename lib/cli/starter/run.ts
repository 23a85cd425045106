import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../install/identity';
import { writeNewFile } from '../core/files';
import type { JsonFlag } from '../core/options';
import { print, printJson, wrap } from '../display/terminal';
import { settingsFiles } from './settings';
import { SOURCE_FILES } from './sources';

export function runInit(folder: string, { json }: JsonFlag): void {
  const workflow = readFileSync(join(PACKAGE_ROOT, 'examples', 'deploy.yml'), 'utf8');
  const files = { ...SOURCE_FILES, ...settingsFiles(resolve(folder)), '.github/workflows/deploy.yml': workflow };
  const written: string[] = [];
  const kept: string[] = [];
  for (const [name, content] of Object.entries(files)) {
    (writeNewFile(join(folder, name), content) ? written : kept).push(name);
  }
  if (json) return printJson({ folder, written, kept });
  print([
    ...written.map((name) => `wrote  ${join(folder, name)}`),
    ...kept.map((name) => `kept   ${join(folder, name)}`),
    '',
    ...(kept.length > 0
      ? wrap('The files that were kept may lack something. To compare, run init in an empty folder.')
      : []),
    ...wrap(
      'In that folder, run "npm install" with the tarball or git URL of cdktf-rancher2, and "npm test". ' +
        'Then describe your site in stack.ts.',
    ),
  ]);
}
