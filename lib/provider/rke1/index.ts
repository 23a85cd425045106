import type { Family } from '../core/family';

export const rke1: Family = {
  resources: {
    rancher2_cluster_template: async () => (await import('./cluster-template')).resource,
    rancher2_etcd_backup: async () => (await import('./etcd-backup')).resource,
  },
  dataSources: {
    rancher2_cluster_template: async () => (await import('./cluster-template')).dataSource,
    rancher2_etcd_backup: async () => (await import('./etcd-backup')).dataSource,
  },
};
