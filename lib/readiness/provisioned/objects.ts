import type { Conditions } from '../conditions';
import type { Operation } from '../operations';

/** The fields of Kubernetes-style objects that readiness reads. */
export interface KubeObject {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly generation?: number;
    readonly deletionTimestamp?: string;
    readonly finalizers?: readonly string[];
    readonly labels?: Readonly<Record<string, string>> | null;
    readonly annotations?: Readonly<Record<string, string>> | null;
  };
}

type OperationRequests = Partial<Readonly<Record<Operation, { readonly generation?: number } | null>>>;

export interface MachinePool {
  readonly name: string;
  readonly quantity?: number;
  readonly paused?: boolean;
  readonly etcdRole?: boolean;
  readonly controlPlaneRole?: boolean;
  readonly workerRole?: boolean;
  readonly machineConfigRef?: { readonly kind?: string; readonly name?: string; readonly apiVersion?: string };
  readonly dynamicSchemaSpec?: string;
}

export interface ProvisioningSpec {
  readonly kubernetesVersion?: string;
  readonly rkeConfig?: (OperationRequests & { readonly machinePools?: readonly MachinePool[] | null }) | null;
}

export interface ProvisioningCluster extends KubeObject {
  readonly spec?: ProvisioningSpec;
  readonly status?: {
    readonly clusterName?: string;
    readonly observedGeneration?: number;
    readonly conditions?: Conditions;
  };
}

export interface ControlPlane extends KubeObject {
  readonly spec?: OperationRequests & { readonly kubernetesVersion?: string };
  readonly status?: OperationRequests & {
    readonly appliedSpec?: object;
    readonly conditions?: Conditions;
    readonly etcdSnapshotCreatePhase?: string;
    readonly etcdSnapshotRestorePhase?: string;
    readonly rotateEncryptionKeysPhase?: string;
    readonly certificateRotationGeneration?: number;
  };
}

export interface MachineDeployment extends KubeObject {
  readonly spec?: {
    readonly clusterName?: string;
    readonly replicas?: number;
    readonly template?: {
      readonly metadata?: { readonly labels?: Readonly<Record<string, string>> };
      readonly spec?: { readonly infrastructureRef?: { readonly kind?: string; readonly name?: string } };
    };
  };
  readonly status?: {
    readonly observedGeneration?: number;
    readonly replicas?: number;
    readonly readyReplicas?: number;
    /** Up to Rancher 2.13. */
    readonly updatedReplicas?: number;
    /** From Rancher 2.14. */
    readonly upToDateReplicas?: number;
  };
}

export interface Machine extends KubeObject {
  readonly spec?: { readonly clusterName?: string };
  readonly status?: {
    readonly phase?: string;
    readonly conditions?: Conditions;
    readonly failureMessage?: string;
    readonly nodeRef?: { readonly name?: string };
    readonly nodeInfo?: { readonly kubeletVersion?: string };
    readonly addresses?: readonly { readonly type?: string; readonly address?: string }[];
  };
}

/** A pool's machine config beside the template that its machines are made from. Unreadable ones are absent. */
export interface PoolTemplate {
  readonly pool: MachinePool;
  readonly config?: Readonly<Record<string, unknown>>;
  readonly template?: { readonly spec?: { readonly template?: { readonly spec?: Readonly<Record<string, unknown>> } } };
}

/** What Rancher shows of an RKE2 or K3s cluster that it provisions. What the user may not read is absent. */
export interface ProvisionedEvidence {
  readonly api: 'v1';
  readonly cluster: ProvisioningCluster;
  readonly machines?: readonly Machine[];
  readonly controlPlane?: ControlPlane;
  readonly deployments?: readonly MachineDeployment[];
  readonly templates?: readonly PoolTemplate[];
  /** How often a certificate rotation has failed on the machine that it has reached. */
  readonly rotationFailures?: number;
}

export const POOL_LABEL = 'rke.cattle.io/rke-machine-pool-name';

export function poolsOf(cluster: ProvisioningCluster): readonly MachinePool[] {
  return cluster.spec?.rkeConfig?.machinePools ?? [];
}

/** A long deployment name is shortened with a hash, so the label is the reliable link. */
export function deploymentOf(pool: MachinePool, all: readonly MachineDeployment[]): MachineDeployment | undefined {
  return all.find(({ spec }) => spec?.template?.metadata?.labels?.[POOL_LABEL] === pool.name);
}
