import { MINUTE, rawRancher } from '../simulator/raw-rancher';
import { PROD, rawRke2 } from '../simulator/raw-rke2';
import { runCli, startCli } from '../support/cli';

const OUT_OF_SERVICE = 'node.kubernetes.io/out-of-service';
const GPU = { key: 'gpu', value: 'yes', effect: 'NoSchedule' };

/** Each kind of cluster behind one interface: a worker with a taint of its own, and as many etcd nodes as asked. */
const KINDS = {
  async rke2(etcd = 1, options = {}) {
    const rancher = await rawRke2(options);
    await rancher.activeProd({ workers: { taints: [GPU] } });
    await rancher.edit(PROD, ({ spec }) => (spec.rkeConfig.machinePools[0].quantity = etcd));
    rancher.advance(15 * MINUTE);
    return {
      ...rancher,
      id: rancher.prod.clusterId,
      worker: rancher.names('workers')[0],
      members: rancher.names('control'),
      lose: (name) => rancher.prod.loseNode(name),
      runPod: (name, pod) => rancher.prod.runStatefulPod(name, pod),
      machineIds: async () => rancher.names(),
    };
  },
  async rke1(etcd = 1) {
    const rancher = await rawRancher();
    const { cluster, pool } = await rancher.createCluster();
    await rancher.put(pool.links.self, { nodeTaints: [GPU] });
    await rancher.put(`/v3/nodepools/${cluster.id}:main`, { quantity: etcd });
    rancher.advance(20 * MINUTE);
    return {
      ...rancher,
      id: cluster.id,
      worker: 'work1',
      members: ['main1', 'main2', 'main3'],
      lose(node) {
        rancher.sim.scenarios.loseNode({ node });
        return () => rancher.sim.scenarios.restoreNode({ node });
      },
      runPod: (node, pod) => rancher.sim.scenarios.runStatefulPod({ node, pod }),
      machineIds: async () => (await rancher.nodes(cluster)).map(({ id }) => id),
    };
  },
};

async function clusterOf(kind, etcd?, options?) {
  const cluster = await KINDS[kind](etcd, options);
  const { sim, id, worker, get, advance } = cluster;
  const setUp = sim.requests.length;
  return {
    ...cluster,
    lose(name) {
      const restore = cluster.lose(name);
      advance(6 * MINUTE);
      return () => (restore(), advance(MINUTE));
    },
    taints: async () => (await get(`/k8s/clusters/${id}/api/v1/nodes/${worker}`)).spec.taints.map(({ key }) => key),
    pod: () => get(`/k8s/clusters/${id}/api/v1/namespaces/shop/pods/db-0`),
    writes: () => sim.requests.slice(setUp).filter(({ method }) => method !== 'GET'),
  };
}

describe.each(['rke1', 'rke2'])('on %s', (kind) => {
  test('out-of-service is refused on a node that is Ready', async () => {
    const { sim, worker, writes } = await clusterOf(kind);
    const { code, stderr } = await runCli(sim, ['node', 'out-of-service', 'prod', worker, '--powered-off', '--yes']);
    expect(code).toBe(5);
    expect(stderr).toContain(`Node ${worker} is Ready`);
    expect(writes()).toEqual([]);
  });

  test('out-of-service and in-service change one taint and keep the others, in spite of a conflict', async () => {
    const { sim, worker, lose, taints } = await clusterOf(kind);
    lose(worker);
    const before = await taints();
    expect(before).toContain('gpu');
    sim.faults.add({ method: 'PATCH', status: 409, code: 'Conflict', message: 'the object has been modified' });

    const out = await runCli(sim, ['node', 'out-of-service', 'prod', worker, '--json'], { input: `${worker}\n` });
    expect(out.stderr).toContain(`Check that ${worker} is powered off.`);
    expect(out.json).toMatchObject({ node: worker, changed: true });
    expect(await taints()).toEqual([...before, OUT_OF_SERVICE]);

    const back = await runCli(sim, ['node', 'in-service', 'prod', worker], { input: 'Y\r\n' });
    expect(back.stdout).toBe(`Node ${worker} is now in service.\n`);
    expect(await taints()).toEqual(before);
  });

  test('out-of-service waits until the stranded pods are released, and changes nothing the second time', async () => {
    const { sim, runPod, pod, worker, lose, writes } = await clusterOf(kind);
    runPod(worker, 'shop/db-0');
    lose(worker);
    const args = ['node', 'out-of-service', 'prod', worker, '--powered-off', '--yes'];
    const first = await runCli(sim, args);
    expect(first.stderr).toContain('Stuck Terminating: shop/db-0');
    expect(first.stdout).toContain('Released: shop/db-0');
    expect((await pod()).spec.nodeName).not.toBe(worker);
    expect((await runCli(sim, args)).stdout).toContain('is already out of service');
    expect(writes()).toHaveLength(1);
  });

  test('replace releases the pods of a lost worker', async () => {
    const { sim, runPod, pod, worker, lose, advance } = await clusterOf(kind);
    runPod(worker, 'shop/db-0');
    lose(worker);
    expect((await pod()).metadata.deletionTimestamp).toBeDefined();
    expect((await runCli(sim, ['node', 'replace', 'prod', worker, '--yes'])).code).toBe(0);
    advance(20 * MINUTE);
    expect((await pod()).metadata.deletionTimestamp).toBeUndefined();
  });

  test('replace deletes a lost etcd member, but no other while that one is lost', async () => {
    const { sim, members, lose, writes, machineIds, advance } = await clusterOf(kind, 3);
    lose(members[0]);
    const before = await machineIds();
    const refused = await runCli(sim, ['node', 'replace', 'prod', members[1], '--yes']);
    expect(refused.code).toBe(5);
    expect(refused.stderr).toContain(
      `it needs 2 of its 3 members, and 1 would be left ready.\nRepair ${members[0]} first.`,
    );
    expect(writes()).toEqual([]);

    expect((await runCli(sim, ['node', 'replace', 'prod', members[0], '--yes'])).code).toBe(0);
    advance(20 * MINUTE);
    const after = await machineIds();
    expect(after).toHaveLength(before.length);
    expect(after.filter((id) => !before.includes(id))).toHaveLength(1);
    expect((await runCli(sim, ['wait', 'prod', '--timeout', '1m'])).code).toBe(0);
  });
});

