import { randomSuffix } from '../core/names';

import type { Kubernetes } from '../kubernetes/kubernetes';
import { type Condition, idOf, type KubeObject, setConditions } from '../kubernetes/objects';
import { asRancherWrites } from './cluster-schema';
import { holds, type Progress, publishClusters, publishControlPlane, waitingFor } from './cluster-status';
import {
  type ClusterContext,
  type Deployment,
  type Environment,
  isHealthy,
  type Machine,
  type Script,
} from './context';
import { findDriver } from './drivers';
import { generateControlPlane, managementFields, resolvePools, SpecError } from './generate';
import { DURATIONS, type Host } from './host';
import { CLUSTER, type ClusterApiKinds, CONTROL_PLANE } from './kinds';
import { publishDeployment } from './machine-objects';
import { deleteMachine, reconcileMachines } from './machines';
import { Operations, restoreSpec } from './operations';
import { findHardError, planNodes } from './planner';
import { Publisher } from './publisher';
import { type ClusterSpec, type ControlPlaneSpec, distributionOf, type ProvisioningCluster } from './types';

const FINALIZERS = ['provisioning-cluster-remove', 'rke-cluster-remove', 'cloud-config-secret-remover'].map(
  (name) => `wrangler.cattle.io/${name}`,
);
const RETRY_MS = 10_000;

/** Everything that Rancher and Cluster API do for one provisioning cluster. It sleeps while nothing changes. */
export class ClusterController implements ClusterContext {
  readonly host: Host;
  readonly kubernetes: Kubernetes;
  readonly capi: ClusterApiKinds;
  readonly namespace: string;
  readonly name: string;
  readonly clusterId = `c-m-${randomSuffix(8)}`;
  readonly deployments = new Map<string, Deployment>();
  readonly machines = new Map<string, Machine>();
  /** Why the planner last gave up without storing anything. */
  hardError: string | undefined;

  private readonly publisher = new Publisher(this);
  private readonly operations = new Operations(this, () => this.spec);
  private readonly queued = new Set<string>();
  private spec: ClusterSpec = {};
  /** The control plane's spec as the planner last read it. */
  private planned: ControlPlaneSpec | undefined;
  private agent: 'absent' | 'connecting' | 'deployed' = 'absent';
  private stable = false;
  private stage: 'new' | 'running' | 'removing' | 'gone' = 'new';

  constructor(
    private readonly environment: Environment,
    readonly owner: KubeObject,
    readonly script: Script,
  ) {
    ({ host: this.host, kubernetes: this.kubernetes, capi: this.capi } = environment);
    ({ namespace: this.namespace = '', name: this.name } = owner.metadata);
  }

  offers(version: string): boolean {
    return this.environment.offers(version);
  }

  nextAddress(): string {
    return this.environment.nextAddress();
  }

  later(delayMs: number, task?: () => void): void {
    this.host.after(delayMs, () => {
      if (this.stage === 'gone') return;
      task?.();
      this.once('reconcile', 0, () => this.reconcile());
    });
  }

  /** The cluster, or something that it names, was written. Rancher takes a moment to notice. */
  notice(delayMs: number = DURATIONS.generate): void {
    this.once(`generate ${delayMs}`, delayMs, () => this.generate());
  }

  followManagement(): void {
    this.once('follow', 0, () => {
      const conditions = this.host.managementConditions(this.clusterId);
      this.stable ||= conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
      this.edit((cluster) => {
        cluster.status = { ...cluster.status, ready: this.stable || undefined };
        setConditions(cluster, [holds('Reconciling', !this.stable), ...conditions], this.host.now());
      });
    });
  }

  private once(key: string, delayMs: number, task: () => void): void {
    if (this.queued.has(key)) return;
    this.queued.add(key);
    this.host.after(delayMs, () => {
      this.queued.delete(key);
      if (this.stage !== 'gone') task();
    });
  }

  private edit(change: (cluster: ProvisioningCluster) => void): ProvisioningCluster | undefined {
    return this.kubernetes.local.edit<ProvisioningCluster>(CLUSTER, idOf(this), change);
  }

  /** Rancher's own writes to the cluster. Any of them passes the whole spec through its Go types. */
  private complete(cluster: ProvisioningCluster): void {
    const { metadata, spec } = cluster;
    const unpinned = spec.rkeConfig?.machinePools?.filter((pool) => !pool.dynamicSchemaSpec) ?? [];
    for (const pool of unpinned) pool.dynamicSchemaSpec = findDriver(pool.machineConfigRef?.kind)?.schema;
    const restore = spec.rkeConfig?.etcdSnapshotRestore;
    const restores = restore && restore.restoreRKEConfig && this.publisher.changed('restore', restore);
    if (restores) restoreSpec(this, spec);
    if (!restore) this.publisher.changed('restore', null);

    const missing = FINALIZERS.filter((finalizer) => !metadata.finalizers?.includes(finalizer));
    metadata.finalizers = [...(metadata.finalizers ?? []), ...missing];
    if (this.host.minor >= 11) {
      metadata.annotations = {
        ...metadata.annotations,
        'provisioning.cattle.io/management-cluster-display-name': this.name,
      };
    }
    if (missing.length > 0 || restores || unpinned.some((pool) => pool.dynamicSchemaSpec)) {
      cluster.spec = asRancherWrites(spec, this.host.minor);
    }
  }

