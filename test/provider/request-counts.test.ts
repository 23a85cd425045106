import { startSimulator } from '../../lib/simulator';
import { inProcess } from '../support/in-process';
import { RKE2, vsphereCredential, vsphereMachineConfig } from '../support/rke2';

const CLUSTERS = 50;
/** The Go provider 13.1.4 sends about six requests for each cluster with its machine config. */
const A_QUARTER_OF_THE_GO_PROVIDERS = 77;
const TERRAFORMS_PARALLELISM = 10;

let simulator;
let rancher;
/** For each cluster, its machine config and then itself, as `[resource, config]`. */
let fleet;

beforeAll(async () => {
  simulator = await startSimulator({ speed: 5000 });
  rancher = inProcess(simulator);
  const credential = await rancher.create('rancher2_cloud_credential', vsphereCredential);
  fleet = await Promise.all(Array.from({ length: CLUSTERS }, (_, index) => createCluster(`c${index}`, credential)));
  simulator.clock.advance(30 * 60_000);
}, 120_000);
afterAll(() => simulator.close());

async function createCluster(name, credential) {
  const machines = [rancher.resource('rancher2_machine_config_v2'), vsphereMachineConfig(name)];
  const { kind, name: configName } = await machines[0].apply(machines[1]);
  const roles = { etcd_role: true, control_plane_role: true, worker_role: true };
  const config = {
    name,
    kubernetes_version: RKE2.older,
    cloud_credential_secret_name: credential.id,
    wait_for: 'none',
    rke_config: { machine_pools: [{ name: 'all', machine_config: { kind, name: configName }, ...roles }] },
  };
  const cluster = rancher.resource('rancher2_cluster_v2');
  await cluster.apply(config);
  return [machines, [cluster, config]];
}

/** Refreshes and plans through one provider, as one `terraform plan` does. */
async function plan(clusters) {
  simulator.requests.length = 0;
  const queue = [...clusters];
  const actions = [];
  await rancher.command(async (service) => {
    const work = async () => {
      for (let next; (next = queue.shift());)
        for (const [resource, config] of next) actions.push((await resource.planWith(service, config)).action);
    };
    await Promise.all(Array.from({ length: TERRAFORMS_PARALLELISM }, work));
  });
  return { actions, requests: simulator.requests.map(({ method, path }) => `${method} ${path}`) };
}

test('a no-op plan of fifty clusters only reads, and takes few requests', async () => {
  const { actions, requests } = await plan(fleet);
  expect(actions).toEqual(Array(2 * CLUSTERS).fill('none'));
  expect(requests.filter((request) => !request.startsWith('GET '))).toEqual([]);
  expect(requests.length).toBeLessThanOrEqual(A_QUARTER_OF_THE_GO_PROVIDERS);
});

test('the plan of one cluster among fifty lists nothing', async () => {
  const { requests } = await plan([fleet[7]]);
  expect(requests).toContainEqual(expect.stringMatching(/\/clusters\/c7$/));
  expect(requests.filter((request) => /(clusters|configs|tokens)$/i.test(request))).toEqual([]);
});

test('the plan of fifty still finds the one that drifted', async () => {
  simulator.rke2.cluster('c31').autoscale('all', 3);
  const { actions } = await plan(fleet);
  expect(actions.filter((action) => action !== 'none')).toEqual(['update']);
  simulator.rke2.cluster('c31').autoscale('all', 1);
});
