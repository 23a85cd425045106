import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { runCli } from '../support/cli';
import { engineEnvironment, expectSuccess, startEngine } from '../support/engine-process';
import { scratchFolder } from '../support/scratch';
import { typeErrors } from '../support/type-errors';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Stands in for "npm install", with just the packages that the project declares. */
function linkDependencies(folder) {
  const { dependencies, devDependencies } = readJson(folder, 'package.json');
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === 'cdktf-rancher2' ? PACKAGE_ROOT : join(PACKAGE_ROOT, 'node_modules', name), link);
  }
}

describe('init', () => {
  test('writes a project that compiles, passes its own test, and keeps its state remote in CI', async () => {
    const folder = join(scratchFolder(), 'My Clusters');
    expect((await runCli(undefined, ['init', folder])).code).toBe(0);
    expect(readJson(folder, 'package.json').name).toBe('my-clusters');
    linkDependencies(folder);

    const sources = ['main.ts', 'stack.ts', 'stack.test.ts'].map((name) => join(folder, name));
    expect(typeErrors(sources, join(folder, 'tsconfig.json'))).toEqual([]);

    const node = (args, env = {}) =>
      startEngine(process.execPath, args, folder, { ...engineEnvironment(undefined, ''), ...env }).result;
    const tests = expectSuccess('jest', await node(['node_modules/jest/bin/jest.js']));
    expect(tests.text).toContain('Tests: 1 passed');

    const app = readJson(folder, 'cdktf.json').app.split(' ').slice(1);
    expect((await node(app, { CI: 'true', STATE_BUCKET: undefined })).text).toContain('Set STATE_BUCKET');
    expectSuccess('synth', await node(app, { CI: 'true', STATE_BUCKET: 'states' }));
    expect(readJson(folder, 'cdktf.out/stacks/prod/cdk.tf.json').terraform.backend).toEqual({
      s3: { bucket: 'states', key: 'prod.tfstate', encrypt: true, use_lockfile: true },
    });
  }, 400_000);

  test('leaves a file that exists as it is', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'stack.ts'), 'mine');
    const { json } = await runCli(undefined, ['init', '--json'], { cwd });
    expect(json).toMatchObject({ kept: ['stack.ts'], written: expect.arrayContaining(['main.ts']) });
    expect(readFileSync(join(cwd, 'stack.ts'), 'utf8')).toBe('mine');

    const { code, stderr } = await runCli(undefined, ['init', 'stack.ts'], { cwd });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('error: Cannot write') });
  });
});
