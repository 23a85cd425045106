/** One kind of object that an API server stores. */
export interface Kind {
  /** Empty for the core group. */
  readonly group: string;
  /** The served versions; objects are stored in the first. */
  readonly versions: readonly [string, ...string[]];
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Part of Kubernetes itself rather than a custom resource: takes strategic merge patches, has no generation. */
  readonly builtIn: boolean;
  /** `status` is a subresource, so ordinary writes leave it alone. */
  readonly hasStatus: boolean;
  /** Exists only in the cluster that runs Rancher. */
  readonly localOnly: boolean;
}

/** Declares a namespaced custom resource of the local cluster, unless `traits` says otherwise. */
export function defineKind(apiVersion: string, kind: string, traits: Partial<Kind> = {}): Kind {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  const lower = kind.toLowerCase();
  const plural = lower.endsWith('s') ? `${lower}es` : `${lower}s`;
  const defaults = { namespaced: true, builtIn: false, hasStatus: true, localOnly: true };
  return { group, versions: [version], kind, plural, ...defaults, ...traits };
}

export function apiVersionOf(kind: Kind, version = kind.versions[0]): string {
  return kind.group ? `${kind.group}/${version}` : version;
}

/** As Kubernetes names it in messages: `clusters.provisioning.cattle.io`. */
export function resourceName({ plural, group }: Kind): string {
  return group ? `${plural}.${group}` : plural;
}

/** As Steve names it: `provisioning.cattle.io.cluster` in `type`, the plural in links. */
export function steveType(kind: Kind, form: 'singular' | 'plural' = 'singular'): string {
  const name = form === 'plural' ? kind.plural : kind.kind.toLowerCase();
  return kind.group ? `${kind.group}.${name}` : name;
}

const builtIn = { builtIn: true, localOnly: false };

export const NAMESPACE = defineKind('v1', 'Namespace', { ...builtIn, namespaced: false });
export const SECRET = defineKind('v1', 'Secret', { ...builtIn, hasStatus: false });
export const CONFIG_MAP = defineKind('v1', 'ConfigMap', { ...builtIn, hasStatus: false });
export const NODE = defineKind('v1', 'Node', { ...builtIn, namespaced: false });
export const POD = defineKind('v1', 'Pod', builtIn);
export const STORAGE_CLASS = defineKind('storage.k8s.io/v1', 'StorageClass', {
  ...builtIn,
  namespaced: false,
  hasStatus: false,
});
export const CLUSTER_PROXY_CONFIG = defineKind('management.cattle.io/v3', 'ClusterProxyConfig', { hasStatus: false });
