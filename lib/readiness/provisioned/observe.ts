import type { RancherClient } from '../../rancher/client';
import { type ClusterName, glanceAt, listDeployments, listMachines, PROVISIONING_CLUSTERS } from '../lists';
import { ifVisible } from '../unanswered';
import { assessProvisioned } from './assess';
import {
  type ControlPlane,
  deploymentOf,
  type MachineDeployment,
  type MachinePool,
  poolsOf,
  type PoolTemplate,
  type ProvisionedEvidence,
  type ProvisioningCluster,
} from './objects';
import { requestedOperations } from './operations';
import { readRotationFailures } from './rotation';

const CONFIG_GROUP = 'rke-machine-config.cattle.io';

async function read<T>(client: RancherClient, group: string, kind: string, { namespace, name }: ClusterName) {
  const type = { group, version: 'v1', plural: `${kind.toLowerCase()}s` };
  return (await client.kube(type, { namespace }).get(name)) as T | undefined;
}

export function readProvisioningCluster(
  client: RancherClient,
  name: ClusterName,
): Promise<ProvisioningCluster | undefined> {
  return read(client, 'provisioning.cattle.io', 'Cluster', name);
}

/** All that the user may see, in every namespace. */
export async function listProvisioningClusters(client: RancherClient): Promise<ProvisioningCluster[]> {
  const clusters = await ifVisible(client.steve(PROVISIONING_CLUSTERS).list());
  return (clusters ?? []) as unknown as ProvisioningCluster[];
}

/**
 * Fetches in stages, each only while the evidence so far still says ready. Most of a rollout therefore costs two
 * reads a look. Undefined when the cluster does not exist.
 */
export async function observeProvisioned(
  client: RancherClient,
  name: ClusterName,
): Promise<ProvisionedEvidence | undefined> {
  const [cluster, listed] = await Promise.all([readUnlessBusy(client, name), listMachines(client, name)]);
  if (!cluster) return undefined;
  const surface: ProvisionedEvidence = { api: 'v1', cluster, machines: listed };
  if (!cluster.spec?.rkeConfig) return surface;
  const looksDone = assessProvisioned({ api: 'v1', cluster }).state === 'ready';
  if (!looksDone && requestedOperations(cluster).length === 0) return surface;

  const pools = poolsOf(cluster);
  const [controlPlane, deployments] = await Promise.all([
    ifVisible(read<ControlPlane>(client, 'rke.cattle.io', 'RKEControlPlane', name)),
    looksDone ? listDeployments(client, name) : undefined,
  ]);
  // A list shows a user only what that user may see, and a working cluster is never without machines.
  const machines = listed?.length ? listed : undefined;
  const rollout = {
    ...surface,
    controlPlane,
    machines,
    deployments: deployments?.length ? deployments : undefined,
    rotationFailures: await readRotationFailures(client, name, controlPlane),
  };
  if (assessProvisioned(rollout, { operations: [] }).state !== 'ready') return rollout;

  const ownPools = pools.filter(
    ({ machineConfigRef: ref }) => !ref?.apiVersion || ref.apiVersion.startsWith(CONFIG_GROUP),
  );
  const templates = ownPools.map((pool) => readTemplate(client, name, pool, deploymentOf(pool, deployments ?? [])));
  return { ...rollout, templates: await Promise.all(templates) };
}

/** A copy that lags can only prolong a wait while it shows work in progress. Any other verdict needs a fresh read. */
async function readUnlessBusy(client: RancherClient, name: ClusterName): Promise<ProvisioningCluster | undefined> {
  const cluster = await glanceAt(client, name);
  const busy = cluster && ['progressing', 'degraded'].includes(assessProvisioned({ api: 'v1', cluster }).state);
  return busy ? cluster : readProvisioningCluster(client, name);
}

async function readTemplate(
  client: RancherClient,
  { namespace }: ClusterName,
  pool: MachinePool,
  deployment?: MachineDeployment,
): Promise<PoolTemplate> {
  const follow = async <T>(group: string, { kind, name }: { kind?: string; name?: string } = {}) =>
    kind && name ? ifVisible(read<T>(client, group, kind, { namespace, name })) : undefined;
  const [config, template] = await Promise.all([
    follow<PoolTemplate['config']>(CONFIG_GROUP, pool.machineConfigRef),
    follow<PoolTemplate['template']>('rke-machine.cattle.io', deployment?.spec?.template?.spec?.infrastructureRef),
  ]);
  return { pool, config, template };
}
