import { RKE2, vsphereMachines } from '../rke2';

const CA = '-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUZXhhbXBsZQ==\n-----END CERTIFICATE-----\n';
const drain = {
  enabled: true,
  delete_empty_dir_data: true,
  force: true,
  grace_period: -1,
  timeout: 120,
  skip_wait_for_delete_timeout_seconds: 30,
};
const agent = {
  append_tolerations: [{ key: 'dedicated', value: 'system', effect: 'NoExecute', seconds: 60 }],
  override_affinity:
    '{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"Exists"}]}]}}}',
  override_resource_requirements: { cpu_request: '250m', cpu_limit: '1', memory_request: '256Mi', memory_limit: '1Gi' },
};

function full({ cluster, control, pool, s3 }, workers = {}, rkeConfig = {}, more = {}) {
  const machine_pools = [
    { ...control, worker_role: false, hostname_length_limit: 30 },
    pool('workers', {
      quantity: 2,
      machine_labels: { tier: 'apps' },
      labels: { team: 'blue' },
      annotations: { note: 'general' },
      taints: [{ key: 'dedicated', value: 'apps', effect: 'PreferNoSchedule' }],
      drain_before_delete: true,
      node_drain_timeout: 300,
      rolling_update: { max_surge: '1', max_unavailable: '25%' },
      unhealthy_node_timeout_seconds: 300,
      node_startup_timeout_seconds: 900,
      max_unhealthy: '1',
      ...workers,
    }),
  ];
  const machine_label_selector = {
    match_labels: { 'rke.cattle.io/worker-role': 'true' },
    match_expressions: [{ key: 'cattle.io/os', operator: 'In', values: ['linux'] }],
  };
  const items = [{ key: 'policy', path: '/etc/audit.yaml', permissions: '0600' }];
  return cluster(
    {
      machine_pools,
      machine_pool_defaults: { hostname_length_limit: 40 },
      machine_global_config: 'cni: calico\nkube-apiserver-arg:\n  - profiling=false\n  - event-ttl=2h\n',
      machine_selector_config: [{ config: 'kubelet-arg: [max-pods=200]', machine_label_selector }],
      machine_selector_files: [
        {
          machine_label_selector,
          file_sources: [{ configmap: { name: 'audit', default_permissions: '0644', items } }],
        },
      ],
      chart_values: 'rke2-calico:\n  installation:\n    calicoNetwork:\n      mtu: 1400\n',
      additional_manifest: 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: apps\n',
      registries: {
        mirrors: [
          { hostname: 'docker.io', endpoints: ['https://registry.example.test'], rewrites: { '^(.*)': 'hub/$1' } },
        ],
        configs: [{ hostname: 'registry.example.test', auth_config_secret_name: 'registry-login', ca_bundle: CA }],
      },
      etcd: {
        snapshot_schedule_cron: '0 */5 * * *',
        snapshot_retention: 5,
        s3_config: {
          bucket: 'etcd',
          endpoint: 's3.example.test',
          folder: 'prod',
          region: 'east',
          endpoint_ca: CA,
          cloud_credential_name: s3.id,
        },
      },
      upgrade_strategy: {
        control_plane_concurrency: '1',
        worker_concurrency: '10%',
        control_plane_drain_options: drain,
        worker_drain_options: drain,
      },
      networking: { stack_preference: 'ipv4' },
      data_directories: { system_agent: '/opt/agent', provisioning: '/opt/provisioning', k8s_distro: '/opt/rke2' },
      ...rkeConfig,
    },
    {
      labels: { team: 'blue' },
      agent_env_vars: [{ name: 'HTTPS_PROXY', value: 'http://proxy.example.test:3128' }],
      local_auth_endpoint: { enabled: true, fqdn: 'api.example.test', ca_certs: CA },
      cluster_agent_deployment_customization: agent,
      fleet_agent_deployment_customization: agent,
      default_cluster_role_for_project_members: 'user',
      enable_network_policy: true,
      ...more,
    },
  );
}

const inLocal = (name, more) => ({ cluster_id: 'local', name, ...more });
const byName = ({ cluster_id, name, namespace }) => ({ cluster_id, name, ...(namespace && { namespace }) });

