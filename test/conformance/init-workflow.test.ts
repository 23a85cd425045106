import { spawnSync } from 'node:child_process';
import { conformanceTool } from '../../scripts/tools/conformance';
import { runCli } from '../support/cli';
import { scratchFolder } from '../support/scratch';

test('actionlint accepts examples/deploy.yml, as init writes it', async () => {
  const cwd = scratchFolder();
  await runCli(undefined, ['init'], { cwd });
  const lint = spawnSync(conformanceTool('actionlint'), ['.github/workflows/deploy.yml'], { cwd, encoding: 'utf8' });
  expect(lint).toMatchObject({ status: 0, stdout: '', stderr: '' });
});
