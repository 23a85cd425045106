import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../core/json';
import { formatHelmData } from './helm-release';
import { CLUSTER_PROXY_CONFIG, CONFIG_MAP, type Kind, NAMESPACE, POD, SECRET, STORAGE_CLASS } from './kinds';
import { type Admission, type Kubernetes, LOCAL } from './kubernetes';
import type { KubeObject } from './objects';
import { badRequest, invalid, StatusError } from './status-error';

const NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease', 'cattle-system'];
const LOCAL_NAMESPACES = ['local', 'fleet-default', 'fleet-local', 'cattle-global-data'];
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
const REQUIRED_SECRET_KEYS: Record<string, string[]> = {
  'kubernetes.io/tls': ['tls.crt', 'tls.key'],
  'kubernetes.io/dockerconfigjson': ['.dockerconfigjson'],
  'kubernetes.io/ssh-auth': ['ssh-privatekey'],
};

function keepFields(kind: Kind, object: KubeObject, old: KubeObject | undefined, fields: string[], why: string): void {
  const changed = old && fields.find((field) => !isDeepStrictEqual(old[field], object[field]));
  if (changed) throw invalid(kind, object.metadata.name, changed, why);
}

function admitData(kind: Kind, object: KubeObject, old: KubeObject | undefined): void {
  if (Object.keys(object.data ?? {}).length === 0) delete object.data;
  if (!old?.immutable) return;
  keepFields(kind, object, old, ['data', 'immutable'], 'Forbidden: field is immutable when `immutable` is set');
}

function admitSecret(secret: KubeObject, { old }: Admission): void {
  const data = isObject(secret.data) ? secret.data : {};
  if (Object.values(data).some((value) => typeof value !== 'string' || value.length % 4 || !BASE64.test(value))) {
    throw badRequest('Secret in version "v1" cannot be handled as a Secret: illegal base64 data');
  }
  for (const [key, text] of Object.entries(isObject(secret.stringData) ? secret.stringData : {})) {
    data[key] = Buffer.from(String(text)).toString('base64');
  }
  const type = typeof secret.type === 'string' && secret.type ? secret.type : 'Opaque';
  delete secret.stringData;
  delete secret._type;
  Object.assign(secret, { data, type });

  const basicAuth = type === 'kubernetes.io/basic-auth' && !('password' in data) ? ['username'] : [];
  const missing = (REQUIRED_SECRET_KEYS[type] ?? basicAuth).find((key) => !(key in data));
  if (missing) throw invalid(SECRET, secret.metadata.name, `data[${missing}]`, 'Required value');
  keepFields(SECRET, secret, old, ['type'], `Invalid value: "${type}": field is immutable`);
  admitData(SECRET, secret, old);
}

function admitNamespace(namespace: KubeObject): void {
  const { metadata } = namespace;
  metadata.labels = { ...metadata.labels, 'kubernetes.io/metadata.name': metadata.name };
  Object.assign(namespace, { spec: { finalizers: ['kubernetes'] }, status: namespace.status ?? { phase: 'Active' } });
}

function admitStorageClass(storageClass: KubeObject, { old }: Admission): void {
  if (!storageClass.provisioner)
    throw invalid(STORAGE_CLASS, storageClass.metadata.name, 'provisioner', 'Required value');
  storageClass.reclaimPolicy ??= 'Delete';
  storageClass.volumeBindingMode ??= 'Immediate';
  const fixed = ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'];
  keepFields(STORAGE_CLASS, storageClass, old, fixed, 'Forbidden: updates to this field are forbidden.');
}

function admitProxyConfig({ metadata }: KubeObject, { store, old }: Admission): void {
  if (old || store.list(CLUSTER_PROXY_CONFIG, metadata.namespace).length === 0) return;
  throw new StatusError(409, 'Conflict', 'there may only be one clusterproxyconfig object defined per cluster');
}

/** The plain kinds, and the namespaces that a cluster starts with. */
export function registerCoreKinds(kubernetes: Kubernetes): void {
  kubernetes.register(NAMESPACE, { admit: admitNamespace });
  kubernetes.register(SECRET, { admit: admitSecret, format: formatHelmData });
  kubernetes.register(CONFIG_MAP, { admit: (object, { old }) => admitData(CONFIG_MAP, object, old) });
  kubernetes.register(POD, { admit: (pod) => (pod.status ??= { phase: pod.spec?.nodeName ? 'Running' : 'Pending' }) });
  kubernetes.register(STORAGE_CLASS, { admit: admitStorageClass });
  kubernetes.register(CLUSTER_PROXY_CONFIG, { admit: admitProxyConfig });
  kubernetes.seed((store) => {
    for (const name of [...NAMESPACES, ...(store.clusterId === LOCAL ? LOCAL_NAMESPACES : [])]) {
      store.ensureNamespace(name);
    }
  });
}
