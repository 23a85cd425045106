import { vsphereTemplate } from '../machines';
import { RKE2, vsphereCredential, vsphereMachineConfig } from '../rke2';
import type { Sample } from '../samples';

/** Resources that are applied in order and destroyed in reverse. */
export interface Stack extends Pick<Sample, 'server' | 'settings' | 'setup'> {
  title: string;
  /** Ends in a wait for its cluster, so that nothing may still be moving after an apply. */
  waits?: boolean;
  /** `config` gets the states so far by name, with the result of `setup` as `given`, and whether this is the update. */
  resources: Record<string, { type: string; config(states, updated: boolean): object }>;
}

const credential = {
  type: 'rancher2_cloud_credential',
  config: (_, updated) => ({
    ...vsphereCredential,
    vsphere_credential_config: {
      ...vsphereCredential.vsphere_credential_config,
      password: updated ? 'rotated-password' : 'first-password',
    },
  }),
};

export const rke1Stack: Stack = {
  title: 'the RKE1 stack',
  waits: true,
  resources: {
    credential,
    template: {
      type: 'rancher2_node_template',
      config: ({ credential }, updated) =>
        vsphereTemplate({ memory_size: updated ? '16384' : '8192' }, { cloud_credential_id: credential.id }),
    },
    cluster: {
      type: 'rancher2_cluster',
      config: (_, updated) => ({
        name: 'prod',
        rke_config: {
          kubernetes_version: updated ? 'v1.27.11-rancher1-1' : 'v1.26.11-rancher2-1',
          enable_cri_dockerd: true,
        },
      }),
    },
    pool: {
      type: 'rancher2_node_pool',
      config: ({ cluster, template }, updated) => ({
        cluster_id: cluster.id,
        node_template_id: template.id,
        name: 'all',
        hostname_prefix: 'all-',
        quantity: updated ? 3 : 1,
        etcd: true,
        control_plane: true,
        worker: true,
      }),
    },
    sync: {
      type: 'rancher2_cluster_sync',
      config: ({ cluster, pool }) => ({
        cluster_id: cluster.id,
        triggers: { cluster: cluster.rollout_id, pool: pool.rollout_id },
      }),
    },
  },
};

export const rke2Stack: Stack = {
  title: 'the RKE2 stack',
  waits: true,
  resources: {
    credential,
    machines: {
      type: 'rancher2_machine_config_v2',
      config: (_, updated) => vsphereMachineConfig('linux', { memory_size: updated ? '16384' : '8192' }),
    },
    cluster: {
      type: 'rancher2_cluster_v2',
      config: ({ credential, machines: { kind, name } }, updated) => ({
        name: 'prod',
        kubernetes_version: updated ? RKE2.newer : RKE2.older,
        cloud_credential_secret_name: credential.id,
        rke_config: {
          machine_pools: [
            {
              name: 'all',
              machine_config: { kind, name },
              etcd_role: true,
              control_plane_role: true,
              worker_role: true,
            },
          ],
        },
      }),
    },
    sync: {
      type: 'rancher2_cluster_sync',
      config: ({ cluster, machines }) => ({
        cluster_id: cluster.cluster_v1_id,
        triggers: { cluster: cluster.rollout_id, machines: machines.rollout_id },
      }),
    },
  },
};

export function stackOf(sample: Sample & { title: string }): Stack {
  const config = ({ given }, updated) => (updated ? sample.update(given) : sample.create(given));
  return { ...sample, resources: { resource: { type: sample.type, config } } };
}
