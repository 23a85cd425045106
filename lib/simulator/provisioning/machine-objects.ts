import { timestamp } from '../core/clock';
import { apiVersionOf, type Kind } from '../kubernetes/kinds';
import {
  type Condition,
  type Fields,
  idOf,
  type KubeObject,
  type Labels,
  ownedBy,
  setConditions,
} from '../kubernetes/objects';
import { type ClusterContext, type Deployment, isHealthy, isLeaving, type Machine } from './context';
import { parseDuration } from './go-values';
import { CLUSTER_NAME_LABEL } from './kinds';

const DEPLOYMENT_LABEL = 'cluster.x-k8s.io/deployment-name';
const POOL_LABEL = 'rke.cattle.io/rke-machine-pool-name';

export function machineLabels({ name }: ClusterContext, machine: Machine): Labels {
  const labels: Labels = { [CLUSTER_NAME_LABEL]: name, 'rke.cattle.io/cluster-name': name, 'cattle.io/os': machine.os };
  for (const role of machine.roles) labels[`rke.cattle.io/${role}-role`] = 'true';
  if (!machine.deployment) return labels;
  return { ...labels, [DEPLOYMENT_LABEL]: machine.deployment, [POOL_LABEL]: machine.poolName ?? '' };
}

/** What the driver is doing with a machine's server, unless that is simply up. */
export function describeServer(
  { namespace }: ClusterContext,
  { name, template, server, failure }: Machine,
): string | undefined {
  const subject = `server [${namespace}/${name}] of kind (${template?.driver.machine.kind}) for machine ${name} in infrastructure provider`;
  if (!template || server === 'up' || server === 'draining') return undefined;
  if (server === 'createFailed') return `failed creating ${subject}: CreateError: ${failure}`;
  if (server === 'deleteFailed') return `failed deleting ${subject}: DeleteError: ${failure}`;
  return `${server} ${subject}`;
}

export function planFailure({ planFailed, os }: Machine): string | undefined {
  const logs = os === 'windows' ? 'rancher-wins' : 'rancher-system-agent.service';
  return planFailed ? `error applying plan -- check ${logs} logs on node for more information` : undefined;
}

function condition(
  type: string,
  problem: string | undefined,
  reason: string,
  status: Condition['status'] = 'False',
): Condition {
  return problem === undefined ? { type, status: 'True' } : { type, status, reason, message: problem };
}

function reference({ capi, namespace }: ClusterContext, kind: Kind | undefined, name: string): Fields {
  const group = capi.v1beta2
    ? { apiGroup: kind?.group ?? 'rke.cattle.io' }
    : { apiVersion: kind ? apiVersionOf(kind) : 'rke.cattle.io/v1', namespace };
  return { ...group, kind: kind?.kind ?? 'CustomMachine', name };
}

function machineConditions(context: ClusterContext, machine: Machine): Condition[] {
  const { v1beta2 } = context.capi;
  const server = describeServer(context, machine);
  const lost = machine.lostAt === undefined ? undefined : 'Kubelet stopped posting node status.';
  const node = machine.plan ? lost : 'Waiting for a node to register';
  const step =
    machine.applying?.step ?? (machine.plan ? undefined : 'waiting for agent to check in and apply initial plan');
  const nodeCondition = (type: string): Condition =>
    lost ? condition(type, lost, 'NodeConditionsFailed', 'Unknown') : condition(type, node, 'NodeProvisioning');
  const conditions = [
    condition('Ready', v1beta2 ? (server ?? node) : server, 'NotReady'),
    condition(v1beta2 ? 'BootstrapConfigReady' : 'BootstrapReady', undefined, ''),
    condition('InfrastructureReady', server, 'NotReady'),
    nodeCondition('NodeHealthy'),
    condition('Reconciled', step ?? planFailure(machine), 'Waiting', 'Unknown'),
  ];
  if (machine.plan) conditions.push(condition('PlanApplied', planFailure(machine), 'Error'));
  if (!v1beta2) return conditions;
  const isCurrent = machine.template?.name === context.deployments.get(machine.deployment ?? '')?.template.name;
  return [
    ...conditions,
    nodeCondition('NodeReady'),
    condition('Available', server ?? node, 'NotReady'),
    condition('UpToDate', isCurrent ? undefined : 'the machine template has changed', 'NotUpToDate'),
    {
      type: 'Deleting',
      status: isLeaving(machine) ? 'True' : 'False',
      message: machine.server === 'draining' ? 'Draining Node' : undefined,
    },
  ];
}

