import type { IConstruct } from 'constructs';
import { fail } from '../core/objects';

const ROLES = ['etcd', 'control-plane', 'worker'] as const;

export type Role = (typeof ROLES)[number];

export interface Taint {
  readonly key: string;
  readonly value: string;

  /** @default 'NoSchedule' */
  readonly effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
}

export interface NodeOptions {
  /**
   * Labels for the Kubernetes nodes.
   *
   * @default - none
   */
  readonly labels?: Readonly<Record<string, string>>;

  /**
   * Taints for the Kubernetes nodes.
   *
   * @default - only those that Rancher puts on nodes that are not workers
   */
  readonly taints?: readonly Taint[];
}

export interface RoleFlags {
  readonly etcd: boolean;
  readonly controlPlane: boolean;
  readonly worker: boolean;
}

export function roleFlags(owner: IConstruct, roles: readonly Role[]): RoleFlags {
  if (roles.length === 0 || roles.some((role) => !ROLES.includes(role))) {
    fail(owner, `'roles' takes one or more of "etcd", "control-plane" and "worker", not ${JSON.stringify(roles)}.`);
  }
  return {
    etcd: roles.includes('etcd'),
    controlPlane: roles.includes('control-plane'),
    worker: roles.includes('worker'),
  };
}
