import { TerraformOutput, TerraformStack } from 'cdktf';
import { Duration, Rancher2Provider, Rke2Cluster, VsphereCredential, VsphereImage } from 'cdktf-rancher2';
import type { Construct } from 'constructs';
import { count, secret, text } from './variables';

/** RKE2 on vSphere with Windows workers that come back from a restart. */
export class VsphereRke2Windows extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');

    const credential = new VsphereCredential(this, 'vsphere', {
      name: id,
      vcenter: text(this, 'vcenter', 'vcenter.example.test'),
      username: text(this, 'vcenter_username', 'rancher@vsphere.local'),
      password: secret(this, 'vcenter_password'),
    });
    const placement = {
      credential,
      datacenter: text(this, 'datacenter', '/dc1'),
      datastore: text(this, 'datastore', '/dc1/datastore/fast-1'),
      resourcePool: text(this, 'resource_pool', '/dc1/host/cluster1/Resources'),
      networks: [text(this, 'network', '/dc1/network/VM Network')],
    };

    const cluster = new Rke2Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9+rke2r1'),
      readyTimeout: Duration.hours(1),
    });
    cluster.addMachinePool('linux', {
      machine: { ...placement, image: VsphereImage.template(text(this, 'template', '/dc1/vm/ubuntu-24.04')) },
      roles: ['etcd', 'control-plane', 'worker'],
    });
    cluster.addWindowsMachinePool('windows', {
      machine: {
        ...placement,
        image: VsphereImage.template(text(this, 'windows_template', '/dc1/vm/windows-2022')),
        gracefulShutdownTimeout: Duration.minutes(2),
      },
      quantity: count(this, 'workers', 1),
    });

    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
