import { block, bool, string } from '../../plugin/schema/fields';
import type { JsonObject } from '../../plugin/values';
import { objectsAt, stringAt } from '../../rancher/json';
import type { Verdict } from '../../readiness/verdict';
import { waitFor } from '../../readiness/wait';
import { backupConfig } from '../clusters/rke/services';
import { normanMetadata } from '../core/common-fields';
import { dataSourceOf } from '../core/data-source';
import { declare } from '../core/declaration';
import { norman } from '../core/norman-store';
import { resourceOf } from '../core/resource';
import { requireRke1, rke1Only } from '../machines/rke1-only';

const declaration = declare({
  type: 'rancher2_etcd_backup',
  description:
    "One snapshot of an RKE1 cluster's etcd. Creating it waits until it is taken. Needs Rancher 2.11 or earlier.",
  fields: {
    cluster_id: string('The cluster. Its `rke_config` must have a `backup_config`.', {
      required: true,
      forceNew: true,
    }),
    name: string("The snapshot's name. Rancher makes one up when it is left out.", {
      computed: true,
      sticky: true,
      forceNew: true,
    }),
    namespace_id: string("The namespace that holds it, which is the cluster's id.", {
      computed: true,
      sticky: true,
      forceNew: true,
    }),
    manual: bool("Keep it out of the rotation of the cluster's regular snapshots.", { default: false }),
    filename: string("The snapshot's file or address. Rancher chooses it, whatever is set here.", {
      computed: true,
      sticky: true,
      format: { same: (a, b) => !!a === !!b },
    }),
    backup_config: block(
      "Has no effect: Rancher takes the snapshot with the cluster's settings.",
      backupConfig.fields,
      { computed: true, sticky: true, request: true },
    ),
    ...normanMetadata,
  },
  store: rke1Only(norman({ collection: 'etcdBackups', similarBy: ['clusterId'], importId: 'CLUSTER_ID:NAME' })),
  beforeWrite: (_write, { client }) => requireRke1(client),
  async afterWrite({ id, prior }, operation) {
    if (prior) return;
    const backups = operation.client.withoutRetries().v3('etcdBackups');
    const wait = { ...operation.waiting, subject: `etcd backup "${id}"`, goal: 'be taken', confirmations: 0 };
    await waitFor({ ...wait, observe: () => backups.get(id), assess });
  },
  observe: (_state, document) => ({ filename: stringAt(document, 'filename') ?? '' }),
});

/** By its conditions, because `transitioning` reads `error` while a snapshot runs. */
function assess(backup: JsonObject | undefined): Verdict {
  if (!backup) return { state: 'failed', reason: 'it was deleted' };
  const completed = objectsAt(backup, 'status', 'conditions').find(({ type }) => type === 'Completed');
  if (completed?.status === 'True') return { state: 'ready' };
  if (completed?.status === 'False') {
    const nextStep = "Check the cluster's etcd nodes and its backup_config, then apply again.";
    return { state: 'failed', reason: stringAt(completed, 'message') ?? 'Rancher could not take it', nextStep };
  }
  return {
    state: 'progressing',
    reason: completed ? 'Rancher is taking it' : 'Rancher has not started it',
    nextStep: 'Check that the cluster is active, and that its rke_config has a backup_config.',
  };
}

export const resource = resourceOf(declaration);
export const dataSource = dataSourceOf(declaration, { by: { cluster_id: 'required', name: 'required' } });
