import { TerraformOutput, TerraformStack } from 'cdktf';
import {
  Rancher2Provider,
  Rke2Cluster,
  Size,
  VsphereCredential,
  VsphereImage,
  type VsphereMachine,
} from 'cdktf-rancher2';
import type { Construct } from 'constructs';
import { count, secret, text } from './variables';

/** RKE2 on vSphere that replaces failed machines, and gives pods vSphere volumes. */
export class VsphereRke2 extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');

    const credential = new VsphereCredential(this, 'vsphere', {
      name: id,
      vcenter: text(this, 'vcenter', 'vcenter.example.test'),
      username: text(this, 'vcenter_username', 'rancher@vsphere.local'),
      password: secret(this, 'vcenter_password'),
    });
    const machine: VsphereMachine = {
      credential,
      image: VsphereImage.template(text(this, 'template', '/dc1/vm/ubuntu-24.04')),
      datacenter: text(this, 'datacenter', '/dc1'),
      datastore: text(this, 'datastore', '/dc1/datastore/fast-1'),
      resourcePool: text(this, 'resource_pool', '/dc1/host/cluster1/Resources'),
      networks: [text(this, 'network', '/dc1/network/VM Network')],
    };

    const cluster = new Rke2Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9+rke2r1'),
      selfHealing: true,
      vsphereCloudProvider: true,
    });
    cluster.addMachinePool('control', { machine, quantity: 3, roles: ['etcd', 'control-plane'] });
    cluster.addMachinePool('workers', {
      machine: { ...machine, cpus: 4, memory: Size.gibibytes(count(this, 'worker_memory_gib', 8)) },
      quantity: count(this, 'workers', 3),
      roles: ['worker'],
    });

    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
