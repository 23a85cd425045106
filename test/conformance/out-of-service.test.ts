import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import express from 'express';
import { runCli } from '../support/cli';
import { eventually } from '../support/eventually';
import { startKubeApiserver } from '../support/kube-apiserver';

const CLUSTER = 'c-abcde';
const POD = '/api/v1/namespaces/default/pods/db-0';
const NODE = '/api/v1/nodes/worker-1';
const MERGE = { headers: { 'content-type': 'application/merge-patch+json' } };
/** The pod garbage collector runs every 20 seconds. */
const A_ROUND_OF_COLLECTION_MS = 25_000;

/** Answers Rancher's part for one cluster with one node, and passes the cluster's own paths on to Kubernetes. */
async function startFront(api) {
  const cluster = { id: CLUSTER, name: 'prod', state: 'active' };
  const node = { id: `${CLUSTER}:m-1`, clusterId: CLUSTER, nodeName: 'worker-1', worker: true };
  const server = express()
    .get('/v3/clusters', (_request, response) => response.json({ data: [cluster] }))
    .get(`/v3/clusters/${CLUSTER}`, (_request, response) => response.json(cluster))
    .get('/v3/nodes', (_request, response) => response.json({ data: [node] }))
    .get('/v1/provisioning.cattle.io.clusters', (_request, response) => response.json({ data: [] }))
    .use(`/k8s/clusters/${CLUSTER}`, express.raw({ type: () => true }), async (request, response) => {
      const { method, url, body } = request;
      const reply = await api.request({
        method,
        url,
        data: body,
        headers: { 'content-type': request.get('content-type') },
      });
      response.status(reply.status).json(reply.data);
    })
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, token: 'token-front:unchecked', server };
}

let kubernetes, front;
beforeAll(async () => {
  kubernetes = await startKubeApiserver();
  kubernetes.runControllers(
    ['node-lifecycle', 'taint-eviction', 'pod-garbage-collector', 'statefulset', 'serviceaccount'].map(
      (name) => `${name}-controller`,
    ),
    ['--node-monitor-period=1s', '--node-monitor-grace-period=6s'],
  );
  front = await startFront(kubernetes.api);
}, 240_000);
afterAll(async () => {
  front?.server.close();
  await kubernetes?.stop();
});

test('node out-of-service releases a StatefulSet pod that real controllers leave Terminating on a lost node', async () => {
  const { api } = kubernetes;
  const get = async (path) => (await api.get(path)).data;
  const create = async (path, body) => expect((await api.post(path, body)).status).toBe(201);
  const taints = async () => (await get(NODE)).spec.taints.map(({ key }) => key);

  // No kubelet runs: a node lives while its status is renewed. With every node lost, Kubernetes would evict nothing.
  const alive = new Set(['worker-1', 'worker-2']);
  const spec = { taints: [{ key: 'gpu', effect: 'PreferNoSchedule' }] };
  for (const name of alive) await create('/api/v1/nodes', { metadata: { name }, spec });
  const beat = (name) => {
    const ready = { type: 'Ready', status: 'True', lastHeartbeatTime: new Date().toISOString() };
    return api.patch(`/api/v1/nodes/${name}/status`, { status: { conditions: [ready] } }, MERGE);
  };
  await Promise.all([...alive].map(beat));
  const kubelets = (async () => {
    while (alive.size > 0) await Promise.all([sleep(1000), ...[...alive].map(beat)]);
  })();

  try {
    const labels = { app: 'db' };
    const tolerations = [
      { key: 'node.kubernetes.io/unreachable', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 1 },
    ];
    await create('/apis/apps/v1/namespaces/default/statefulsets', {
      metadata: { name: 'db' },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { tolerations, containers: [{ name: 'db', image: 'db' }] } },
      },
    });
    await eventually('the pod exists', async () => (await get(POD)).kind === 'Pod', 120_000);
    await create(`${POD}/binding`, { metadata: { name: 'db-0' }, target: { name: 'worker-1' } });
    await api.patch(`${POD}/status`, { status: { phase: 'Running' } }, MERGE);
    const { uid } = (await get(POD)).metadata;

    const command = ['node', 'out-of-service', 'prod', 'worker-1', '--powered-off', '--yes', '--json'];
    const options = { env: { RANCHER_POLL_INTERVAL: '500ms' } };
    expect(await runCli(front, command, options)).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('is Ready'),
    });

    alive.delete('worker-1');
    await eventually('the pod is evicted', async () => (await get(POD)).metadata.deletionTimestamp, 120_000);
    await sleep(A_ROUND_OF_COLLECTION_MS);
    expect((await get(POD)).metadata.uid).toBe(uid);
    const before = await taints();

    expect(await runCli(front, command, options)).toMatchObject({ code: 0, json: { releasedPods: ['default/db-0'] } });
    expect(await taints()).toEqual([...before, 'node.kubernetes.io/out-of-service']);
    await eventually(
      'the StatefulSet has a new pod',
      async () => ![uid, undefined].includes((await get(POD)).metadata.uid),
    );

    expect((await runCli(front, ['node', 'in-service', 'prod', 'worker-1', '--yes'])).code).toBe(0);
    expect(await taints()).toEqual(before);
  } finally {
    alive.clear();
    await kubelets;
  }
}, 400_000);
