// An air-gapped stack with as many clusters as the argument says, half RKE1 and half RKE2. Every rule runs on it.
import { App, TerraformStack } from 'cdktf';
import {
  AirGap,
  NodeTemplate,
  Rancher2Provider,
  Rke1Cluster,
  Rke2Cluster,
  VsphereCredential,
  VsphereImage,
} from 'cdktf-rancher2';
import { clusterNames } from './fleet';

const app = new App();
const stack = new TerraformStack(app, 'fleet');
new Rancher2Provider(stack, 'rancher');
new AirGap(stack, 'site', {
  registry: 'registry.example.test',
  auth: { username: 'puller', password: 'registry-password' },
  internalHosts: ['example.test'],
});
const login = { vcenter: 'vc.example.test', username: 'rancher', password: 'vcenter-password' };
const machine = {
  credential: new VsphereCredential(stack, 'vsphere', login),
  image: VsphereImage.template('/dc1/vm/ubuntu'),
  datacenter: '/dc1',
  datastore: '/dc1/datastore/fast',
  networks: ['/dc1/network/vms'],
};

for (const [index, name] of clusterNames(Number(process.argv[2])).entries()) {
  if (index % 2 === 0) {
    const cluster = new Rke2Cluster(stack, name, { kubernetesVersion: 'v1.32.11+rke2r1', selfHealing: true });
    cluster.addMachinePool('control', { machine, quantity: 3, roles: ['etcd', 'control-plane'] });
    cluster.addMachinePool('workers', { machine, quantity: 5, roles: ['worker'] });
  } else {
    const template = new NodeTemplate(stack, `${name}-nodes`, machine);
    const cluster = new Rke1Cluster(stack, name, { kubernetesVersion: 'v1.32.5-rancher1-1' });
    cluster.addNodePool('control', { template, quantity: 3, roles: ['etcd', 'control-plane'] });
    cluster.addNodePool('workers', { template, quantity: 5, roles: ['worker'] });
  }
}
app.synth();
