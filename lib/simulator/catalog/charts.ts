import type { Fields, Labels } from '../kubernetes/objects';

/** A Helm chart in a simulated repository. */
export interface Chart {
  readonly name: string;
  readonly versions: readonly string[];
  /** @default - none */
  readonly annotations?: Readonly<Labels>;
  /**
   * The chart's default values.
   *
   * @default - none
   */
  readonly values?: Readonly<Fields>;
}

function rancherChart(name: string, namespace: string, versions: string[]): Chart[] {
  const annotations = (releaseName: string): Labels => ({
    'catalog.cattle.io/certified': 'rancher',
    'catalog.cattle.io/namespace': namespace,
    'catalog.cattle.io/release-name': releaseName,
  });
  const crd = `${name}-crd`;
  return [
    { name, versions, annotations: { ...annotations(name), 'catalog.cattle.io/auto-install': `${crd}=match` } },
    { name: crd, versions, annotations: { ...annotations(crd), 'catalog.cattle.io/hidden': 'true' } },
  ];
}

/** What a repository holds unless a scenario has published something else at its address. */
export const STOCK_CHARTS: readonly Chart[] = [
  ...rancherChart('rancher-monitoring', 'cattle-monitoring-system', ['105.1.0+up61.3.2', '106.0.0+up66.7.1']),
  ...rancherChart('longhorn', 'longhorn-system', ['105.1.0+up1.7.2', '106.2.0+up1.8.1']),
  { name: 'cert-manager', versions: ['v1.16.3', 'v1.17.2'], values: { replicaCount: 1 } },
  { name: 'ingress-nginx', versions: ['4.11.5', '4.12.1'], values: { controller: { replicaCount: 1 } } },
  { name: 'podinfo', versions: ['6.7.0', '6.7.1', '6.8.0'], values: { replicaCount: 1 } },
];

/** The `Chart.yaml` of one version. */
export function chartMetadata({ name, annotations }: Chart, version: string): Fields {
  return { apiVersion: 'v2', name, version, appVersion: version.split('+up').at(-1), annotations };
}
