import { poolPrerequisites } from '../machines';

const without = (object, ...names) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
const byName = ({ name }) => ({ name });
const CLOUD_CONFIG = '#cloud-config\npackages:\n  - qemu-guest-agent\n';
const serviceAccountKey = (id) => JSON.stringify({ type: 'service_account', project_id: 'acme', private_key_id: id });

/** For each kind of credential: its login, and what an update changes. */
const LOGINS = {
  amazonec2: [
    { access_key: 'AKIAFIRSTKEY', secret_key: 'first-ec2-secret', default_region: 'eu-west-1' },
    { secret_key: 'second-ec2-secret', default_region: 'us-west-2' },
  ],
  azure: [
    {
      subscription_id: 'subscription-1',
      client_id: 'client-1',
      client_secret: 'first-azure-secret',
      tenant_id: 'tenant-1',
    },
    { client_secret: 'second-azure-secret' },
  ],
  digitalocean: [{ access_token: 'first-ocean-token' }, { access_token: 'second-ocean-token' }],
  google: [
    { auth_encoded_json: serviceAccountKey('first-key') },
    { auth_encoded_json: serviceAccountKey('second-key') },
  ],
  harvester: [
    { cluster_type: 'imported', cluster_id: 'c-harv1', kubeconfig_content: 'kind: Config # first' },
    { kubeconfig_content: 'kind: Config # second' },
  ],
  linode: [{ token: 'first-linode-token' }, { token: 'second-linode-token' }],
  nutanix: [{ endpoint: 'prism.example.test', username: 'rancher', password: 'first-prism-password' }, { port: '443' }],
  openstack: [{ password: 'first-keystone-password' }, { password: 'second-keystone-password' }],
  s3: [
    {
      access_key: 'first-s3-key',
      secret_key: 'first-s3-secret',
      default_bucket: 'etcd',
      default_folder: 'prod',
      default_region: 'east',
      default_endpoint: 's3.example.test',
      default_endpoint_ca: 'Y2VydGlmaWNhdGU=',
      default_skip_ssl_verify: true,
    },
    { default_bucket: 'snapshots', default_skip_ssl_verify: false },
  ],
  vsphere: [
    { vcenter: 'vc.example.test', username: 'rancher', password: 'first-vcenter-password' },
    { vcenter_port: '8443', password: 'second-vcenter-password' },
  ],
};

export const credentialOf = (kind, change = {}) => ({
  name: kind,
  [`${kind}_credential_config`]: { ...LOGINS[kind][0], ...change },
});

