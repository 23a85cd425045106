import { describeCondition, firstUnmet, isTrue } from '../conditions';
import { explain } from '../diagnosis';
import { machineFailure } from '../failures';
import { awaitNodes, type NodeExpectations } from '../nodes';
import type { OperationExpectations } from '../operations';
import { redact } from '../redact';
import { sameSpec } from '../same-spec';
import type { MachineFailure, Verdict } from '../verdict';
import { awaitVersion, compareVersions } from '../versions';
import { type ClusterView, holdoutOf, type MachineView, type PoolView } from '../view';
import {
  engineConfigOf,
  HOSTED_CONFIGS,
  type ManagedCluster,
  type ManagedEvidence,
  type ManagedNode,
  type RkeConfig,
} from './objects';
import { checkFailedOperation, NOT_APPLIED, pendingOperations } from './operations';
import { viewManaged, viewNode } from './view';

export interface ManagedExpectations extends NodeExpectations, OperationExpectations {
  /**
   * The RKE1 node pools that must have all their nodes.
   *
   * @default - every pool of the cluster
   */
  readonly nodePoolIds?: readonly string[];
}

const WORKING_STATES = new Set(
  'pending initializing provisioning configuring activating waiting updating upgrading'.split(' '),
);
const JOINING_STATES = new Set(['initializing', 'provisioning', 'registering']);

/** Errors that no retry cures until the configuration or the host changes. */
const PERMANENT = [
  /Cloud provider aws is invalid for/,
  /Enabling cri-dockerd for cluster version \S+ is not supported/,
  /(Network plugin|Authentication strategy) \S+ is not supported/,
  /was not a valid (DNS Policy|network mode)/,
  /port is invalid/,
  /cannot be nil for non-import cluster/,
  /Unsupported Docker version found/,
  /failed to find system images for version/,
  /driver change from \S+ to \S+ not allowed/,
  /encryption key rotation failed, please restore your cluster/,
];
/** The error of the previous spec stays on show until Rancher starts on the new one. */
const STALE_ERROR_GRACE_MS = 10_000;

/** Judges an RKE1, imported or hosted cluster. The first check with something to say decides. */
export function assessManaged(evidence: ManagedEvidence, expected: ManagedExpectations = {}): Verdict {
  const { cluster, nodes = [] } = evidence;
  const view = viewManaged(evidence);
  const counts = (poolId?: string | null): boolean => expected.nodePoolIds?.includes(poolId ?? '') ?? true;
  const verdict = checkFailedOperation(cluster, expected.operations) ??
    checkFailure(cluster, view) ??
    checkState(cluster, view) ??
    checkApplied(cluster) ??
    checkPools(evidence, view, expected) ??
    checkCustomNodes(view) ??
    (evidence.nodes && awaitNodes(view, expected)) ??
    checkVersion(cluster, view) ?? { state: 'ready', partial: isPartial(evidence, view) };
  const failures = nodes.filter((node) => counts(node.nodePoolId)).flatMap(failureOf);
  return explain({ ...verdict, failures }, view);
}

function checkFailure(cluster: ManagedCluster, view: ClusterView): Verdict | undefined {
  if (view.state === 'removing') return { state: 'failed', reason: 'the cluster is being deleted' };
  const failedConfig = cluster.failedSpec?.rancherKubernetesEngineConfig;
  const aboutThisSpec = !failedConfig || sameSpec(failedConfig, cluster.rancherKubernetesEngineConfig, NOT_APPLIED);
  const hopeless = cluster.conditions?.find(
    ({ type, status, message = '' }) =>
      (type === 'Provisioned' || type === 'Updated') &&
      status === 'False' &&
      (aboutThisSpec || (view.version !== undefined && message.includes(view.version))) &&
      PERMANENT.some((pattern) => pattern.test(message)),
  );
  if (!hopeless) return undefined;
  return {
    state: 'failed',
    reason: redact(describeCondition(hopeless)),
    graceMs: STALE_ERROR_GRACE_MS,
    nextStep: 'No retry cures this. Change the setting or host that the message names, then try again.',
  };
}

function checkState(cluster: ManagedCluster, { state, message }: ClusterView): Verdict | undefined {
  if (state !== 'active') {
    // An API server that restarts during a healthy upgrade shows as `unavailable` or `error`.
    const working = WORKING_STATES.has(state) && cluster.transitioning !== 'error';
    return { state: working ? 'progressing' : 'degraded', reason: message ? `${state}: ${message}` : state };
  }
  const unmet = firstUnmet(cluster.conditions, 'Provisioned', 'Updated', 'Upgraded', 'Ready', 'Connected');
  if (unmet) return { state: 'progressing', reason: redact(describeCondition(unmet)) };
  if (!isTrue(cluster.conditions, 'Ready')) return { state: 'submitted', reason: 'no health check has passed yet' };
  return undefined;
}

