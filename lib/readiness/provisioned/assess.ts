import { gunzipSync } from 'node:zlib';
import { describeCondition, firstUnmet, isTrue } from '../conditions';
import { explain } from '../diagnosis';
import { awaitNodes, type NodeExpectations } from '../nodes';
import { type OperationExpectations, OPERATIONS } from '../operations';
import { redact } from '../redact';
import { sameSpec } from '../same-spec';
import type { Verdict } from '../verdict';
import { awaitVersion, compareVersions } from '../versions';
import type { ClusterView } from '../view';
import { checkEndlessWait, checkSpecError, machineFailuresOf } from './dead-ends';
import {
  type ControlPlane,
  deploymentOf,
  type MachineDeployment,
  type MachinePool,
  poolsOf,
  type PoolTemplate,
  type ProvisionedEvidence,
  type ProvisioningCluster,
  type ProvisioningSpec,
} from './objects';
import { checkOperations } from './operations';
import { viewProvisioned } from './view';

export interface ProvisionedExpectations extends NodeExpectations, OperationExpectations {
  /**
   * The `metadata.generation` that the write returned.
   *
   * @default - the generation that the cluster has now
   */
  readonly generation?: number;
}

const NOT_STARTED: Verdict = { state: 'submitted', reason: 'Rancher has not started on the change' };
const SPEC_ANNOTATION = 'rke.cattle.io/cluster-spec';
const NOT_DRIVER_FIELDS = ['apiVersion', 'kind', 'metadata', 'status', 'common'];

/**
 * Judges an RKE2 or K3s cluster. Its own conditions stay True after a write and may never flip, so the proof is
 * that the change has reached every object under it. The first check with something to say decides.
 */
export function assessProvisioned(evidence: ProvisionedEvidence, expected: ProvisionedExpectations = {}): Verdict {
  const { cluster, controlPlane, deployments, templates = [] } = evidence;
  const view = viewProvisioned(evidence);
  const verdict = checkAccepted(cluster, expected) ??
    checkOperations(evidence, expected.operations) ??
    checkEndlessWait(view) ??
    checkConditions(cluster, view) ??
    (controlPlane && checkControlPlane(cluster, controlPlane)) ??
    (deployments && checkDeployments(poolsOf(cluster), deployments)) ??
    checkTemplates(templates) ??
    (evidence.machines && (checkMachines(view) ?? awaitNodes(view, expected))) ?? {
      state: 'ready',
      partial: isPartial(evidence),
    };
  return explain({ ...verdict, failures: machineFailuresOf(view) }, view);
}

function checkAccepted(cluster: ProvisioningCluster, expected: ProvisionedExpectations): Verdict | undefined {
  const { metadata, status } = cluster;
  if (metadata.deletionTimestamp) return { state: 'failed', reason: 'the cluster is being deleted' };
  const specError = checkSpecError(cluster);
  if (specError) return specError;
  const observed = (status?.observedGeneration ?? 0) >= Math.max(expected.generation ?? 0, metadata.generation ?? 0);
  const generated = isTrue(status?.conditions, 'Created') && isTrue(status?.conditions, 'RKECluster');
  return observed && generated ? undefined : NOT_STARTED;
}

function checkConditions({ status }: ProvisioningCluster, { state, message }: ClusterView): Verdict | undefined {
  if (state === 'provisioning') return NOT_STARTED;
  if (state === 'active') return isTrue(status?.conditions, 'Ready') ? undefined : NOT_STARTED;
  const troubled = state !== 'updating' || /^failing |error applying plan|failed creating server/.test(message ?? '');
  return { state: troubled ? 'degraded' : 'progressing', reason: message ? `${state}: ${message}` : state };
}

function checkControlPlane({ spec }: ProvisioningCluster, controlPlane: ControlPlane): Verdict | undefined {
  const received = receivedSpec(controlPlane);
  const hasSpec =
    controlPlane.spec?.kubernetesVersion === spec?.kubernetesVersion &&
    (!received || sameSpec(withoutOperations(received), withoutOperations(spec))) &&
    OPERATIONS.every((operation) => sameSpec(controlPlane.spec?.[operation], spec?.rkeConfig?.[operation]));
  if (!hasSpec) return NOT_STARTED;

  const { appliedSpec, conditions } = controlPlane.status ?? {};
  const unmet = firstUnmet(conditions, 'Ready', 'Reconciled');
  if (unmet) return { state: 'progressing', reason: redact(describeCondition(unmet)) };
  if (isTrue(conditions, 'Ready') && (!appliedSpec || sameSpec(appliedSpec, controlPlane.spec))) return undefined;
  return {
    state: 'submitted',
    reason: 'the control plane has not applied the change',
    nextStep:
      "If this lasts, search the Rancher server's log for [planner]: errors such as a missing registry secret show only there.",
  };
}