  private generate(): void {
    const { host, kubernetes, clusterId } = this;
    const stored = kubernetes.local.get(CLUSTER, idOf(this));
    if (stored?.metadata.uid !== this.owner.metadata.uid || stored?.metadata.deletionTimestamp) return this.remove();
    const cluster = this.edit((draft) => this.complete(draft));
    if (!cluster) return;
    const spec = asRancherWrites(cluster.spec, host.minor);

    host.putManagementCluster(clusterId, managementFields(cluster, spec));
    this.stage = 'running';

    const generated = spec.rkeConfig ? this.generateMachinery(spec) : holds('RKECluster');
    kubernetes.local.editStatus(CLUSTER, idOf(this), (draft) => {
      const { metadata } = draft;
      const observed = {
        clusterName: clusterId,
        fleetWorkspaceName: metadata.namespace,
        observedGeneration: metadata.generation,
      };
      draft.status = { ...draft.status, ...observed };
      const own = [holds('Reconciling', !this.stable), holds('Stalled', false), holds('Created'), generated];
      setConditions(draft, own, host.now());
    });
  }

  /** On a mistake nothing is applied, and every other condition keeps its value. */
  private generateMachinery(spec: ClusterSpec): Condition {
    let deployments: Deployment[];
    try {
      deployments = resolvePools(this, spec);
    } catch (error) {
      if (!(error instanceof SpecError)) throw error;
      this.notice(RETRY_MS);
      return { ...holds('RKECluster', false), reason: 'Error', message: error.message };
    }
    this.spec = spec;
    const controlPlaneSpec = generateControlPlane(this, spec);
    // A controller other than the planner acknowledges every generation at once.
    this.kubernetes.local.editStatus(CONTROL_PLANE, idOf(this), (draft) => {
      draft.status = { ...draft.status, observedGeneration: draft.metadata.generation };
    });
    for (const deployment of deployments) publishDeployment(this, deployment);
    this.later(DURATIONS.plan, () => {
      if (this.stage !== 'running') return;
      this.deployments.clear();
      for (const deployment of deployments) this.deployments.set(deployment.name, deployment);
      this.planned = controlPlaneSpec;
    });
    return holds('RKECluster');
  }

  private reconcile(): void {
    if (this.stage === 'removing') return this.remove();
    if (!this.planned) return;
    reconcileMachines(this);
    this.hardError = findHardError(this, this.planned);
    if (this.hardError) this.once('retry', RETRY_MS, () => this.reconcile());
    else this.plan(this.planned);
    this.publisher.publish();
  }

  private plan(spec: ControlPlaneSpec): void {
    const hasServer = [...this.machines.values()].some(
      (each) => isHealthy(each) && each.roles.includes('control-plane'),
    );
    if (hasServer && this.agent === 'absent' && !this.script.disconnected) {
      this.agent = 'connecting';
      this.later(DURATIONS.connect, () => (this.agent = 'deployed'));
    }
    const agentDeployed = this.agent === 'deployed';
    let waiting = (this.stable ? this.operations.reconcile(spec) : undefined) ?? planNodes(this, spec, agentDeployed);
    if (!this.stable && waiting === undefined) {
      this.stable = true;
      // What was requested along with the cluster has been skipped so far.
      waiting = this.operations.reconcile(spec);
    }
    const connected = agentDeployed && hasServer && !this.script.disconnected;
    const progress: Progress = { waiting, stable: this.stable, agentDeployed, connected };

    if (this.publisher.changed('control plane', [progress, this.operations.status, waiting ?? spec])) {
      publishControlPlane(this, progress, spec, this.operations.status);
    }
    if (this.publisher.changed('cluster', progress)) publishClusters(this, progress);
    const running = [...this.machines.values()].find(({ plan, roles }) => plan && roles.includes('control-plane'));
    const gitVersion = running?.plan?.version;
    if (gitVersion && this.publisher.changed('version', gitVersion)) {
      this.host.setManagementVersion(this.clusterId, gitVersion, distributionOf(spec));
    }
    this.publisher.log(waiting ?? 'provisioning done');
  }

  /** The management cluster goes first, then the machines, and the provisioning cluster last. */
  private remove(): void {
    const { host, kubernetes, clusterId } = this;
    const managementGone = host.removeManagementCluster(clusterId);
    this.stage = 'removing';
    this.deployments.clear();
    for (const machine of this.machines.values()) {
      deleteMachine(this, machine, { skipDrain: true });
    }
    this.publisher.publish();

    const isOurs = kubernetes.local.get(CLUSTER, idOf(this))?.metadata.uid === this.owner.metadata.uid;
    const remaining = [...this.machines.values()];
    const blocker = remaining.find(({ server }) => server === 'deleteFailed') ?? remaining[0];
    if (blocker) {
      const message =
        blocker.server === 'deleteFailed'
          ? `error deleting machine [${blocker.name}], machine must be deleted manually`
          : `waiting for machine [${blocker.name}] to delete`;
      if (isOurs) this.edit((cluster) => setConditions(cluster, [waitingFor('Removed', message)], host.now()));
      return;
    }
    if (!managementGone) return this.once('removal', DURATIONS.generate, () => this.remove());
    this.stage = 'gone';
    kubernetes.forget(clusterId);
    if (!isOurs) return;
    this.edit(
      ({ metadata }) => (metadata.finalizers = metadata.finalizers?.filter((each) => !FINALIZERS.includes(each))),
    );
  }
}