/** For each driver: its settings, what an update changes, and what that update takes out. */
const MACHINES = {
  amazonec2: {
    set: {
      ami: 'ami-0abc1234',
      region: 'us-west-2',
      zone: 'b',
      vpc_id: 'vpc-1',
      subnet_id: 'subnet-1',
      security_group: ['nodes', 'ssh'],
      open_port: ['8080/tcp'],
      iam_instance_profile: 'nodes',
      instance_type: 't3.large',
      root_size: '40',
      volume_type: 'gp3',
      encrypt_ebs_volume: true,
      kms_key: 'alias/nodes',
      http_tokens: 'required',
      tags: 'team,blue',
      userdata: CLOUD_CONFIG,
      access_key: 'AKIAINLINEKEY',
      secret_key: 'inline-ec2-secret',
    },
    change: { root_size: '80', monitoring: true },
    drop: ['tags', 'open_port', 'encrypt_ebs_volume', 'kms_key'],
  },
  azure: {
    set: {
      location: 'westeurope',
      resource_group: 'nodes',
      size: 'Standard_D4s_v5',
      availability_zone: '1',
      managed_disks: true,
      static_public_ip: true,
      use_public_ip_standard_sku: true,
      accelerated_networking: true,
      open_port: ['6443/tcp'],
      custom_data: CLOUD_CONFIG,
      tags: 'team,blue',
      subscription_id: 'subscription-1',
      client_id: 'client-1',
      client_secret: 'inline-azure-secret',
    },
    change: { disk_size: '64' },
    drop: ['tags', 'accelerated_networking'],
  },
  digitalocean: {
    set: {
      region: 'fra1',
      size: 's-4vcpu-8gb',
      ipv6: true,
      backups: true,
      tags: 'blue',
      userdata: CLOUD_CONFIG,
      access_token: 'inline-ocean-token',
    },
    change: { size: 's-8vcpu-16gb' },
    drop: ['backups', 'tags'],
  },
  google: {
    set: {
      project: 'acme',
      zone: 'europe-west1-b',
      machine_type: 'e2-standard-4',
      machine_image: 'ubuntu-os-cloud/global/images/ubuntu-2404',
      disk_size: '50',
      disk_type: 'pd-balanced',
      network: 'default',
      sub_network: 'nodes',
      preemptable: true,
      use_internal_ip: true,
      use_internal_ip_only: true,
      open_port: ['6443'],
      tags: 'nodes',
      vm_labels: 'team,blue',
      user_data: CLOUD_CONFIG,
    },
    change: { disk_size: '100' },
    drop: ['preemptable', 'vm_labels'],
  },
  harvester: {
    set: {
      vm_namespace: 'nodes',
      ssh_user: 'ubuntu',
      memory_size: '8',
      disk_info: '{"disks":[{"imageName":"default/ubuntu","size":40,"bootOrder":1}]}',
      network_info: '{"interfaces":[{"networkName":"default/vlan1"}]}',
      user_data: CLOUD_CONFIG,
      ssh_password: 'harvester-login',
    },
    change: { cpu_count: '4' },
    drop: ['ssh_password'],
  },
  hetzner: {
    set: {
      api_token: 'inline-hetzner-token',
      image: 'ubuntu-24.04',
      server_type: 'cx32',
      server_labels: { team: 'blue' },
      networks: 'front, back',
      use_private_network: true,
      volumes: 'data',
      userdata: CLOUD_CONFIG,
    },
    change: { networks: 'front' },
    drop: ['volumes'],
  },
  linode: {
    set: {
      image: 'linode/ubuntu24.04',
      region: 'eu-central',
      create_private_ip: true,
      tags: 'blue',
      authorized_users: 'ops',
      stackscript: 'ops/harden',
      stackscript_data: '{"level":"1"}',
      root_pass: 'linode-root-password',
      token: 'inline-linode-token',
    },
    change: { instance_type: 'g6-standard-6' },
    drop: ['tags', 'create_private_ip'],
  },
  nutanix: {
    set: {
      cluster: 'east',
      vm_image: 'ubuntu',
      vm_network: ['front', 'back'],
      vm_mem: '8192',
      vm_categories: ['team=blue'],
      boot_type: 'uefi',
      cloud_init: CLOUD_CONFIG,
      endpoint: 'prism.example.test',
      username: 'rancher',
      password: 'inline-prism-password',
    },
    change: { vm_cpus: '4' },
    drop: ['vm_categories'],
  },
  opennebula: {
    set: {
      xml_rpc_url: 'https://one.example.test/RPC2',
      user: 'rancher',
      password: 'nebula-password',
      image_name: 'ubuntu',
      network_name: 'front',
      cpu: '0.5',
      vcpu: '2',
      memory: '4096',
      disable_vnc: true,
    },
    change: { memory: '8192' },
    drop: ['disable_vnc', 'cpu'],
  },
  openstack: {
    set: {
      auth_url: 'https://keystone.example.test/v3',
      region: 'east',
      availability_zone: 'nova',
      username: 'rancher',
      password: 'inline-keystone-password',
      domain_name: 'Default',
      tenant_name: 'nodes',
      flavor_name: 'm1.large',
      image_name: 'ubuntu',
      net_name: 'front',
      floating_ip_pool: 'public',
      sec_groups: 'nodes,ssh',
      config_drive: true,
      user_data_file: CLOUD_CONFIG,
    },
    change: { flavor_name: 'm1.xlarge' },
    drop: ['floating_ip_pool', 'config_drive'],
  },
  outscale: {
    set: {
      access_key: 'outscale-key',
      secret_key: 'outscale-secret',
      root_disk_type: 'io1',
      root_disk_size: 40,
      root_disk_iops: 3000,
      security_group_ids: ['sg-1'],
      extra_tags_all: ['team=blue'],
      extra_tags_instances: ['role=node'],
    },
    change: { root_disk_size: 80 },
    drop: ['extra_tags_instances'],
  },
  vsphere: {
    set: {
      creation_type: 'template',
      clone_from: '/dc1/vm/ubuntu',
      datacenter: '/dc1',
      datastore: '/dc1/datastore/fast',
      folder: '/dc1/vm/nodes',
      pool: '/dc1/host/one/Resources',
      network: ['/dc1/network/VM Network'],
      memory_size: '4096',
      cfgparam: ['disk.enableUUID=TRUE'],
      cloud_config: CLOUD_CONFIG,
      tags: ['urn:vmomi:InventoryServiceTag:1:GLOBAL'],
      custom_attributes: ['101=blue'],
      graceful_shutdown_timeout: '60',
      vapp_ip_protocol: 'IPv4',
      vapp_ip_allocation_policy: 'fixedAllocated',
      vapp_transport: 'com.vmware.guestInfo',
      vapp_property: ['guestinfo.dns=10.0.0.2'],
      vcenter: 'vc.example.test',
      username: 'rancher',
      password: 'inline-vcenter-password',
    },
    change: { memory_size: '8192', hostsystem: '/dc1/host/one/esx1' },
    drop: ['tags', 'folder'],
  },
};

const blockOf = (driver) => ({ [`${driver}_config`]: MACHINES[driver].set });
function changedBlockOf(driver) {
  const { set, change, drop } = MACHINES[driver];
  return { [`${driver}_config`]: { ...without(set, ...drop), ...change } };
}

