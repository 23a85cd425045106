import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { timestamp } from '../core/clock';
import { valueAt } from '../core/json';
import { SECRET } from '../kubernetes/kinds';
import { type Fields, idOf, ownedBy } from '../kubernetes/objects';
import type { ClusterContext, OperationName } from './context';
import { compressSpec } from './generate';
import { DURATIONS } from './host';
import { ETCD_SNAPSHOT } from './kinds';
import type { ClusterSpec, ControlPlaneSpec } from './types';

/** The phases of each operation, the last being success, and what the cluster says meanwhile. */
const OPERATIONS: Record<OperationName, { phases: string[]; message: string }> = {
  etcdSnapshotCreate: { phases: ['Started', 'RestartCluster', 'Finished'], message: 'refreshing etcd create state' },
  etcdSnapshotRestore: {
    phases:
      'Started Shutdown Restore PostRestorePodCleanup InitialRestartCluster PostRestoreNodeCleanup RestartCluster Finished'.split(
        ' ',
      ),
    message: 'refreshing etcd restore state',
  },
  rotateCertificates: { phases: ['Started', 'Rotating', 'Finished'], message: 'certificate rotation' },
  rotateEncryptionKeys: {
    phases: 'Prepare PostPrepareRestart Rotate PostRotateRestart Reencrypt PostReencryptRestart Done'.split(' '),
    message: 'refreshing encryption key rotation state',
  },
};

const RESTORED_FIELDS = [
  ...['machineGlobalConfig', 'machineSelectorConfig', 'chartValues', 'registries'],
  ...['upgradeStrategy', 'additionalManifest', 'networking'],
];

/** The day-2 operations of one control plane. Each runs once for every distinct request. */
export class Operations {
  /** The control plane's status fields that report them. */
  readonly status: Fields = {};
  private running: OperationName | undefined;
  private rotationFailures = 0;

  constructor(
    private readonly context: ClusterContext,
    private readonly clusterSpec: () => ClusterSpec,
  ) {}

  /** Starts what the spec asks for. Returns the cluster's message while an operation runs. */
  reconcile(spec: ControlPlaneSpec): string | undefined {
    for (const name of Object.keys(OPERATIONS) as OperationName[]) {
      const request = spec[name];
      if (this.running) break;
      if (name === 'rotateCertificates') {
        if (request && (request.generation ?? 0) !== (this.status.certificateRotationGeneration ?? 0))
          this.run(name, request, 0);
      } else if (!request || (name === 'etcdSnapshotRestore' && !spec[name]?.name)) {
        // Forgetting the last request is why putting the same one back runs it again.
        delete this.status[name];
        delete this.status[`${name}Phase`];
      } else if (!isDeepStrictEqual(request, this.status[name])) {
        this.run(name, request, 0);
      }
    }
    const subject = this.running === 'rotateCertificates' ? `waiting for [${this.firstServer}] ` : '';
    return this.running && subject + OPERATIONS[this.running].message;
  }

  /** Rancher rotates the certificates of one machine after the other. Here the first stands for all. */
  private get firstServer(): string {
    return [...this.context.machines.values()].find(({ roles }) => roles.includes('etcd'))?.name ?? '';
  }

  /** The agent counts its attempts in the machine's plan secret. No condition shows them. */
  private reportRotation(generation: number | undefined, failed: boolean): void {
    const { kubernetes, namespace, name: clusterName, owner } = this.context;
    this.rotationFailures = failed ? this.rotationFailures + 1 : 0;
    const plan = JSON.stringify({ instructions: [{ name: `certificate-rotation/rotate ${generation}` }] });
    const entries = {
      plan,
      'failure-count': String(this.rotationFailures),
      'failed-checksum': failed ? createHash('sha256').update(plan).digest('hex') : '',
    };
    const labels = { 'rke.cattle.io/cluster-name': clusterName, 'rke.cattle.io/machine-name': this.firstServer };
    kubernetes.local.put(SECRET, {
      metadata: { namespace, name: `${this.firstServer}-machine-plan`, labels, ownerReferences: ownedBy(owner) },
      type: 'rke.cattle.io/machine-plan',
      data: Object.fromEntries(
        Object.entries(entries).map(([key, text]) => [key, Buffer.from(text).toString('base64')]),
      ),
    });
  }

