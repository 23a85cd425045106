const notInGo = 'RKE1 types ended with release 8.';

const s3 = {
  endpoint: 's3.example.test',
  bucket_name: 'etcd',
  folder: 'prod',
  region: 'eu-west-1',
  access_key: 'AKIAEXAMPLEBACKUP',
  secret_key: 'backup-secret-key',
};
const backup_config = { interval_hours: 6, retention: 12, timeout: 600, s3_backup_config: s3 };

export const revision = (name, rke = {}, more = {}) => ({
  name,
  cluster_config: { rke_config: { network: { plugin: 'canal' }, ...rke } },
  ...more,
});

const hardened = (version, more) => ({
  name: 'hardened',
  cluster_config: {
    cluster_auth_endpoint: { enabled: true, fqdn: 'api.example.test' },
    default_cluster_role_for_project_members: 'cluster-member',
    default_pod_security_admission_configuration_template_name: 'rancher-restricted',
    desired_agent_image: 'registry.example.test/rancher/rancher-agent:v2.11.16',
    desired_auth_image: 'registry.example.test/rancher/kube-api-auth:v0.2.4',
    docker_root_dir: '/data/docker',
    enable_network_policy: true,
    rke_config: {
      kubernetes_version: version,
      network: { plugin: 'canal', mtu: 1400 },
      private_registries: [{ url: 'registry.example.test', user: 'puller', password: 'registry-password' }],
      services: { etcd: { backup_config } },
    },
  },
  ...more,
});

/** An RKE1 cluster with one node, up and running. */
export async function runningCluster(rancher, simulator) {
  const config = { name: 'prod', rke_config: { services: { etcd: { backup_config } } } };
  const { id, cluster_registration_token } = await rancher.create('rancher2_cluster', config);
  simulator.scenarios.joinNode({ command: `${cluster_registration_token.node_command} --all-roles` });
  simulator.clock.advance(3_600_000);
  return { cluster_id: id };
}

export const samples = [
  {
    type: 'rancher2_cluster_template',
    notInGo,
    create: () => ({
      name: 'standard',
      description: 'For every team',
      labels: { team: 'platform' },
      members: [
        { access_type: 'owner', user_principal_id: 'local://u-admin' },
        { access_type: 'read-only', group_principal_id: '*' },
      ],
      template_revisions: [
        revision('first', {}, { default: true }),
        hardened('v1.31.9-rancher1-1', {
          labels: { audited: 'yes' },
          annotations: { ticket: 'SEC-1' },
          questions: [
            { variable: 'rancherKubernetesEngineConfig.network.mtu', default: '1400', type: 'int' },
            { variable: 'dockerRootDir', default: '/data/docker', required: true },
          ],
        }),
      ],
    }),
    update: () => ({
      name: 'standard-2025',
      members: [{ access_type: 'read-only', group_principal_id: '*' }],
      template_revisions: [
        hardened('v1.32.5-rancher1-1', { enabled: false, questions: [{ variable: 'dockerRootDir', default: '/srv' }] }),
        revision('second', { addon_job_timeout: 90 }, { default: true }),
      ],
    }),
    lookup: ({ name }) => ({ name }),
  },
  {
    type: 'rancher2_etcd_backup',
    notInGo,
    setup: runningCluster,
    create: (given) => ({ ...given, name: 'before-upgrade', backup_config, labels: { reason: 'upgrade' } }),
    update: (given) => ({ ...given, name: 'before-upgrade', backup_config, manual: true, annotations: { keep: '1y' } }),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
  },
];
