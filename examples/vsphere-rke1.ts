import { TerraformOutput, TerraformStack } from 'cdktf';
import { NodeTemplate, Rancher2Provider, Rke1Cluster, Size, VsphereCredential, VsphereImage } from 'cdktf-rancher2';
import type { Construct } from 'constructs';
import { count, secret, text } from './variables';

/** RKE1 on clones of a vSphere template. It needs Rancher 2.11 or earlier. */
export class VsphereRke1 extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');

    const credential = new VsphereCredential(this, 'vsphere', {
      name: id,
      vcenter: text(this, 'vcenter', 'vcenter.example.test'),
      username: text(this, 'vcenter_username', 'rancher@vsphere.local'),
      password: secret(this, 'vcenter_password'),
    });
    const template = new NodeTemplate(this, 'ubuntu', {
      name: id,
      credential,
      image: VsphereImage.template(text(this, 'template', '/dc1/vm/ubuntu-22.04')),
      datacenter: text(this, 'datacenter', '/dc1'),
      datastore: text(this, 'datastore', '/dc1/datastore/fast-1'),
      resourcePool: text(this, 'resource_pool', '/dc1/host/cluster1/Resources'),
      networks: [text(this, 'network', '/dc1/network/VM Network')],
      cpus: 4,
      memory: Size.gibibytes(8),
    });

    const cluster = new Rke1Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9-rancher1-1'),
    });
    cluster.addNodePool('control', { template, quantity: 3, roles: ['etcd', 'control-plane'] });
    cluster.addNodePool('workers', { template, quantity: count(this, 'workers', 2), roles: ['worker'] });

    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
