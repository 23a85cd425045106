import type { Sample } from '.';

const PASSWORD = 'correct-horse-battery';
const firstMetadata = { labels: { team: 'shop', tier: 'web' } };
const secondMetadata = { labels: { team: 'payments' }, annotations: { owner: 'ops' } };

const newUser = (rancher) => rancher.create('rancher2_user', { username: 'ada', password: PASSWORD });

const readPods = { api_groups: [''], resources: ['pods', 'pods/log'], verbs: ['get', 'list'] };
const editOneMap = { api_groups: [''], resources: ['configmaps'], resource_names: ['flags'], verbs: ['update'] };
const readHealth = { non_resource_urls: ['/healthz'], verbs: ['get'] };

/** For a type in which only labels and annotations can change. */
const relabelled = (config) => ({
  create: (given) => ({ ...config(given), ...firstMetadata }),
  update: (given) => ({ ...config(given), ...secondMetadata }),
});

/** Rancher takes no labels for a token, so with the Go provider only a configuration without them ever settles. */
const unlabelled = (config) => ({ create: (given) => ({ ...config(given), ...firstMetadata }), update: config });

export const samples: Sample[] = [
  {
    type: 'rancher2_user',
    create: () => ({ username: 'ada', password: PASSWORD, name: 'Ada', ...firstMetadata }),
    update: () => ({ username: 'ada', password: 'staple-paper-clip', enabled: false, ...secondMetadata }),
    lookup: ({ username }) => ({ username }),
  },
  {
    type: 'rancher2_token',
    ...unlabelled(() => ({ description: 'For the pipeline', cluster_id: 'local', ttl: 86_400 })),
  },
  {
    type: 'rancher2_custom_user_token',
    setup: newUser,
    ...unlabelled(({ username }) => ({ username, password: PASSWORD, description: 'For the pipeline', ttl: 86_400 })),
  },
  {
    type: 'rancher2_global_role',
    create: () => ({
      name: 'Auditor',
      description: 'Reads everything',
      new_user_default: true,
      rules: [readPods, readHealth],
      inherited_cluster_roles: ['nodes-view'],
      ...firstMetadata,
    }),
    update: () => ({ name: 'Operator', description: 'Flips flags', rules: [editOneMap], ...secondMetadata }),
    lookup: ({ name }) => ({ name }),
  },
  {
    type: 'rancher2_role_template',
    create: () => ({
      name: 'Pod reader',
      description: 'Reads pods',
      context: 'project',
      default_role: true,
      hidden: true,
      role_template_ids: ['read-only'],
      rules: [readPods, editOneMap],
      ...firstMetadata,
    }),
    update: () => ({
      name: 'Flag editor',
      description: 'Flips flags',
      context: 'project',
      locked: true,
      role_template_ids: ['project-member'],
      rules: [editOneMap],
      ...secondMetadata,
    }),
    lookup: ({ name }) => ({ name }),
  },
  {
    type: 'rancher2_role_template',
    variant: 'with external rules',
    create: () => ({ name: 'Monitor', administrative: true, external: true, external_rules: [readPods] }),
    update: () => ({ name: 'Monitor', default_role: true, external: true, external_rules: [readPods, readHealth] }),
    lookup: ({ name }) => ({ name, context: 'cluster' }),
  },
  {
    type: 'rancher2_global_role_binding',
    variant: 'of a user',
    server: { version: '2.12' },
    setup: newUser,
    ...relabelled(({ id }) => ({ global_role_id: 'user-base', user_id: id })),
    lookup: ({ name }) => ({ name }),
  },
  {
    type: 'rancher2_global_role_binding',
    variant: 'of a principal',
    setup: newUser,
    ...relabelled(({ id }) => ({ global_role_id: 'user-base', user_principal_id: `local://${id}` })),
    lookup: ({ name }) => ({ name }),
    notInGo: 'The attribute came with release 15.',
  },
  {
    type: 'rancher2_global_role_binding',
    variant: 'of a group',
    ...relabelled(() => ({ name: 'ops', global_role_id: 'admin', group_principal_id: 'openldap_group://cn=ops' })),
    lookup: ({ name, global_role_id }) => ({ name, global_role_id }),
  },
  {
    type: 'rancher2_cluster_role_template_binding',
    server: { version: '2.14' },
    setup: newUser,
    ...relabelled(({ id }) => ({ name: 'ada', cluster_id: 'local', role_template_id: 'cluster-member', user_id: id })),
    lookup: ({ cluster_id, name }) => ({ cluster_id, name }),
  },
  {
    type: 'rancher2_project_role_template_binding',
    server: { version: '2.12' },
    setup: (rancher) => rancher.create('rancher2_project', { cluster_id: 'local', name: 'shop' }),
    ...relabelled(({ id }) => ({
      name: 'ops',
      project_id: id,
      role_template_id: 'project-owner',
      group_principal_id: 'openldap_group://cn=ops',
    })),
    lookup: ({ project_id, name }) => ({ project_id, name }),
  },
];