function phaseOf(machine: Machine, v1beta2: boolean): string {
  if (isLeaving(machine)) return 'Deleting';
  if (machine.server === 'createFailed' && !v1beta2) return 'Failed';
  return machine.plan ? 'Running' : 'Provisioning';
}

function failureFields({ server, failure }: Machine): Fields {
  const failureReason = { createFailed: 'CreateError', deleteFailed: 'DeleteError' }[server as string];
  return failureReason ? { failureReason, failureMessage: failure } : {};
}

export function publishMachine(context: ClusterContext, machine: Machine): void {
  const { kubernetes, capi, host, namespace } = context;
  const { name, template, plan, hostname, address, os } = machine;
  const stored = kubernetes.local.get(capi.machine, idOf({ namespace, name }));
  const leavingSince = isLeaving(machine) ? (stored?.metadata.deletionTimestamp ?? timestamp(host.now())) : undefined;
  const metadata = { namespace, name, labels: machineLabels(context, machine), deletionTimestamp: leavingSince };
  const annotations: Labels = machine.drains ? {} : { 'machine.cluster.x-k8s.io/exclude-node-draining': 'true' };
  const addresses = [
    { type: 'InternalIP', address },
    { type: 'Hostname', address: hostname },
  ];
  const object: KubeObject = {
    metadata: { ...metadata, annotations, finalizers: ['machine.cluster.x-k8s.io'] },
    spec: {
      clusterName: context.name,
      infrastructureRef: reference(context, template?.driver.machine, name),
      providerID: plan && `rke2://${hostname}`,
    },
    status: {
      phase: phaseOf(machine, capi.v1beta2),
      conditions: [...(stored?.status?.conditions ?? [])],
      ...(plan && {
        addresses,
        nodeRef: capi.v1beta2 ? { name: hostname } : { apiVersion: 'v1', kind: 'Node', name: hostname },
        nodeInfo: { kubeletVersion: plan.version, operatingSystem: os },
      }),
      ...(!capi.v1beta2 && failureFields(machine)),
    },
  };
  setConditions(object, machineConditions(context, machine), host.now(), 'lastTransitionTime');
  kubernetes.local.apply(capi.machine, object);
}

export function publishDriverMachine(context: ClusterContext, machine: Machine): void {
  const { kubernetes, capi, namespace } = context;
  const { name, template } = machine;
  const owner = kubernetes.local.get(capi.machine, idOf({ namespace, name }));
  if (!template || !owner) return;
  const { labels, deletionTimestamp } = owner.metadata;
  const metadata = { namespace, name, labels, deletionTimestamp };

  const server = describeServer(context, machine);
  const job = condition(isLeaving(machine) ? 'DeleteJob' : 'CreateJob', server, 'Job');
  kubernetes.local.apply(template.driver.machine, {
    metadata: {
      ...metadata,
      ownerReferences: ownedBy(owner),
      finalizers: ['wrangler.cattle.io/machine-provision-remove'],
    },
    spec: { ...template.values, common: { cloudCredentialSecretName: machine.credential } },
    status: {
      jobName: `${name}-machine-provision`,
      ready: server === undefined,
      conditions: [job, { ...job, type: 'Ready' }],
      ...failureFields(machine),
    },
  });
}

