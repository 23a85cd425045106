const repository = { cluster_id: 'local', name: 'apps', url: 'https://charts.example.test' };
const app = { cluster_id: 'local', name: 'web', namespace: 'apps', repo_name: 'apps', chart_name: 'podinfo' };
const setup = (rancher) => rancher.create('rancher2_catalog_v2', repository);

export const samples = [
  {
    type: 'rancher2_catalog_v2',
    variant: 'HTTP',
    create: () => ({
      ...repository,
      secret_name: 'login',
      secret_namespace: 'default',
      ca_bundle: btoa('a certificate'),
      labels: { team: 'blue' },
    }),
    update: () => ({
      ...repository,
      insecure: true,

      service_account: 'helm',
      service_account_namespace: 'default',
      labels: { team: 'green' },
    }),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
  },
  {
    type: 'rancher2_catalog_v2',
    variant: 'Git',
    create: () => ({ cluster_id: 'local', name: 'git', git_repo: 'https://git.example.test/charts' }),
    update: () => ({
      cluster_id: 'local',
      name: 'git',
      git_repo: 'https://git.example.test/charts',
      git_branch: 'main',
      exponential_backoff_max_retries: 3,
    }),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
  },
  {
    type: 'rancher2_catalog_v2',
    variant: 'OCI',
    create: () => ({ ...repository, url: 'oci://registry.example.test/charts', insecure_plain_http: true }),
    update: () => ({
      ...repository,
      url: 'oci://registry.example.test/charts',
      refresh_interval: 600,
      exponential_backoff_min_wait: 2,
      exponential_backoff_max_wait: 30,
    }),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
    notInGo: 'It has no refresh_interval.',
  },
  {
    type: 'rancher2_app_v2',
    setup,
    create: () => ({ ...app, chart_version: '6.7.0', values: 'replicaCount: 2\nui: {color: blue}' }),
    update: () => ({ ...app, chart_version: '6.8.0', values: 'replicaCount: 3' }),
    differsFromGo: [/sh\.helm\.release.*\.data\.release$/, /\.info\.lastDeployed$/],
  },
  {
    type: 'rancher2_app_v2',
    variant: 'with secret values',
    setup,
    create: () => ({ ...app, secret_values: 'auth: {password: first-password}' }),
    update: () => ({ ...app, values: 'replicaCount: 2', secret_values: 'auth: {password: second-password}' }),
    notInGo: 'It has no secret_values.',
  },
];
