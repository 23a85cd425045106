import { generateKeyPairSync } from 'node:crypto';

const pem = (label, body) => `-----BEGIN ${label}-----\n${btoa(body)}\n-----END ${label}-----\n`;
const appKey = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' });

/** Starts open to all, with `first`; then admits one group, changes `then` and drops `first`. */
function sample(name, lasting, first, then, rest = {}) {
  return {
    type: `rancher2_auth_config_${name}`,
    create: () => ({ ...lasting, ...first }),
    update: () => ({
      ...lasting,
      ...then,
      access_mode: 'restricted',
      allowed_principal_ids: [`${name.replace('_', '')}_group://platform`],
    }),
    ...rest,
  };
}

const directory = {
  servers: ['ldap1.example.test', 'ldap2.example.test'],
  port: 636,
  tls: true,
  service_account_password: 'first-bind-password',
  test_username: 'jdoe',
  test_password: 'jdoe-directory-password',
  user_search_base: 'ou=people,dc=example,dc=test',
  user_object_class: 'posixAccount',
  user_login_attribute: 'mail',
  user_name_attribute: 'displayName',
  user_search_attribute: 'mail|sn',
  user_enabled_attribute: 'accountFlags',
  user_disabled_bit_mask: 4,
  user_search_filter: '(employeeType=staff)',
  group_search_base: 'ou=groups,dc=example,dc=test',
  group_object_class: 'groupOfUniqueNames',
  group_name_attribute: 'description',
  group_search_attribute: 'ou',
  group_dn_attribute: 'dn',
  group_member_mapping_attribute: 'uniqueMember',
  group_member_user_attribute: 'dn',
};
const ldap = {
  ...directory,
  service_account_distinguished_name: 'cn=rancher,dc=example,dc=test',
  certificate: btoa(pem('CERTIFICATE', 'directory authority')),
  user_member_attribute: 'isMemberOf',
};
const groupFilter = { group_search_filter: '(cn=k8s-*)' };
const newBind = { service_account_password: 'second-bind-password', port: 389, tls: false, start_tls: true };
const nested = { nested_group_membership_enabled: true };

const saml = {
  rancher_api_host: 'https://rancher.example.test',
  idp_metadata_content: '<EntityDescriptor entityID="https://idp.example.test">\n</EntityDescriptor>\n',
  sp_cert: pem('CERTIFICATE', 'service provider'),
  sp_key: pem('PRIVATE KEY', 'first signing key'),
  uid_field: 'uid',
  user_name_field: 'email',
  display_name_field: 'givenName',
  groups_field: 'member',
};
const labelled = { labels: { team: 'identity' }, annotations: { owner: 'security' } };
const newKey = {
  sp_key: pem('PRIVATE KEY', 'second signing key'),
  groups_field: 'groups',
  labels: { tier: 'sso' },
  annotations: { owner: 'it' },
};
const entity = 'https://rancher.example.test/saml';

const oidc = {
  issuer: 'https://id.example.test',
  client_id: 'rancher-oidc-client',
  client_secret: 'first-client-secret',
  rancher_url: 'https://rancher.example.test/verify-auth',
  auth_endpoint: 'https://id.example.test/authorize',
  token_endpoint: 'https://id.example.test/token',
  userinfo_endpoint: 'https://id.example.test/userinfo',
  jwks_url: 'https://id.example.test/keys',
  scopes: 'openid profile email',
};
const newSecret = { client_secret: 'second-client-secret' };
const groups = { ...newSecret, groups_field: 'roles', group_search_enabled: true };
const laterOidc = {
  certificate: pem('CERTIFICATE', 'oidc client'),
  private_key: pem('PRIVATE KEY', 'oidc client key'),
  name_claim: 'nickname',
  email_claim: 'upn',
  end_session_endpoint: 'https://id.example.test/logout',
  pkce_method: 'S256',
  logout_all_enabled: true,
  logout_all_forced: true,
};
const after13 = { server: { version: '2.14' }, notInGo: 'The type came with release 14.' };

const github = { client_id: 'Iv1.0123456789abcdef', client_secret: 'first-client-secret' };
const enterprise = { ...newSecret, hostname: 'github.example.test' };

export const samples = [
  sample(
    'activedirectory',
    {
      ...directory,
      ...nested,
      ...groupFilter,
      service_account_username: 'svc-rancher',
      certificate: pem('CERTIFICATE', 'domain authority'),
    },
    { default_login_domain: 'EXAMPLE', connection_timeout: 8000 },
    newBind,
  ),
  sample('openldap', { ...ldap, ...nested }, groupFilter, newBind),
  sample('freeipa', ldap, groupFilter, newBind),
  sample('adfs', saml, labelled, newKey),
  sample('okta', saml, labelled, newKey),
  sample('keycloak', saml, labelled, { ...newKey, entity_id: entity }),
  sample('ping', saml, labelled, { ...newKey, entity_id_field: entity }),
  sample('generic_oidc', oidc, {}, groups),
  sample('keycloak_oidc', oidc, laterOidc, groups, after13),
  sample('cognito', oidc, laterOidc, groups, after13),
  sample(
    'azuread',
    {
      tenant_id: 'contoso-tenant',
      application_id: 'rancher-application',
      application_secret: 'first-application-secret',
      rancher_url: 'https://rancher.example.test/verify-auth-azure',
      auth_endpoint: 'https://login.example.test/contoso/oauth2/v2.0/authorize',
      token_endpoint: 'https://login.example.test/contoso/oauth2/v2.0/token',
      graph_endpoint: 'https://graph.example.test',
    },
    { endpoint: 'https://login.example.test/' },
    { application_secret: 'second-application-secret', group_membership_filter: "startswith(displayName,'k8s')" },
  ),
  sample('github', github, {}, enterprise),
  sample(
    'githubapp',
    { ...github, app_id: '41234', private_key: appKey },
    {},
    { ...enterprise, installation_id: '987' },
    { server: { version: '2.14' } },
  ),
];
