import { CLUSTER_TYPES } from '../clusters';
import type { Field } from '../field';
import type { Rule, RuleInput } from '../rule';
import { quote } from '../wording';

interface Target {
  readonly form: RegExp;
  /** What the attribute takes. */
  readonly takes: string;
}

const CREDENTIAL_ID = 'the id of a cloud credential, such as "cattle-global-data:cc-abcde"';
const OBJECT_NAME = /^[a-z\d.-]+$/;

const TARGETS = {
  credential: { form: /:/, takes: CREDENTIAL_ID },
  // A cluster may also name a secret in its own namespace.
  credentialOrSecret: { form: /^(cattle-global-data:)?[a-z\d.-]+$/, takes: CREDENTIAL_ID },
  template: { form: /:/, takes: 'the id of a node template, such as "cattle-global-nt:nt-abcde"' },
  machineConfig: { form: OBJECT_NAME, takes: `the 'name' of a machine config, such as "nc-workers-abcde"` },
  secret: { form: OBJECT_NAME, takes: `the 'name' of a secret or config map, without its cluster or namespace` },
  cluster: { form: /^[^/]+$/, takes: `a management id: the 'cluster_v1_id' of a rancher2_cluster_v2` },
} satisfies Record<string, Target>;

function referencesOf({ config }: RuleInput): [readonly Field[], Target][] {
  const rke = config.get('rke_config');
  const pools = rke.get('machine_pools').items;
  const files = rke.get('machine_selector_files').items.flatMap((file) => file.get('file_sources').items);
  const logins = rke.get('registries', 'configs').items;
  // Rancher does not look at the cluster's credential unless a pool falls back on it.
  const needsDefault = pools.some((pool) => pool.get('cloud_credential_secret_name').isUnset);
  const credentials = [...(needsDefault ? [config] : []), ...pools].map((at) => at.get('cloud_credential_secret_name'));
  return [
    [[config.get('cloud_credential_id')], TARGETS.credential],
    [[config.get('node_template_id')], TARGETS.template],
    [[config.get('cluster_id')], TARGETS.cluster],
    [[...credentials, rke.get('etcd', 's3_config', 'cloud_credential_name')], TARGETS.credentialOrSecret],
    [pools.map((pool) => pool.get('machine_config', 'name')), TARGETS.machineConfig],
    [logins.flatMap((login) => [login.get('auth_config_secret_name'), login.get('tls_secret_name')]), TARGETS.secret],
    [files.flatMap((source) => [source.get('secret', 'name'), source.get('configmap', 'name')]), TARGETS.secret],
  ];
}

const reference: Rule = {
  id: 'reference-form',
  severity: 'error',
  description: "Another object's name where its id belongs, or its id where its name belongs.",
  types: [
    'rancher2_cluster_v2',
    'rancher2_node_pool',
    'rancher2_node_template',
    'rancher2_app_v2',
    'rancher2_catalog_v2',
  ],
  *check(input) {
    for (const [fields, { form, takes }] of referencesOf(input)) {
      for (const at of fields) {
        if (at.text === undefined || form.test(at.text.trim())) continue;
        yield { at, cause: `Rancher would find nothing under ${quote(at.text)}.`, fix: `'${at.key}' takes ${takes}.` };
      }
    }
  },
};

/** How "-----BEGIN" starts in base64. */
const ENCODED_PEM = 'LS0tLS1CRUdJT';

const certificate: Rule = {
  id: 'certificate-text',
  severity: 'error',
  description: "A CA certificate given as a file's path, or in base64 where Rancher takes PEM.",
  types: CLUSTER_TYPES,
  *check({ config }) {
    const bundles = config.get('rke_config', 'registries', 'configs').items.map((login) => login.get('ca_bundle'));
    const endpoints = ['local_auth_endpoint', 'cluster_auth_endpoint'].map((name) => config.get(name, 'ca_certs'));
    for (const at of [...bundles, ...endpoints]) {
      const text = at.text?.trim() ?? '';
      const mistake = text.startsWith(ENCODED_PEM) ? 'in base64' : /^\S+\.(pem|crt|cer)$/i.test(text) && 'a path';
      if (!mistake) continue;
      yield {
        at,
        cause: `'${at.key}' is ${mistake}, so nothing would trust the certificate.`,
        fix: 'Give the text that starts with "-----BEGIN CERTIFICATE-----", as file() reads it.',
        // The cluster comes up without a working endpoint, but not without its registry.
        severity: bundles.includes(at) ? undefined : 'warning',
      };
    }
  },
};

export const referenceRules = [reference, certificate];
