import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSimulator } from '../../lib/simulator';
import { eventually } from '../support/eventually';
import { Terraform } from '../support/terraform';

const CLUSTER = 'rancher2_cluster.this';

let simulator;
afterEach(() => simulator.close());

async function start(file, server) {
  simulator = await startSimulator({ speed: 5000, ...server });
  const terraform = new Terraform(simulator, { env: { RANCHER_POLL_INTERVAL: '50ms' } });
  return terraform.write(readFileSync(join(__dirname, 'hcl', file), 'utf8'));
}

const setVariables = (terraform, values) => terraform.write(JSON.stringify(values), 'terraform.tfvars.json');
const stored = (type) => (simulator.snapshot()[type] ?? []).filter(({ id }) => id !== 'local');
const kubelets = () =>
  stored('node')
    .filter(({ clusterId }) => clusterId !== 'local')
    .map((node) => node.info?.kubernetes.kubeletVersion);

/** Forgets the resources, imports them again, and gives the attributes that the same plan would then change. */
async function changesAfterImport(terraform, addresses) {
  const state = terraform.state();
  await terraform.forget(...addresses);
  const imports = addresses.map((address) => `import {\n  to = ${address}\n  id = "${state[address].id}"\n}\n`);
  const { json } = await terraform.write(imports.join(''), 'imports.tf').plan();
  await terraform.apply('tfplan');
  terraform.write('', 'imports.tf');
  const imported = json.resource_changes.filter(({ change }) => change.importing);
  expect(imported).toHaveLength(addresses.length);
  return imported.flatMap(({ change }) => changedLeaves(change.before, change.after));
}

function changedLeaves(before, after, name = '') {
  if (after === null || typeof after !== 'object') return before === after ? [] : [name];
  return Object.keys(after).flatMap((key) =>
    changedLeaves(before?.[key], after[key], Array.isArray(after) ? name : key),
  );
}

async function destroyAll(terraform) {
  await terraform.destroy();
  expect(['cluster', 'nodePool', 'nodeTemplate', 'cloudCredential'].flatMap(stored)).toEqual([]);
  expect(kubelets()).toEqual([]);
}

test('a custom cluster gains a worker and is upgraded, through unavailable and error', async () => {
  const terraform = await start('custom-rke1.tf', { version: '2.7' });
  const states = [];
  simulator.onStateChange(({ type, state }) => type === 'cluster' && states.push(state));
  await terraform.apply();
  const { node_command } = terraform.outputs();
  const joinNode = (address, roles) => simulator.scenarios.joinNode({ command: `${node_command} ${roles}`, address });
  const settled = (count) => () => states.at(-1) === 'active' && kubelets().filter(Boolean).length === count;
  joinNode('192.0.2.11', '--etcd --controlplane');
  joinNode('192.0.2.21', '--worker');
  await eventually('the cluster is up', settled(2));
  await terraform.expectEmptyPlan();

  const workers = ['192.0.2.21', '192.0.2.22'];
  simulator.scenarios.script({ cluster: 'plant', during: 'now', steps: [{ state: 'unavailable' }] });
  await setVariables(terraform, { workers }).apply();
  simulator.scenarios.recover();
  joinNode('192.0.2.22', '--worker');
  await eventually('the worker has joined', settled(3));

  states.length = 0;
  simulator.scenarios.script({ steps: ['active', 'unavailable', 'error'].map((state) => ({ state, forReads: 3 })) });
  await setVariables(terraform, { workers, kubernetes_version: 'v1.27.11-rancher1-1' }).apply();
  expect(kubelets()).toEqual(['v1.27.11', 'v1.27.11', 'v1.27.11']);
  expect(states).toEqual(expect.arrayContaining(['unavailable', 'error']));
  await terraform.expectEmptyPlan();

  expect(new Set(await changesAfterImport(terraform, [CLUSTER]))).toEqual(new Set(['password', 'ssh_key']));
  await destroyAll(terraform);
});

