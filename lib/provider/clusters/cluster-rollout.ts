import { changedFields } from '../../plugin/meaning';
import { isValues, type JsonObject, type Values } from '../../plugin/values';
import { booleanAt, objectAt, objectsAt, stringAt } from '../../rancher/json';
import { waitForCluster, waitUntilJoinable } from '../../readiness/cluster';
import type { Rollout, Written } from '../core/declaration';
import type { Operation } from '../core/operation';
import type { ClusterFields } from './cluster-fields';
import { readRegistrationToken } from './registration';
import { REQUEST_NAMES } from './request-fields';
import { newRequests } from './requests';
import { rkeConfig } from './rke';

/** Changes that Rancher only records, or hands to something other than the cluster's nodes and agent. */
const NEEDS_NO_ROLLOUT = new Set([
  'name',
  'description',
  'labels',
  'annotations',
  'docker_root_dir',
  'enable_network_policy',
  'fleet_agent_deployment_customization',
  'fleet_workspace_name',
  'timeouts',
  ...REQUEST_NAMES,
  'wait_for',
]);

/** Where the document of a hosted cluster keeps its settings, for the operators and for the older drivers. */
const HOSTED_CONFIG = /^(?!rancherKubernetes)(aks|eks|gke|\w+Engine|\w+Service)Config$/;

export const clusterRollout: Rollout<ClusterFields> = {
  startedBy: (changed, { prior, planned }) =>
    newRequests(prior, planned).some((name) => name !== 'etcd_snapshot_create') ||
    changed.some((name) =>
      name === 'rke_config'
        ? changesMoreThanNodes(prior.rke_config, planned.rke_config as Values)
        : !NEEDS_NO_ROLLOUT.has(name),
    ),
  wait,
};

/** Rancher ignores `nodes`: a node comes when it runs its join command, which may need this apply to end first. */
function changesMoreThanNodes(prior: Values | null, planned: Values | null): boolean {
  return !isValues(planned) || changedFields(rkeConfig.fields, prior ?? {}, planned).some((name) => name !== 'nodes');
}

async function wait(
  { id, document, planned }: Written<ClusterFields>,
  waitFor: 'joinable' | 'ready' | undefined,
  operation: Operation,
): Promise<void> {
  const { name } = planned;
  const goal = waitFor ?? (needsJoining(document) ? 'joinable' : 'ready');
  // Also where readiness is the goal: whoever joins the nodes meanwhile needs the commands.
  const token = await readRegistrationToken(id, operation, planned.cluster_registration_token);
  if (token && !token.node_command && (goal === 'joinable' || !isHosted(document))) {
    await waitUntilJoinable(operation.client, id, { ...operation.waiting, name, tokenName: token.name ?? undefined });
  }
  // Pools are resources of their own, and are applied after the cluster.
  const nodePoolIds = waitFor === 'ready' ? undefined : [];
  if (goal === 'ready') await waitForCluster(operation.client, id, { ...operation.waiting, name, nodePoolIds });
}

function isHosted(document: JsonObject): boolean {
  return Object.keys(document).some((key) => HOSTED_CONFIG.test(key) && objectAt(document, key));
}

export function hasNeverRun(document: JsonObject): boolean {
  return needsJoining(document) || !stringAt(document, 'version', 'gitVersion');
}

/** Whether the cluster gets nowhere until nodes join it, or someone imports it, which both come after this apply. */
function needsJoining(document: JsonObject): boolean {
  if (objectAt(document, 'rancherKubernetesEngineConfig')) {
    return !objectsAt(document, 'conditions').some(({ type, status }) => type === 'Provisioned' && status === 'True');
  }
  if (stringAt(document, 'version', 'gitVersion')) return false;
  // Rancher reaches a hosted cluster by itself, except an existing one on EKS whose endpoint is private.
  return !isHosted(document) || booleanAt(document, 'eksConfig', 'imported') === true;
}
