import { MINUTE, SECOND } from './raw-rancher';
import { conditionOf, rawRke2 } from './raw-rke2';

const REPOS = '/v1/catalog.cattle.io.clusterrepos';
const APP = '/v1/catalog.cattle.io.apps/web/shop';
const ADDRESS = 'https://charts.example.test';

async function withRepository() {
  const rancher = await rawRke2();
  const { sim, post, get, advance } = rancher;
  sim.catalog.publish(ADDRESS, [{ name: 'shop', versions: ['1.9.0', '1.10.0'] }]);
  await post(REPOS, { metadata: { name: 'site' }, spec: { url: ADDRESS } });
  advance(10 * SECOND);

  async function run(path, body) {
    const { operationNamespace, operationName } = await post(path, body);
    const operation = `/v1/catalog.cattle.io.operations/${operationNamespace}/${operationName}`;
    expect((await get(operation)).metadata.state.transitioning).toBe(true);
    advance(MINUTE);
    return { ...(await get(operation)).metadata.state, log: await get(`${operation}?link=logs`) };
  }
  const deploy = (action, chart) =>
    run(`${REPOS}/site?action=${action}`, {
      namespace: 'web',
      charts: [{ chartName: 'shop', releaseName: 'shop', ...chart }],
    });
  return { ...rancher, run, deploy };
}

test('a repository lists its charts, newest first', async () => {
  const { get, send } = await withRepository();
  expect((await get(`${REPOS}/site?link=index`)).entries.shop.map(({ version }) => version)).toEqual([
    '1.10.0',
    '1.9.0',
  ]);
  expect((await get(`${REPOS}/site?link=info&chartName=shop`)).chart.version).toBe('1.10.0');
  expect((await send('GET', `${REPOS}/site?link=info&chartName=shop&version=2.0.0`)).body.message).toContain(
    'shop-2.0.0',
  );
});

test.each([
  { url: 'https://charts.jetstack.io', type: 'Downloaded', status: 'False' },
  { url: ADDRESS, type: 'Downloaded', status: 'True' },
  { url: 'oci://registry.example.test/charts', type: 'OCIDownloaded', status: 'True' },
])('without internet, $url gets $type $status', async ({ url, type, status }) => {
  const { post, get, advance } = await rawRke2({ internet: false });
  await post(REPOS, { metadata: { name: 'site' }, spec: { url } });
  advance(10 * SECOND);
  expect(conditionOf(await get(`${REPOS}/site`), type).status).toBe(status);
});

test('an app is installed, upgraded and uninstalled', async () => {
  const { get, send, run, deploy } = await withRepository();
  expect(await deploy('install', { version: '1.9.0', values: { size: 1 } })).toMatchObject({
    error: false,
    transitioning: false,
  });
  await deploy('upgrade', { version: '1.10.0', values: { size: 2 } });
  expect(await get(APP)).toMatchObject({
    spec: { version: 2, chart: { metadata: { version: '1.10.0' } } },
    status: { summary: { state: 'deployed' } },
  });
  expect((await deploy('install', {})).log).toContain('cannot re-use a name that is still in use');
  await run(`${APP}?action=uninstall`, {});
  expect([(await send('GET', APP)).status, (await get('/v1/secrets/web')).data]).toEqual([404, []]);
});

test("a failed install leaves a failed app, and Helm's message only in the log", async () => {
  const { sim, get, deploy } = await withRepository();
  sim.catalog.failInstall('shop', 'no matches for kind "Issuer"');
  const { error, message, log } = await deploy('install', {});
  expect([error, message]).toEqual([true, ' exit code: 123']);
  expect(log).toContain('Error: INSTALLATION FAILED: no matches for kind "Issuer"');
  expect((await get(APP)).status.summary).toEqual({ state: 'failed', error: true });
});

test("values are only in Helm's Secret, which Steve shows on request", async () => {
  const { get, deploy } = await withRepository();
  await deploy('install', { values: { size: 1 } });
  const { metadata, spec } = await get(APP);
  const secret = `/v1/secrets/web/${metadata.ownerReferences[0].name}`;
  expect([spec.values, (await get(secret)).data]).toEqual([undefined, {}]);
  expect((await get(`${secret}?includeHelmData=true`)).data.release.config).toEqual({ size: 1 });
});
