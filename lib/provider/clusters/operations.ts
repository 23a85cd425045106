import type { Operation } from '../../readiness/provisioned/objects';

/** The day-2 operations, by the block of `rke_config` that requests each. */
export const OPERATIONS: Readonly<Record<string, Operation>> = {
  etcd_snapshot_create: 'etcdSnapshotCreate',
  etcd_snapshot_restore: 'etcdSnapshotRestore',
  rotate_certificates: 'rotateCertificates',
  rotate_encryption_keys: 'rotateEncryptionKeys',
};
