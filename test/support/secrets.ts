import { provider } from '../../lib/provider';

export const MARKER = 'Zq7Marker';

/** Calls `change` on each text that Terraform would mask, and returns the values with its results. */
export function mapSecrets(fields, values, change, masked = false) {
  const inText = (value, field) => {
    if (typeof value === 'string') return change(value, field);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((member) => inText(member, field));
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inText(member, field)]));
  };
  const inField = (field, value) => {
    const isMasked = masked || field.sensitive;
    if (!field.fields) return isMasked ? inText(value, field) : value;
    const inBlock = (block) => block && mapSecrets(field.fields, block, change, isMasked);
    return Array.isArray(value) ? value.map(inBlock) : inBlock(value);
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, inField(fields[name], value)]));
}

/** The server must already know these values, so none can be planted. */
const GIVEN = {
  rancher2_bootstrap: ({ initial_password }) => initial_password,
  rancher2_custom_user_token: ({ password }) => password,
  rancher2_cluster: ({ gke_config_v2 }) => gke_config_v2?.google_credential_secret,
};

/** A sample's configuration with the marker in each of its secrets, in a place where its format allows it. */
export async function withMarkers({ type }, config) {
  const { fields } = await provider.resources[type]();
  return mapSecrets(fields, config, (text, { format, type: fieldType }) => {
    if (text === GIVEN[type]?.(config)) return text;
    const isAccepted = (planted) => !format?.check?.(fieldType === 'string' ? planted : { key: planted });
    const candidates = [
      // The last value of a YAML or JSON document.
      text.replace(/^([^]*:\s*"?)([A-Za-z]\w*)(?![\w"]*:)/, `$1${MARKER}$2`),
      text.includes('\n') ? `${MARKER}\n${text}` : `${MARKER}-${text}`,
      btoa(`${MARKER}-planted\n${Buffer.from(text, 'base64').toString('latin1')}`),
    ];
    const planted = candidates.find((candidate) => candidate !== text && isAccepted(candidate));
    if (!planted) throw new Error(`No marker fits into ${text}`);
    return planted;
  });
}

/** The secrets that Rancher has made: API tokens, those in kubeconfigs, and registration tokens. */
export function secretsOfServer(simulator): string[] {
  const { token = [], clusterRegistrationToken = [] } = simulator.snapshot();
  return [...token, ...clusterRegistrationToken].map((object) => object.token).filter(Boolean);
}

/** The places where the marker or one of the secrets shows, as it is or in base64. */
export function leaksIn(text: string, secrets: string[]): string[] {
  const decoded = (text.match(/[\w+/]{16,}/g) ?? []).map((word) => Buffer.from(word, 'base64').toString());
  return [text, ...decoded].flatMap((part) =>
    [MARKER, ...secrets].flatMap((secret) => {
      const at = part.indexOf(secret);
      return at < 0 ? [] : [part.slice(Math.max(0, at - 80), at + 40)];
    }),
  );
}

/** Makes Rancher refuse the next write, and quote every value that it was sent. */
export function refuseAndQuote(simulator, more = {}) {
  const texts = (json) => (typeof json === 'object' && json ? Object.values(json).flatMap(texts) : [json]);
  const fault = {
    status: 422,
    code: 'InvalidBodyContent',
    when: ({ method, body }) => {
      fault.message = `cannot use ${JSON.stringify(body)}: bad values ${texts(body).join(' and ')}`;
      return method !== 'GET' && leaksIn(fault.message, []).length > 0;
    },
    ...more,
  };
  return simulator.faults.add(fault);
}
