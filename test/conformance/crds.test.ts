import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startSimulator } from '../../lib/simulator';
import { eventually } from '../support/eventually';
import { loadExample, synthesizeExamples } from '../support/examples';
import { inProcess } from '../support/in-process';
import { startKubeApiserver } from '../support/kube-apiserver';
import { samples } from '../support/samples';

const CRDS = join(__dirname, '../../../shared/rancher/crds/v2.14.4');
const COLLECTIONS = {
  Cluster: '/apis/provisioning.cattle.io/v1/namespaces/fleet-default/clusters',
  ClusterRepo: '/apis/catalog.cattle.io/v1/clusterrepos',
};

let server;
beforeAll(async () => {
  server = await startKubeApiserver();
  for (const file of ['provisioning.cattle.io_clusters.yaml', 'catalog.cattle.io_clusterrepos.yaml']) {
    const crd = parse(readFileSync(join(CRDS, file), 'utf8'));
    expect((await server.api.post('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd)).status).toBe(201);
  }
  await server.api.post('/api/v1/namespaces', { metadata: { name: 'fleet-default' } });
  for (const path of Object.values(COLLECTIONS)) {
    await eventually(`${path} is served`, async () => (await server.api.get(path)).status === 200);
  }
});
afterAll(() => server?.stop());

/** What the API server objects to. An update's body is judged as a create, without what only a stored object has. */
async function objectionTo({ status, metadata: { resourceVersion, uid, ...metadata }, ...body }) {
  const params = { dryRun: 'All', fieldValidation: 'Strict' };
  const reply = await server.api.post(COLLECTIONS[body.kind], { ...body, metadata }, { params });
  return reply.status === 201 ? undefined : reply.data.message;
}

async function expectAllValid(simulator) {
  const sent = simulator.requests.filter(({ method, body }) => method !== 'GET' && body?.kind in COLLECTIONS);
  expect(sent).not.toEqual([]);
  for (const { body } of sent) expect(await objectionTo(body)).toBeUndefined();
}

describe("a real API server with Rancher's CRDs", () => {
  test('refuses a misspelt field', async () => {
    const cluster = {
      apiVersion: 'provisioning.cattle.io/v1',
      kind: 'Cluster',
      metadata: { name: 'a' },
      spec: { rkeConfig: { machinePool: [] } },
    };
    expect(await objectionTo(cluster)).toContain('unknown field "spec.rkeConfig.machinePool"');
  });

  test.each(samples.filter(({ type }) => /^rancher2_(cluster|catalog)_v2$/.test(type)))(
    'accepts all that $title sends',
    async (sample) => {
      const simulator = await startSimulator(sample.server);
      try {
        const rancher = inProcess(simulator);
        const given = await sample.setup?.(rancher, simulator);
        const resource = rancher.resource(sample.type);
        await resource.apply(sample.create(given));
        await resource.apply(sample.update(given));
        await expectAllValid(simulator);
      } finally {
        await simulator.close();
      }
    },
  );

  const examples = Object.entries(synthesizeExamples()).filter(([, { resource }]) => resource.rancher2_cluster_v2);
  test.each(examples)('accepts all that the example %s sends', async (name, config) => {
    const simulator = await startSimulator({ speed: 5000 });
    try {
      await (await loadExample(simulator, config)).apply();
      expect(simulator.requests.map(({ body }) => body)).toContainEqual(
        expect.objectContaining({ kind: 'Cluster', metadata: expect.objectContaining({ name }) }),
      );
      await expectAllValid(simulator);
    } finally {
      await simulator.close();
    }
  });
});
