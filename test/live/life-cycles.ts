import assert from 'node:assert/strict';
import { TerraformVariable } from 'cdktf';
import { NodeTemplate, Rke1Cluster, Rke2Cluster, Size, VsphereCredential, VsphereImage } from 'cdktf-rancher2';
import { coerce, compareBuild } from 'semver';
import type { RancherClient } from '../../lib/rancher/client';
import { ALL_ROLES } from '../support/stacks';
import { VSPHERE } from './settings';

export interface LifeCycle {
  readonly title: string;
  /** Starts the name of everything that it creates. */
  readonly name: string;
  /** Why it cannot run here. */
  readonly obstacle?: string;
  /** Each gives the whole stack, and then checks what Rancher holds. */
  readonly steps: readonly { title: string; define(stack): void; verify(): Promise<void> }[];
}

const DISTRIBUTIONS = {
  RKE1: {
    Cluster: Rke1Cluster,
    poolMaker(cluster, machine) {
      const template = new NodeTemplate(cluster, 'template', { ...machine, name: cluster.name });
      return (name, roles) => cluster.addNodePool(name, { template, roles });
    },
  },
  RKE2: {
    Cluster: Rke2Cluster,
    poolMaker: (cluster, machine) => (name, roles) => cluster.addMachinePool(name, { machine, roles }),
  },
};

/** All life cycles, each with what keeps it from running on this server. It only reads. */
export async function planLifeCycles(client: RancherClient, settings, prefix: string): Promise<LifeCycle[]> {
  const { server } = client;
  const hasRke1 = await server.hasRke1();
  const versions = {
    RKE1: hasRke1 ? (settings.rke1Versions ?? lastUpgrade((await server.rke1Versions()).current)) : [],
    RKE2: settings.rke2Versions ?? lastUpgrade((await server.releases('rke2')).map(({ version }) => version)),
  };
  const machineObstacle = await findMachineObstacle(client, settings.vsphere);

  return Object.entries(DISTRIBUTIONS).flatMap(([title, distribution]) => {
    const name = `${prefix}-${title.toLowerCase()}`;
    const obstacle = title === 'RKE1' && !hasRke1 ? 'this Rancher has no RKE1' : undefined;
    const given = { client, ...distribution, versions: versions[title], vsphere: settings.vsphere };
    return [
      { title: `${title} without nodes`, obstacle, ...withoutNodes(`${name}-custom`, given) },
      { title: `${title} on vSphere`, obstacle: obstacle ?? machineObstacle, ...onVsphere(`${name}-vms`, given) },
    ];
  });
}

async function findMachineObstacle(client, vsphere) {
  if (!vsphere) return `${VSPHERE.join(', ')} are not set`;
  // The provider would switch it on, which changes the server for everyone.
  const driver = await client.v3('nodeDrivers').get('vmwarevsphere');
  return driver?.active ? undefined : "Rancher's vSphere node driver is not active";
}

/** The newest release of the last minor version but one, and the newest of all. */
function lastUpgrade(offered) {
  const sorted = offered.toSorted(compareBuild);
  const newest = sorted.at(-1);
  const earlier = sorted.findLast((version) => coerce(version).minor < coerce(newest).minor);
  assert(
    earlier,
    'Rancher offers fewer than two minor versions. Name two in LIVE_RKE1_VERSIONS or LIVE_RKE2_VERSIONS.',
  );
  return [earlier, newest];
}

/** The cluster as Rancher's management API shows it, whatever its distribution. */
export async function findCluster(client, name) {
  return (await client.v3('clusters').list({ name }))[0];
}

function withoutNodes(name, { client, Cluster, versions }) {
  const step = (title, value) => ({
    title,
    define: (stack) => new Cluster(stack, name, { kubernetesVersion: versions[0], agentEnv: { LIVE_TEST: value } }),
    async verify() {
      const { id, agentEnvVars } = await findCluster(client, name);
      assert.equal(agentEnvVars.find((variable) => variable.name === 'LIVE_TEST')?.value, value);
      const tokens = await client.v3('clusterRegistrationTokens').list({ clusterId: id });
      assert(
        tokens.some(({ nodeCommand }) => nodeCommand),
        'The cluster has no join command.',
      );
    },
  });
  return { name, steps: [step('create', 'one'), step('change a setting', 'two')] };
}

function onVsphere(name, { client, Cluster, poolMaker, versions, vsphere }) {
  const step = (title, kubernetesVersion, pools) => ({
    title,
    define(stack) {
      const { vcenter, username, template, placement } = vsphere;
      const password = new TerraformVariable(stack, 'vcenter_password', { sensitive: true }).stringValue;
      const credential = new VsphereCredential(stack, 'vcenter', { name, vcenter, username, password });
      const machine = { credential, image: VsphereImage.template(template), memory: Size.gibibytes(4), ...placement };
      const addPool = poolMaker(new Cluster(stack, name, { kubernetesVersion }), machine);
      for (const [pool, roles] of Object.entries(pools)) addPool(pool, roles);
    },
    // Read once and at once: a deploy that ends before the rollout does is the fault to catch.
    async verify() {
      const { id, state } = await findCluster(client, name);
      const nodes = await client.v3('nodes').list({ clusterId: id });
      assert.deepEqual(
        { state, kubelets: nodes.map(({ info }) => coerce(info?.kubernetes?.kubeletVersion)?.version) },
        { state: 'active', kubelets: Object.keys(pools).map(() => coerce(kubernetesVersion).version) },
      );
    },
  });
  const [earlier, later] = versions;
  const one = { all: ALL_ROLES };
  const two = { ...one, work: ['worker'] };
  return {
    name,
    steps: [
      step(`create with ${earlier}`, earlier, one),
      step('add a pool', earlier, two),
      step(`upgrade to ${later}`, later, two),
      step('remove the pool', later, one),
    ],
  };
}
