import { existsSync } from 'node:fs';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { startSimulator } from '../../lib/simulator';
import { engineEnvironment, expectSuccess, startEngine } from '../support/engine-process';
import { eventually } from '../support/eventually';
import { inProcess } from '../support/in-process';
import { scratchFolder } from '../support/scratch';
import { RKE2 } from '../support/stacks';

const VSPHERE = {
  LIVE_VSPHERE_VCENTER: 'vc.example.test',
  LIVE_VSPHERE_USERNAME: 'tester',
  LIVE_VSPHERE_PASSWORD: 'vcenter-secret',
  LIVE_VSPHERE_TEMPLATE: '/dc1/vm/ubuntu',
};

let rancher, before;
afterEach(() => rancher.close());

/** A server that is in use: it has clusters and a credential, under names much like those of a live run. */
async function startInUse(options) {
  rancher = await startSimulator({ speed: 5000, ...options });
  const { create } = inProcess(rancher);
  await create('rancher2_cluster_v2', { name: 'live-00000000-rke2-custom', kubernetes_version: RKE2 });
  await create('rancher2_cluster', { name: 'live-00000000-imported' });
  await create('rancher2_cloud_credential', {
    name: 'live-00000000-rke2-vms',
    s3_credential_config: { access_key: 'a', secret_key: 'b' },
  });
  rancher.clock.advance(3_600_000);
  before = rancher.snapshot();
  rancher.requests.length = 0;
}

function live(env) {
  // The developer's own settings would name a real server.
  const inherited = Object.entries(engineEnvironment(rancher, '')).filter(([name]) => !name.startsWith('LIVE_'));
  return startEngine(process.execPath, ['--require', 'tsx/cjs', 'test/live/main.ts'], PACKAGE_ROOT, {
    ...Object.fromEntries(inherited),
    TMPDIR: scratchFolder(),
    LIVE_RANCHER_POLL_INTERVAL: '50ms',
    ...env,
  });
}

const named = (env) => ({ LIVE_RANCHER_URL: rancher.url, LIVE_RANCHER_TOKEN_KEY: rancher.token, ...env });
const idOf = ({ id, metadata }) => id ?? [metadata.namespace, metadata.name].filter(Boolean).join('/');
const idsIn = (snapshot) => Object.entries(snapshot).flatMap(([type, all]) => all.map((one) => `${type} ${idOf(one)}`));

/** No write named an object that was there before, and the server holds just the objects that it held then. */
function expectUntouched() {
  const older = Object.values(before).flat().map(idOf);
  const writes = rancher.requests.filter(({ method }) => method !== 'GET');
  expect(writes).not.toEqual([]);
  const touchesOlder = ({ path }) => older.some((id) => path.endsWith(`/${id.split('/').at(-1)}`));
  expect(writes.filter(touchesOlder).map(({ method, path }) => `${method} ${path}`)).toEqual([]);
  rancher.clock.advance(3_600_000);
  expect(idsIn(rancher.snapshot())).toEqual(idsIn(before));
}

test.each([
  {
    title: "the provider's own variables alone",
    env: () => ({}),
    advice: 'LIVE_RANCHER_URL and LIVE_RANCHER_TOKEN_KEY',
  },
  {
    title: 'half of the vSphere settings',
    env: () => named({ ...VSPHERE, LIVE_VSPHERE_TEMPLATE: '' }),
    advice: 'LIVE_VSPHERE_TEMPLATE',
  },
])('it refuses to start with $title', async ({ env, advice }) => {
  rancher = await startSimulator();
  expect(await live(env()).result).toMatchObject({ code: 2, text: expect.stringContaining(advice) });
  expect(rancher.requests).toEqual([]);
});

test('every life cycle passes, and nothing else on the server is touched', async () => {
  await startInUse();
  const { output } = expectSuccess('test:live', await live(named(VSPHERE)).result);
  expect(output).toMatch(/^4 passed, 0 failed, 0 left out$/m);
  expect(output).not.toContain(VSPHERE.LIVE_VSPHERE_PASSWORD);
  expectUntouched();
}, 600_000);

test('it says what it left out, and cleans up after a failure', async () => {
  await startInUse({ version: '2.12' });
  rancher.faults.add({ method: 'PUT', path: /provisioning/, status: 403, message: 'not today', times: Infinity });
  const { code, output } = await live(named()).result;
  expect(output).toMatch(/change a setting ... FAILED[^]*not today[^]*destroy ... ok/);
  expect(output).toContain('Left out: RKE1 without nodes, because this Rancher has no RKE1.');
  expect(output).toMatch(/Left out: RKE2 on vSphere, because LIVE_VSPHERE_VCENTER.* are not set/);
  expect(output).toMatch(/^0 passed, 1 failed, 3 left out$/m);
  expect(code).toBe(1);
  expectUntouched();
}, 300_000);

test('Ctrl-C still cleans up, and what cannot be deleted is named along with its state', async () => {
  await startInUse();
  rancher.faults.add({ method: 'DELETE', path: '/v3/clusters', status: 403, times: Infinity });
  const run = live(named());
  await eventually('the cluster is created', () => rancher.requests.some(({ method }) => method === 'POST'), 200_000);
  run.interrupt();
  const { code, output } = await run.result;
  expect(rancher.requests.map(({ method }) => method)).toContain('DELETE');
  const [, folder] = /^LEFT BEHIND: live-\w+-rke1-custom\..* in (.*)$/m.exec(output);
  expect(existsSync(`${folder}/terraform.tfstate`)).toBe(true);
  expect(output).toContain('Left out: RKE2 without nodes, because the run was interrupted.');
  expect(code).toBe(1);
}, 300_000);