export const samples = [
  {
    type: 'rancher2_cluster_v2',
    variant: 'RKE2 with pools',
    async setup(rancher) {
      const beside = {
        namespace: 'fleet-default',
        annotations: { 'rke.cattle.io/object-authorized-for-clusters': 'prod' },
      };
      const login = { type: 'kubernetes.io/basic-auth', data: { username: 'pull', password: 'pull-password' } };
      await rancher.create('rancher2_secret_v2', inLocal('registry-login', { ...beside, ...login }));
      await rancher.create('rancher2_config_map_v2', inLocal('audit', { ...beside, data: { policy: 'rules: []' } }));
      const s3_credential_config = { access_key: 's3-access-key', secret_key: 's3-secret-key' };
      const s3 = await rancher.create('rancher2_cloud_credential', { name: 's3', s3_credential_config });
      return { ...(await vsphereMachines(rancher)), s3 };
    },
    create: (given) => full(given),
    update: (given) =>
      full(
        given,
        { quantity: 1, taints: [], machine_labels: { tier: 'batch' }, rolling_update: null },
        {
          additional_manifest: null,
          upgrade_strategy: { worker_concurrency: '2' },
          etcd_snapshot_create: { generation: 1 },
        },
        {
          kubernetes_version: RKE2.newer,
          labels: { team: 'green' },
          agent_env_vars: [],
          fleet_agent_deployment_customization: null,
        },
      ),
    lookup: ({ name }) => ({ name }),
    differsFromGo: [/DrainOptions\.gracePeriod$/],
  },
  {
    type: 'rancher2_cluster_v2',
    variant: 'K3s with custom nodes and secret chart values',
    create: () => ({
      name: 'edge',
      kubernetes_version: 'v1.31.14+k3s1',
      rke_config: { secret_chart_values: 'app: {password: first-password}' },
    }),
    update: () => ({
      name: 'edge',
      kubernetes_version: 'v1.32.11+k3s1',
      default_pod_security_admission_configuration_template_name: 'rancher-restricted',
      rke_config: { chart_values: 'app: {replicas: 2}', secret_chart_values: 'app: {password: second-password}' },
    }),
    lookup: ({ name }) => ({ name }),
    notInGo: 'It has no secret_chart_values.',
  },
  {
    type: 'rancher2_secret_v2',
    create: () =>
      inLocal('login', {
        type: 'kubernetes.io/basic-auth',
        labels: { team: 'blue' },
        data: { username: 'first-user', password: 'first-password\n' },
      }),
    update: () =>
      inLocal('login', {
        type: 'kubernetes.io/basic-auth',
        labels: { team: 'green' },
        data: { password: 'zweites Paßwort' },
      }),
    lookup: byName,
  },
  {
    type: 'rancher2_config_map_v2',
    create: () =>
      inLocal('settings', { annotations: { note: 'first' }, data: { level: 'info', 'app.yaml': 'a: 1\n' } }),
    update: () => inLocal('settings', { annotations: { note: 'second' }, data: { level: 'debug' }, immutable: true }),
    lookup: byName,
  },
  {
    type: 'rancher2_storage_class_v2',
    create: () =>
      inLocal('fast', {
        k8s_provisioner: 'csi.vsphere.vmware.com',
        parameters: { storagepolicyname: 'gold' },
        reclaim_policy: 'Retain',
        mount_options: ['noatime', 'discard'],
      }),
    update: () =>
      inLocal('fast', {
        k8s_provisioner: 'csi.vsphere.vmware.com',
        parameters: { storagepolicyname: 'gold' },
        reclaim_policy: 'Retain',
        mount_options: ['noatime'],
        allow_volume_expansion: true,
      }),
    lookup: byName,
  },
  {
    type: 'rancher2_cluster_proxy_config_v2',
    create: () => ({ cluster_id: 'local', enabled: true }),
    update: () => ({ cluster_id: 'local', enabled: true, timeouts: { delete: '5m' } }),
    lostOnImport: ['timeouts'],
    lookup: ({ cluster_id }) => ({ cluster_id }),
    noLookupInGo: 'It takes no cluster_id.',
  },
];