describe('node out-of-service', () => {
  test('is refused when the node comes back while the question is open', async () => {
    const { sim, worker, lose, writes } = await clusterOf('rke2');
    const restore = lose(worker);
    const command = startCli(sim, ['node', 'out-of-service', 'prod', worker]);
    await command.printed('type its name');
    restore();
    command.child.stdin.write(`${worker}\n`);
    expect(await command.result).toMatchObject({ code: 5, stderr: expect.stringContaining('is Ready') });
    expect(writes()).toEqual([]);
  });

  test('is refused on a Kubernetes that does not know the taint', async () => {
    const { sim, worker, lose } = await clusterOf('rke2', 1, { version: '2.7' });
    lose(worker);
    const { code, stderr } = await runCli(sim, ['node', 'out-of-service', 'prod', worker]);
    expect(code).toBe(5);
    expect(stderr).toContain('Kubernetes 1.23 does not know');
  });
});

describe('node replace', () => {
  test.each([1, 2])('is refused for a member of an etcd of %i', async (size) => {
    const { sim, members, writes } = await clusterOf('rke2', size);
    const { code, stderr } = await runCli(sim, ['node', 'replace', 'prod', members[0], '--yes']);
    expect(code).toBe(5);
    expect(stderr).toContain('Grow etcd to three nodes first.');
    expect(writes()).toEqual([]);
  });

  test('is refused when another member fails while the question is open', async () => {
    const { sim, members, lose, writes } = await clusterOf('rke2', 3);
    const command = startCli(sim, ['node', 'replace', 'prod', members[0]]);
    await command.printed('[y/N]');
    lose(members[1]);
    command.child.stdin.write('y\n');
    expect(await command.result).toMatchObject({ code: 5, stderr: expect.stringContaining('its quorum') });
    expect(writes()).toEqual([]);
  });

  test('is refused for a node that no pool would replace', async () => {
    const { sim, prod, advance } = await clusterOf('rke2');
    prod.join({ hostname: 'by-hand', roles: ['worker'] });
    advance(5 * MINUTE);
    const { code, stderr } = await runCli(sim, ['node', 'replace', 'prod', 'by-hand', '--yes']);
    expect(code).toBe(5);
    expect(stderr).toContain('belongs to no pool');
  });
});

test.each([
  { command: 'replace', node: 'work1', input: '\n', code: 5, message: 'Not confirmed' },
  { command: 'replace', node: 'work1', input: '', code: 5, message: 'In a script, pass --yes.' },
  { command: 'out-of-service', node: 'work1', input: 'yes\n', code: 5, message: 'Not confirmed' },
  { command: 'replace', node: 'wrok1', input: 'y\n', code: 2, message: 'Did you mean "work1"?' },
])('node $command of $node changes nothing, and says: $message', async ({ command, node, input, code, message }) => {
  const { sim, lose, writes } = await clusterOf('rke1');
  lose('work1');
  const result = await runCli(sim, ['node', command, 'prod', node], { input });
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(writes()).toEqual([]);
});