test('expressions can refer to blocks that only Rancher fills in, also once they leave the configuration', async () => {
  const terraform = await start('unwritten-blocks.tf');
  const seen = () => terraform.state()['terraform_data.seen'].output.value;
  await terraform.apply();
  expect(seen()).toEqual({ direct: false, backups: 6, workers: '25%', pods: '10' });

  const { output } = await setVariables(terraform, { tuned: false }).apply();
  expect(seen()).toEqual({ direct: false, backups: 6, workers: '10%', pods: '10' });
  expect(output).toMatch(/ ssh_key += \(sensitive value\)[^]* key += \(sensitive value\)/);
  expect(output).not.toContain('a private key');
  expect(stored('cluster')[0].rancherKubernetesEngineConfig.bastionHost).not.toHaveProperty('address');
  await terraform.expectEmptyPlan();
});

describe('on a server with no internet', () => {
  const offline = { airGap: { registry: 'registry.example.test' }, vsphere: { templates: ['/dc1/vm/ubuntu'] } };
  const AIR_GAP = 'provider "rancher2" {\n  air_gap {\n    internal_hosts = ["example.test"]\n  }\n}\n';

  test('a template that names no creation type clones, and the cluster comes up', async () => {
    const terraform = (await start('air-gapped-vsphere.tf', offline)).write(AIR_GAP, 'provider.tf');
    await terraform.apply();
    const [{ vmwarevsphereConfig }] = stored('nodeTemplate');
    expect(vmwarevsphereConfig.creationType).toBe('template');
    expect(vmwarevsphereConfig.boot2dockerUrl ?? '').toBe('');
    await terraform.expectEmptyPlan();

    await setVariables(terraform, { quantity: 3 }).apply();
    expect(terraform.state()['rancher2_cluster_sync.this'].nodes).toHaveLength(3);
    await terraform.expectEmptyPlan();
    expect(
      await changesAfterImport(terraform, [CLUSTER, 'rancher2_node_template.this', 'rancher2_node_pool.this']),
    ).toEqual([]);
    await destroyAll(terraform);
  });

  test('a legacy template is refused once the air gap is declared, and otherwise hangs on its download', async () => {
    const terraform = (await start('air-gapped-vsphere.tf', offline)).write(AIR_GAP, 'provider.tf');
    setVariables(terraform, { creation_type: 'legacy', patience: '6s' });
    expect((await terraform.fail('apply')).output).toContain('air-gap-iso');
    expect(simulator.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

    expect((await terraform.write('', 'provider.tf').fail('apply')).output).toMatch(
      /Timed out[^]*vault-1[^]*boot2docker\.iso/,
    );
    expect(terraform.tainted()).toEqual([]);
  });
});

test('on EC2, in-tree aws is refused on 1.27, a failing kubelet is quoted, and external-aws deploys', async () => {
  const terraform = await start('ec2-rke1.tf', { version: 'v2.8.0-rc1', speed: 2000 });
  expect((await terraform.fail('plan', '-var=cloud_provider=aws')).output).toContain('external-aws');

  simulator.scenarios.failRke();
  const { output } = await terraform.fail('apply', '-var=patience=6s');
  expect(output).toMatch(/Timed out[^]*(healthcheck|Error\s+getting\s+node)/);
  expect(output).toMatch(/cloud-\d-1/);
  const { id } = terraform.state()[CLUSTER];
  simulator.scenarios.recover();
  await terraform.apply();
  expect(terraform.state()[CLUSTER].id).toBe(id);
  await terraform.expectEmptyPlan();

  await setVariables(terraform, { kubernetes_version: 'v1.27.11-rancher1-1' }).apply();
  expect(kubelets()).toEqual(['v1.27.11', 'v1.27.11', 'v1.27.11']);
  await terraform.expectEmptyPlan();
  expect(
    await changesAfterImport(terraform, [CLUSTER, 'rancher2_node_template.this', 'rancher2_node_pool.this[0]']),
  ).toEqual([]);
  await destroyAll(terraform);
});
