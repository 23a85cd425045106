import { type Condition, type Fields, idOf, setConditions } from '../kubernetes/objects';
import type { ClusterContext } from './context';
import { CLUSTER, CONTROL_PLANE } from './kinds';
import type { ControlPlaneSpec } from './types';

/** Where a cluster stands after a pass of the planner. */
export interface Progress {
  /** What the planner waits for; absent after a pass that found nothing to do. */
  readonly waiting: string | undefined;
  /** The control plane has been complete at least once. */
  readonly stable: boolean;
  readonly agentDeployed: boolean;
  readonly connected: boolean;
}

export function holds(type: string, value = true): Condition {
  return { type, status: value ? 'True' : 'False' };
}

export function waitingFor(type: string, message: string | undefined): Condition {
  return message === undefined ? holds(type) : { type, status: 'Unknown', reason: 'Waiting', message };
}

export function publishControlPlane(
  context: ClusterContext,
  progress: Progress,
  spec: ControlPlaneSpec,
  operations: Fields,
): void {
  const { kubernetes, host } = context;
  const { waiting, stable, agentDeployed, connected } = progress;
  kubernetes.local.editStatus(CONTROL_PLANE, idOf(context), (controlPlane) => {
    const { appliedSpec, conditions } = controlPlane.status ?? {};
    controlPlane.status = {
      ...operations,
      conditions,
      observedGeneration: controlPlane.metadata.generation,
      appliedSpec: waiting === undefined ? spec : appliedSpec,
      initialized: agentDeployed || undefined,
      agentConnected: connected || undefined,
      ready: (host.minor < 14 && agentDeployed) || undefined,
    };
    const copies = ['Ready', 'Provisioned'].map((type) => waitingFor(type, waiting));
    const reconciled = waitingFor('Reconciled', waiting && 'RKEControlPlane has not been fully reconciled yet');
    setConditions(controlPlane, [...copies, reconciled, ...(stable ? [holds('Stable')] : [])], host.now());
  });
}

/** Writes the conditions of both cluster objects. After the first success, `Ready` follows the agent alone. */
export function publishClusters(context: ClusterContext, progress: Progress): void {
  const { kubernetes, host, clusterId, name } = context;
  const { waiting, stable, agentDeployed, connected } = progress;
  const offline: Condition = {
    ...holds('Ready', false),
    reason: 'Disconnected',
    message: 'Cluster agent is not connected',
  };
  const ready = stable ? (connected ? holds('Ready') : offline) : waitingFor('Ready', waiting);
  const shared = [
    holds('Connected', connected),
    waitingFor('Updated', waiting),
    waitingFor('Provisioned', waiting),
    ready,
    ...(agentDeployed ? [holds('AgentDeployed')] : []),
    ...(stable ? [holds('Waiting')] : []),
  ];
  host.setManagementConditions(clusterId, shared);
  kubernetes.local.editStatus(CLUSTER, idOf(context), (cluster) => {
    const latched = { ready: stable || undefined, agentDeployed: agentDeployed || undefined };
    cluster.status = { ...cluster.status, ...latched, clientSecretName: stable ? `${name}-kubeconfig` : undefined };
    setConditions(cluster, [holds('Reconciling', !stable), ...shared], host.now());
  });
}
