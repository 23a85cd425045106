import type { Family } from '../core/family';

export const machines: Family = {
  resources: {
    rancher2_cluster_driver: async () => (await import('./driver-resources')).clusterDriver,
    rancher2_node_driver: async () => (await import('./driver-resources')).nodeDriver,
    rancher2_cloud_credential: async () => (await import('./cloud-credential')).resource,
    rancher2_machine_config_v2: async () => (await import('./machine-config')).resource,
    rancher2_node_pool: async () => (await import('./node-pool')).resource,
    rancher2_node_template: async () => (await import('./node-template')).resource,
  },
  dataSources: {
    rancher2_cluster_driver: async () => (await import('./driver-resources')).clusterDriverSource,
    rancher2_node_driver: async () => (await import('./driver-resources')).nodeDriverSource,
    rancher2_cloud_credential: async () => (await import('./cloud-credential')).dataSource,
    rancher2_node_pool: async () => (await import('./node-pool')).dataSource,
    rancher2_node_template: async () => (await import('./node-template')).dataSource,
  },
};