function receivedSpec({ metadata }: ControlPlane): ProvisioningSpec | undefined {
  const packed = metadata.annotations?.[SPEC_ANNOTATION];
  return packed ? (JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as ProvisioningSpec) : undefined;
}

function withoutOperations(spec?: ProvisioningSpec): object {
  const cleared = Object.fromEntries(OPERATIONS.map((operation) => [operation, undefined]));
  return { ...spec, rkeConfig: { ...spec?.rkeConfig, ...cleared } };
}

function checkDeployments(pools: readonly MachinePool[], all: readonly MachineDeployment[]): Verdict | undefined {
  const verdict = pools.map((pool) => checkDeployment(pool, deploymentOf(pool, all))).find(Boolean);
  const leftover = all.find((deployment) => !pools.some((pool) => deploymentOf(pool, [deployment])));
  return verdict ?? (leftover && { state: 'progressing', reason: `removing pool ${leftover.metadata.name}` });
}

function checkDeployment(pool: MachinePool, deployment?: MachineDeployment): Verdict | undefined {
  const { metadata, spec, status } = deployment ?? {};
  const wanted = pool.quantity ?? spec?.replicas ?? 1;
  if (!metadata || (spec?.replicas ?? 0) !== wanted || status?.observedGeneration !== metadata.generation) {
    return { state: 'submitted', reason: `pool ${pool.name} has not received the change` };
  }
  const { replicas = 0, readyReplicas = 0, updatedReplicas = 0, upToDateReplicas = updatedReplicas } = status ?? {};
  if ([replicas, readyReplicas, upToDateReplicas].every((count) => count === wanted)) return undefined;
  return {
    state: 'progressing',
    reason: `pool ${pool.name} needs ${wanted} and has ${replicas}: ${readyReplicas} ready, ${upToDateReplicas} up to date`,
    nextStep: pool.paused ? `Pool ${pool.name} is paused. Resume it so that its machines can change.` : undefined,
  };
}

/** An edit of a machine config replaces machines without moving the cluster's generation. */
function checkTemplates(templates: readonly PoolTemplate[]): Verdict | undefined {
  const stale = templates.find(({ pool, config, template }) => {
    const copy = template?.spec?.template?.spec;
    if (!config || !copy) return false;
    const fields = driverFieldsOf(pool) ?? Object.keys({ ...config, ...copy });
    return fields.some((field) => !NOT_DRIVER_FIELDS.includes(field) && !sameSpec(config[field], copy[field]));
  });
  return stale && { state: 'submitted', reason: `pool ${stale.pool.name} has not received its new machine config` };
}

/** Rancher copies only the fields that the driver had when the pool was made. */
function driverFieldsOf({ dynamicSchemaSpec }: MachinePool): string[] | undefined {
  const { resourceFields } = JSON.parse(dynamicSchemaSpec || '{}') as { resourceFields?: object };
  return resourceFields && Object.keys(resourceFields);
}

function checkMachines({ pools, machines, version: wanted = '' }: ClusterView): Verdict | undefined {
  const unready = machines.filter(({ ready }) => !ready);
  if (unready.length > 0) {
    const troubled = unready.some(({ state }) => state === 'error' || state === 'unavailable');
    const reason = `${machines.length - unready.length} of ${machines.length} machines are ready`;
    return { state: troubled ? 'degraded' : 'progressing', reason };
  }
  for (const poolId of new Set([...pools.map(({ id }) => id), ...machines.flatMap(({ poolId }) => poolId ?? [])])) {
    const count = machines.filter((machine) => machine.poolId === poolId).length;
    const { quantity = count } = pools.find(({ id }) => id === poolId) ?? { quantity: 0 };
    if (count !== quantity) return { state: 'submitted', reason: `pool ${poolId} needs ${quantity} and has ${count}` };
  }
  const outdated = machines.filter(({ version }) => version && compareVersions(version, wanted) !== 0);
  return awaitVersion(wanted, outdated);
}

function isPartial({ cluster, controlPlane, deployments, machines, templates }: ProvisionedEvidence): boolean {
  const provesSpec = controlPlane?.status?.appliedSpec && controlPlane.metadata.annotations?.[SPEC_ANNOTATION];
  const provesPools = deployments && templates?.every(({ config, template }) => config && template);
  return !provesSpec || !machines || (poolsOf(cluster).length > 0 && !provesPools);
}
