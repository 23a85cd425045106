import { TerraformOutput, TerraformStack } from 'cdktf';
import { AirGap, Rancher2Provider, Rke2Cluster, S3Credential, VsphereCredential, VsphereImage } from 'cdktf-rancher2';
import type { Construct } from 'constructs';
import { count, secret, text } from './variables';

/** RKE2 with Linux and Windows workers on a site without internet access. */
export class VsphereRke2AirGap extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');
    new AirGap(this, 'site', {
      registry: text(this, 'registry', 'registry.example.test'),
      auth: { username: text(this, 'registry_username', 'puller'), password: secret(this, 'registry_password') },
      internalHosts: [text(this, 'domain', 'example.test')],
    });
    const credential = new VsphereCredential(this, 'vsphere', {
      vcenter: text(this, 'vcenter', 'vcenter.example.test'),
      username: text(this, 'vcenter_username', 'rancher@vsphere.local'),
      password: secret(this, 'vcenter_password'),
    });
    const s3Keys = { accessKey: secret(this, 's3_access_key'), secretKey: secret(this, 's3_secret_key') };
    const s3 = { endpoint: text(this, 's3_endpoint', 's3.example.test'), bucket: text(this, 's3_bucket', 'etcd') };

    const cluster = new Rke2Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9+rke2r1'),
      selfHealing: true,
      vsphereCloudProvider: true,
      snapshots: { s3: { ...s3, credential: new S3Credential(this, 'snapshots', s3Keys) } },
    });
    const placement = {
      credential,
      datacenter: text(this, 'datacenter', '/dc1'),
      datastore: text(this, 'datastore', '/dc1/datastore/fast-1'),
      resourcePool: text(this, 'resource_pool', '/dc1/host/cluster1/Resources'),
      networks: [text(this, 'network', '/dc1/network/VM Network')],
    };
    const linux = { ...placement, image: VsphereImage.template(text(this, 'template', '/dc1/vm/ubuntu-24.04')) };
    const windows = VsphereImage.template(text(this, 'windows_template', '/dc1/vm/windows-2022'));
    cluster.addMachinePool('control', { machine: linux, quantity: 3, roles: ['etcd', 'control-plane'] });
    cluster.addMachinePool('workers', { machine: linux, quantity: count(this, 'workers', 3), roles: ['worker'] });
    cluster.addWindowsMachinePool('windows', { machine: { ...placement, image: windows } });

    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