  private run(name: OperationName, request: { generation?: number; name?: string }, index: number): void {
    const { context } = this;
    const { phases } = OPERATIONS[name];
    const fails = index === 1 && (context.script.failingOperations.has(name) || this.isSnapshotMissing(request.name));
    // A certificate rotation has no phase in which to fail: the machine's agent tries again for ever.
    const stuck = fails && name === 'rotateCertificates';
    const ends = !stuck && (fails || index === phases.length - 1);
    if (name !== 'rotateCertificates') {
      Object.assign(this.status, { [name]: request, [`${name}Phase`]: fails ? 'Failed' : phases[index] });
    } else if (ends) {
      this.status.certificateRotationGeneration = request.generation;
    }
    if (name === 'rotateCertificates') this.reportRotation(request.generation, stuck);
    if (name === 'etcdSnapshotCreate' && index === 1) this.takeSnapshots(fails);
    this.running = ends ? undefined : name;
    if (!ends) context.later(DURATIONS.operationPhase, () => this.run(name, request, stuck ? index : index + 1));
  }

  private isSnapshotMissing(name: string | undefined): boolean {
    const { kubernetes, namespace } = this.context;
    return name !== undefined && !kubernetes.local.get(ETCD_SNAPSHOT, idOf({ namespace, name }));
  }

  private takeSnapshots(failed: boolean): void {
    const { kubernetes, host, namespace, name: clusterName, machines, owner } = this.context;
    const spec = this.clusterSpec();
    const s3 = spec.rkeConfig?.etcd?.s3;
    const metadata = Buffer.from(JSON.stringify({ 'provisioning-cluster-spec': compressSpec(spec) })).toString(
      'base64',
    );
    for (const { hostname, roles, plan } of machines.values()) {
      if (!plan || !roles.includes('etcd')) continue;
      const file = `on-demand-${hostname}-${Math.floor(host.now() / 1000)}`;
      for (const storage of s3 ? ['local', 's3'] : ['local']) {
        const labels = { 'rke.cattle.io/cluster-name': clusterName };
        kubernetes.local.put(ETCD_SNAPSHOT, {
          metadata: { namespace, name: `${clusterName}-${file}-${storage}`, labels, ownerReferences: ownedBy(owner) },
          spec: { clusterName },
          snapshotFile: {
            ...{ name: file, createdAt: timestamp(host.now()), metadata },
            ...(storage === 's3' ? { nodeName: 's3', s3 } : { nodeName: hostname }),
            ...(failed ? { status: 'failed' } : { status: 'successful', size: 12_582_944 }),
          },
          status: { missing: false },
        });
      }
    }
  }
}

/** Puts back into a spec what its restore request asks for from the snapshot. */
export function restoreSpec({ kubernetes, namespace }: ClusterContext, spec: ClusterSpec): void {
  const { name = '', restoreRKEConfig: mode } = spec.rkeConfig?.etcdSnapshotRestore ?? {};
  const metadata = valueAt(kubernetes.local.get(ETCD_SNAPSHOT, idOf({ namespace, name })), 'snapshotFile.metadata');
  if (typeof metadata !== 'string' || !spec.rkeConfig || (mode !== 'all' && mode !== 'kubernetesVersion')) return;
  const entries = JSON.parse(Buffer.from(metadata, 'base64').toString()) as Record<string, string>;
  const compressed = Buffer.from(entries['provisioning-cluster-spec'] ?? '', 'base64');
  const saved = JSON.parse(gunzipSync(compressed).toString()) as ClusterSpec;
  spec.kubernetesVersion = saved.kubernetesVersion;
  if (mode !== 'all') return;
  for (const field of RESTORED_FIELDS) spec.rkeConfig[field] = saved.rkeConfig?.[field];
  spec.defaultPodSecurityAdmissionConfigurationTemplateName =
    saved.defaultPodSecurityAdmissionConfigurationTemplateName;
}