const NOT_SHIPPED = ['hetzner', 'opennebula'];
const nodeDriver = (name) => ({
  name,
  active: true,
  builtin: false,
  url: `https://drivers.example.test/docker-machine-driver-${name}`,
});

const credentials = Object.entries(LOGINS).map(([kind, [, change]]) => ({
  type: 'rancher2_cloud_credential',
  variant: kind,
  create: () => ({ ...credentialOf(kind), description: 'For machines', labels: { team: 'blue' } }),
  update: () => ({ ...credentialOf(kind, change), name: `${kind}-prod`, labels: { team: 'green' } }),
  lookup: byName,
  notInGo: kind === 'nutanix' ? 'It has no Nutanix blocks.' : undefined,
}));

const engine = {
  engine_install_url: 'https://mirror.example.test/docker.sh',
  engine_storage_driver: 'overlay2',
  engine_env: { HTTPS_PROXY: 'http://proxy.example.test:3128' },
  engine_label: { team: 'blue' },
  engine_opt: { 'max-concurrent-downloads': '6' },
  engine_insecure_registry: ['lab.example.test'],
  engine_registry_mirror: ['https://mirror.example.test'],
  node_taints: [{ key: 'dedicated', value: 'apps' }],
};

const templates = Object.keys(without(MACHINES, 'google', 'nutanix')).map((driver) => ({
  type: 'rancher2_node_template',
  variant: driver,
  setup: async (rancher) =>
    NOT_SHIPPED.includes(driver)
      ? { driver_id: (await rancher.create('rancher2_node_driver', nodeDriver(driver))).id }
      : {},
  create: (given) => ({ name: driver, description: 'Workers', ...given, ...engine, ...blockOf(driver) }),
  update: (given) => ({
    name: `${driver}-large`,
    ...given,
    ...without(engine, 'engine_env', 'node_taints'),
    ...changedBlockOf(driver),
  }),
  lostOnImport: NOT_SHIPPED.includes(driver) ? ['driver_id'] : [],
  lookup: byName,
  notInGo: 'It has no node templates.',
}));

/** Settings that the Go provider takes in a machine config and never gets to the driver. */
const LOST_IN_GO = {
  amazonec2: ['access_key', 'secret_key'],
  google: ['sub_network', 'preemptable', 'use_internal_ip', 'use_internal_ip_only', 'user_data'],
};

function machineConfig(driver, leftOut = [], more = {}) {
  const block = `${driver}_config`;
  const config = (team, blocks) => ({
    generate_name: 'workers',
    labels: { team },
    [block]: without(blocks[block], ...leftOut),
  });
  return {
    type: 'rancher2_machine_config_v2',
    variant: driver,
    create: () => config('blue', blockOf(driver)),
    update: () => config('green', changedBlockOf(driver)),
    importId: ({ kind, id }) => `${kind}/${id}`,
    notInGo: driver === 'nutanix' ? 'It has no Nutanix blocks.' : undefined,
    differsFromGo: [/^nodeDriver /, /\.boot2dockerUrl$/],
    ...more,
  };
}

const machineConfigs = [
  ...Object.keys(without(MACHINES, ...NOT_SHIPPED, 'outscale')).map((driver) =>
    machineConfig(driver, LOST_IN_GO[driver]),
  ),
  ...Object.keys(LOST_IN_GO).map((driver) =>
    machineConfig(driver, [], { variant: `${driver} in full`, notInGo: 'It does not send some of these settings.' }),
  ),
];

const download = {
  ui_url: 'https://drivers.example.test/component.js',
  checksum: 'ab12'.repeat(16),
  whitelist_domains: ['api.example.test'],
};
const clusterDriver = {
  name: 'acme',
  active: true,
  builtin: false,
  url: 'https://drivers.example.test/kontainer-engine-driver-acme',
};

export const samples = [
  ...credentials,
  ...templates,
  ...machineConfigs,
  {
    type: 'rancher2_node_pool',
    setup: poolPrerequisites,
    create: ({ pool }) =>
      pool('workers', {
        worker: true,
        quantity: 2,
        drain_before_delete: true,
        delete_not_ready_after_secs: 300,
        labels: { team: 'blue' },
        node_taints: [{ key: 'dedicated', value: 'apps', effect: 'NoExecute' }],
      }),
    update: ({ pool }) =>
      pool('workers', { worker: true, quantity: 3, hostname_prefix: 'apps-', labels: { team: 'green' } }),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
  },
  {
    type: 'rancher2_node_driver',
    create: () => ({ ...nodeDriver('acme'), ...download, description: 'Machines at Acme', external_id: 'acme-1' }),
    update: () => ({ ...nodeDriver('acme'), ...download, active: false, whitelist_domains: ['api2.example.test'] }),
    lookup: byName,
  },
  {
    type: 'rancher2_cluster_driver',
    create: () => ({ ...clusterDriver, ...download }),
    update: () => ({ ...clusterDriver, url: `${clusterDriver.url}-linux`, whitelist_domains: ['api2.example.test'] }),
    lookup: byName,
  },
];
