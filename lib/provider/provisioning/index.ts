import type { Family } from '../core/family';

export const provisioning: Family = {
  resources: { rancher2_cluster_v2: async () => (await import('./cluster')).resource },
  dataSources: { rancher2_cluster_v2: async () => (await import('./cluster')).dataSource },
};
