import { VsphereProvider } from '@cdktf/provider-vsphere/lib/provider';
import { TerraformOutput, TerraformStack } from 'cdktf';
import { Duration, Rancher2Provider, Rke1Cluster, type Role, Size } from 'cdktf-rancher2';
import { VsphereInventory, VsphereNode } from 'cdktf-rancher2/vsphere';
import type { Construct } from 'constructs';
import { secret, text } from './variables';

const CONTROL: Role[] = ['etcd', 'control-plane'];
const WORKER: Role[] = ['worker'];

/** Each node's address, by its name. A further entry is a further machine. */
const CONTROL_NODES = { 'control-1': '10.0.0.11', 'control-2': '10.0.0.12', 'control-3': '10.0.0.13' };
export const WORKER_NODES = { 'worker-1': '10.0.0.21', 'worker-2': '10.0.0.22' };

/** A custom RKE1 cluster on machines that the vSphere provider clones. It needs Rancher 2.11 or earlier. */
export class VsphereRke1Custom extends TerraformStack {
  constructor(scope: Construct, id: string, workers: Record<string, string> = WORKER_NODES) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');
    new VsphereProvider(this, 'vsphere', {
      vsphereServer: text(this, 'vcenter', 'vcenter.example.test'),
      user: text(this, 'vcenter_username', 'terraform@vsphere.local'),
      password: secret(this, 'vcenter_password'),
    });
    const hosts = [
      ...Object.entries(CONTROL_NODES).map(([name, address]) => ({ name, address, roles: CONTROL })),
      ...Object.entries(workers).map(([name, address]) => ({ name, address, roles: WORKER })),
    ];
    const sshKey = secret(this, 'ssh_private_key');

    const cluster = new Rke1Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9-rancher1-1'),
      projectNetworkIsolation: true,
      authEndpoint: false,
      registries: [
        {
          host: text(this, 'registry', 'registry.example.test'),
          auth: { username: 'puller', password: secret(this, 'registry_password') },
        },
      ],
      cni: 'canal',
      clusterCidr: '10.60.0.0/16',
      serviceCidr: '10.61.0.0/16',
      clusterDns: '10.61.0.10',
      nodePortRange: '30000-32000',
      snapshots: { interval: Duration.hours(6), retention: 20 },
      etcdArgs: { 'election-timeout': 4000 },
      apiServerArgs: { 'event-ttl': '2h' },
      // With this, nodes stay tainted until a cloud controller, such as the vSphere CPI, is installed.
      kubeletArgs: { 'max-pods': 200, 'cloud-provider': 'external' },
      upgradeStrategy: { workerConcurrency: '20%', drain: { timeout: Duration.minutes(4) } },
      rkeConfig: {
        enableCriDockerd: true,
        nodes: hosts.map(({ address, roles }) => ({
          address,
          role: roles.map((role) => role.replace('-', '')),
          user: 'ansible',
          sshKey,
        })),
        services: {
          etcd: { creation: '6h' },
          kubeApi: { auditLog: { enabled: true, configuration: { maxAge: 14 } } },
          kubelet: { extraBinds: ['/var/lib/storage:/var/lib/storage:rshared'], failSwapOn: false },
        },
        upgradeStrategy: { drainInput: { gracePeriod: -1 } },
      },
    });

    const inventory = new VsphereInventory(this, 'inventory', {
      datacenter: text(this, 'datacenter', '/dc1'),
      template: text(this, 'template', '/dc1/vm/ubuntu-22.04'),
      datastore: text(this, 'datastore', '/dc1/datastore/fast-1'),
      resourcePool: text(this, 'resource_pool', '/dc1/host/cluster1/Resources'),
      networks: [text(this, 'network', '/dc1/network/VM Network')],
    });
    const user = { name: 'ansible', ssh_authorized_keys: [secret(this, 'ssh_public_key')] };
    for (const { name, address, roles } of hosts) {
      new VsphereNode(this, name, {
        cluster,
        inventory,
        roles,
        cpus: 4,
        memory: Size.gibibytes(8),
        staticAddress: { address: `${address}/24`, gateway: '10.0.0.1', nameservers: ['10.0.0.2'] },
        cloudConfig: { users: ['default', user] },
      });
    }

    cluster.addHelmRepository('site', { url: text(this, 'charts_url', 'https://charts.example.test') });

    // For a playbook that joins further machines.
    new TerraformOutput(this, 'join_control', { value: cluster.joinCommand({ roles: CONTROL }), sensitive: true });
    new TerraformOutput(this, 'join_worker', { value: cluster.joinCommand({ roles: WORKER }), sensitive: true });
    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