/** Just after a write, `active` still describes the previous spec. */
function checkApplied(cluster: ManagedCluster): Verdict | undefined {
  const { rancherKubernetesEngineConfig: rke, appliedSpec } = cluster;
  const engine = engineConfigOf(cluster) ?? {};
  const applied =
    // A driver's settings are shown with defaults and without secrets, so only what both copies have can be compared.
    Object.entries(appliedSpec?.genericEngineConfig ?? {}).every(
      ([key, value]) => !(key in engine) || sameSpec(value, engine[key]),
    ) &&
    (!rke ||
      (sameSpec(rke, appliedSpec?.rancherKubernetesEngineConfig, NOT_APPLIED) &&
        pendingOperations(rke).length === 0)) &&
    HOSTED_CONFIGS.every((key) => !cluster[key] || !appliedSpec?.[key] || sameSpec(cluster[key], appliedSpec[key]));
  if (!applied) return { state: 'submitted', reason: 'Rancher has not started on the change' };

  // The applied list also holds Rancher's defaults. The local cluster has no agent.
  const agentHasVariables = (cluster.agentEnvVars ?? []).every((wanted) =>
    cluster.appliedAgentEnvVars?.some((actual) => sameSpec(wanted, actual)),
  );
  if (agentHasVariables || cluster.internal) return undefined;
  return { state: 'submitted', reason: 'the cluster agent does not have its new variables yet' };
}

function checkPools(evidence: ManagedEvidence, view: ClusterView, expected: ManagedExpectations): Verdict | undefined {
  if (!evidence.pools || !evidence.nodes) return undefined;
  const appliedNodes = evidence.cluster.appliedSpec?.rancherKubernetesEngineConfig?.nodes;
  for (const id of expected.nodePoolIds ?? view.pools.map((pool) => pool.id)) {
    const pool = view.pools.find((candidate) => candidate.id === id);
    if (!pool) {
      return { state: 'failed', reason: `the cluster has no node pool ${id}`, graceMs: STALE_ERROR_GRACE_MS };
    }
    const verdict = checkPool(pool, view.machines, appliedNodes);
    if (verdict) return verdict;
  }
  return undefined;
}

/** A pool's own state says nothing about its machines. */
function checkPool(pool: PoolView, all: readonly MachineView[], applied: RkeConfig['nodes']): Verdict | undefined {
  const machines = all.filter(({ poolId }) => poolId === pool.id);
  const ready = machines.filter((machine) => machine.ready).length;
  if (ready !== pool.quantity || machines.length !== ready) {
    const surplus = ready === pool.quantity ? `, and ${machines.length - ready} more to remove` : '';
    return { state: 'progressing', reason: `pool ${pool.name} has ${ready} of ${pool.quantity} nodes ready${surplus}` };
  }
  const appliedRoles = (id: string): number | undefined => applied?.find(({ nodeId }) => nodeId === id)?.role?.length;
  const behind = machines.filter(
    ({ id, roles }) => roles.join() !== pool.roles.join() || (applied?.length && appliedRoles(id) !== roles.length),
  );
  if (behind.length === 0) return undefined;
  const reason = `the nodes of pool ${pool.name} have not all taken up their roles`;
  return { state: 'submitted', reason, holdouts: behind.map(holdoutOf) };
}

/** Nobody can know how many custom nodes will come, but those that have begun to join should finish. */
function checkCustomNodes({ kind, machines }: ClusterView): Verdict | undefined {
  const joining = machines.filter(({ poolId, state }) => !poolId && JOINING_STATES.has(state));
  if (kind !== 'rke1' || joining.length === 0) return undefined;
  return { state: 'progressing', reason: `still joining: ${joining.map(({ name }) => name).join(', ')}` };
}

/** Worker-only nodes are upgraded after the spec counts as applied, with a brief `active` in between. */
function checkVersion(cluster: ManagedCluster, { kind, version: wanted, machines }: ClusterView): Verdict | undefined {
  const upgradedByRancher =
    (cluster.rke2Config ?? cluster.k3sConfig) &&
    cluster.annotations?.['rancher.io/imported-cluster-version-management'] !== 'false';
  if (!wanted || !(kind === 'rke1' || upgradedByRancher)) return undefined;
  // Someone else may upgrade an imported cluster further, and Rancher never takes that back.
  const isOutdated = (version?: string): boolean => {
    const order = version ? compareVersions(version, wanted) : 0;
    return kind === 'rke1' ? order !== 0 : order < 0;
  };
  const outdated = machines.filter(({ version }) => isOutdated(version));
  if (outdated.length > 0 || !isOutdated(cluster.version?.gitVersion)) return awaitVersion(wanted, outdated);
  return { state: 'submitted', reason: `the API server does not run ${wanted} yet` };
}

function isPartial({ cluster, pools, nodes, workerUpgradeDue }: ManagedEvidence, view: ClusterView): boolean {
  if (view.kind === 'hosted') return !HOSTED_CONFIGS.some((key) => cluster.appliedSpec?.[key]);
  if (view.kind !== 'rke1') return !nodes;
  const hasWorkerOnlyNodes = view.machines.some(({ roles }) => roles.join() === 'worker');
  return !pools || !nodes?.length || (workerUpgradeDue === true && hasWorkerOnlyNodes);
}

/** Whether the part of the spec that worker-only nodes run is still waiting to be applied. */
export function hasPendingWorkerChange({ rancherKubernetesEngineConfig, appliedSpec }: ManagedCluster): boolean {
  const applied = appliedSpec?.rancherKubernetesEngineConfig;
  if (!rancherKubernetesEngineConfig || !applied) return false;
  const forWorkers = ({ services }: RkeConfig): unknown => [services?.kubelet, services?.kubeproxy];
  return !sameSpec(forWorkers(rancherKubernetesEngineConfig), forWorkers(applied));
}

function failureOf(node: ManagedNode): MachineFailure[] {
  const failed = node.conditions?.find(
    ({ type, status }) => status === 'False' && ['Initialized', 'Provisioned', 'ConfigSaved'].includes(type),
  );
  return failed && node.nodePoolId ? [machineFailure(viewNode(node), redact(describeCondition(failed)))] : [];
}
