export { AirGap, type AirGapOption, type AirGapProps } from './constructs/air-gap';
export { Cluster } from './constructs/clusters/cluster';
export type { ClusterProps, KubernetesAccess, WaitForMachineOptions } from './constructs/clusters/props';
export type {
  ChartValues,
  GitRepositoryOptions,
  HelmChart,
  HelmChartOptions,
  HelmRepository,
  HelmRepositoryAccess,
  HelmRepositoryOptions,
  UrlRepositoryOptions,
} from './constructs/clusters/helm';
export type { JoinCommandOptions } from './constructs/clusters/join-command';
export type { NodeOptions, Role, Taint } from './constructs/clusters/nodes';
export type { RestoreSnapshotOptions, RotateCertificatesOptions } from './constructs/clusters/operations';
export type {
  Arguments,
  AuthEndpoint,
  CountOrPercentage,
  DrainOptions,
  KubernetesSettings,
  S3Location,
} from './constructs/clusters/settings';
export type { RancherConstructProps } from './constructs/core/rancher-construct';
export { Duration, Size } from './constructs/core/units';
export {
  type AccessKeys,
  type CredentialKind,
  type CredentialLookupOptions,
  type CredentialProps,
  Ec2Credential,
  type Ec2CredentialProps,
  type ICredential,
  LinodeCredential,
  type LinodeCredentialProps,
  S3Credential,
  type S3CredentialProps,
  VsphereCredential,
  type VsphereCredentialProps,
  type VsphereLogin,
} from './constructs/credentials';
export type { CloudConfig } from './constructs/machines/cloud-config';
export type { Ec2Machine } from './constructs/machines/ec2';
export type { LinodeMachine } from './constructs/machines/linode';
export type { Machine } from './constructs/machines/machine';
export { VsphereImage, type VsphereMachine } from './constructs/machines/vsphere';
export { Rancher2Provider, type Rancher2ProviderProps } from './constructs/provider';
export { type InsecureOption, ProvisionedCluster } from './constructs/provisioned/cluster';
export { K3sCluster, type K3sClusterProps } from './constructs/provisioned/k3s-cluster';
export type {
  CommonMachinePoolOptions,
  MachinePool,
  MachinePoolOptions,
  RollingUpdate,
  WindowsMachinePoolOptions,
} from './constructs/provisioned/machine-pool';
export type {
  ConfigOptions,
  ProvisionedClusterProps,
  SelectedConfig,
  Snapshots,
  SnapshotS3Location,
  UpgradeStrategy,
} from './constructs/provisioned/props';
export type { ClusterRegistry, RegistryMirror } from './constructs/provisioned/registries';
export { Rke2Cluster, type Rke2ClusterProps } from './constructs/provisioned/rke2-cluster';
export type { SelfHealing } from './constructs/provisioned/self-healing';
export type { VsphereCloudProvider, VsphereStorageClass } from './constructs/provisioned/vsphere-cloud-provider';
export type { BasicAuth, Registry, RegistryAccess } from './constructs/registry';
export { Rke1Cluster } from './constructs/rke1/cluster';
export { NodePool, type NodePoolOptions, type NodePoolProps } from './constructs/rke1/node-pool';
export {
  type DockerOptions,
  type INodeTemplate,
  NodeTemplate,
  type NodeTemplateOptions,
  type NodeTemplateProps,
} from './constructs/rke1/node-template';
export type { Rke1ClusterProps, Rke1S3Location, Rke1Snapshots, Rke1UpgradeStrategy } from './constructs/rke1/props';