export function deploymentStatus(
  { capi }: ClusterContext,
  machines: Machine[],
  { pool, template }: Deployment,
): Fields {
  const wanted = pool.quantity ?? 1;
  const replicas = machines.length;
  const ready = machines.filter(isHealthy).length;
  const current = machines.filter((machine) => machine.template?.name === template.name).length;
  const phase = replicas > wanted ? 'ScalingDown' : ready < wanted ? 'ScalingUp' : 'Running';
  const counts = { phase, replicas, readyReplicas: ready, availableReplicas: ready };
  const flags = capi.v1beta2
    ? {
        Available: ready >= wanted,
        RollingOut: current < replicas,
        ScalingUp: replicas < wanted,
        ScalingDown: replicas > wanted,
      }
    : { Ready: ready >= wanted, Available: ready >= wanted };
  const conditions = Object.entries(flags).map(([type, holds]) => ({ type, status: holds ? 'True' : 'False' }));
  if (capi.v1beta2) return { ...counts, upToDateReplicas: current, conditions };
  return { ...counts, updatedReplicas: current, unavailableReplicas: Math.max(wanted - ready, 0), conditions };
}

/** Writes a pool's machine template, MachineDeployment and health check. */
export function publishDeployment(context: ClusterContext, { name, pool, template, credential }: Deployment): void {
  const { kubernetes, capi, namespace, name: clusterName } = context;
  const labels = { [CLUSTER_NAME_LABEL]: clusterName };
  const metadata = { namespace, name, labels, ownerReferences: ownedBy(context.owner) };
  const selector = { matchLabels: { ...labels, [DEPLOYMENT_LABEL]: name } };
  kubernetes.local.apply(template.driver.template, {
    metadata: { ...metadata, name: template.name },
    spec: {
      clusterName,
      template: { spec: { ...template.values, common: { cloudCredentialSecretName: credential } } },
    },
  });
  kubernetes.local.put(capi.deployment, {
    metadata: {
      ...metadata,
      labels: { ...pool.machineDeploymentLabels, ...labels },
      annotations: pool.machineDeploymentAnnotations,
      finalizers: ['cluster.x-k8s.io/machinedeployment'],
    },
    spec: {
      clusterName,
      replicas: pool.quantity ?? 1,
      paused: pool.paused,
      selector,
      template: {
        metadata: { labels: { ...selector.matchLabels, [POOL_LABEL]: pool.name } },
        spec: { clusterName, infrastructureRef: reference(context, template.driver.template, template.name) },
      },
    },
    status: kubernetes.local.get(capi.deployment, idOf(metadata))?.status,
  });
  if (!parseDuration(pool.unhealthyNodeTimeout)) return kubernetes.local.erase(capi.healthCheck, idOf(metadata));
  kubernetes.local.apply(capi.healthCheck, { metadata, spec: { clusterName, selector } });
}

const V1BETA1_CONDITIONS = ['Ready', 'Available', 'InfrastructureReady', 'NodeHealthy'];

/** A v1beta2 object as Cluster API serves it under v1beta1. The newer conditions, Rancher's too, move aside. */
export function toV1beta1(object: KubeObject): KubeObject {
  const { upToDateReplicas, conditions, ...status } = object.status ?? {};
  const spec = JSON.parse(JSON.stringify(object.spec ?? {}), (_key, value: Fields | null) => {
    if (typeof value?.apiGroup !== 'string') return value;
    const { apiGroup, ...rest } = value;
    return { ...rest, apiVersion: `${apiGroup}/v1`, namespace: object.metadata.namespace };
  }) as Fields;
  const kept = conditions?.filter(({ type }) => V1BETA1_CONDITIONS.includes(type));
  const v1beta2 = { conditions, upToDateReplicas };
  return { ...object, spec, status: { ...status, updatedReplicas: upToDateReplicas, conditions: kept, v1beta2 } };
}
