import type { JsonObject } from '../../plugin/values';
import type { RancherClient } from '../../rancher/client';
import { objectsAt, stringAt } from '../../rancher/json';

const CLUSTERS = { group: 'provisioning.cattle.io', version: 'v1', plural: 'clusters' };

export interface Users {
  readonly cluster: string;
  readonly pools: readonly string[];
}

/** The pools that make machines from a config. Only one cluster can have any, and Rancher makes that one its owner. */
export async function usersOf(config: JsonObject, client: RancherClient): Promise<Users | undefined> {
  const owner = objectsAt(config, 'metadata', 'ownerReferences').find(({ kind }) => kind === 'Cluster');
  const name = stringAt(owner, 'name');
  if (!name) return undefined;
  const cluster = await client.kube(CLUSTERS, { namespace: stringAt(config, 'metadata', 'namespace') }).get(name);
  if (stringAt(cluster, 'metadata', 'deletionTimestamp')) return undefined;
  const pools = objectsAt(cluster, 'spec', 'rkeConfig', 'machinePools')
    .filter((pool) => stringAt(pool, 'machineConfigRef', 'kind') === config.kind)
    .filter((pool) => stringAt(pool, 'machineConfigRef', 'name') === stringAt(config, 'metadata', 'name'))
    .map((pool) => stringAt(pool, 'name') ?? '');
  return pools.length > 0 ? { cluster: name, pools } : undefined;
}

/** Such as `pools "a", "b" of cluster "prod"`. */
export function describeUsers({ cluster, pools }: Users): string {
  return `${pools.length > 1 ? 'pools' : 'pool'} ${pools.map((pool) => `"${pool}"`).join(', ')} of cluster "${cluster}"`;
}
