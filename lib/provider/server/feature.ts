import { DiagnosticError } from '../../plugin/diagnostics';
import { bool, string } from '../../plugin/schema/fields';
import { booleanAt, stringAt } from '../../rancher/json';
import { waitFor } from '../../readiness/wait';
import { normanMetadata } from '../core/common-fields';
import { declare } from '../core/declaration';
import { norman } from '../core/norman-store';
import { resourceOf } from '../core/resource';

/** Rancher still answers for a few seconds before it restarts. */
const LOOKS_AFTER_RESTART = 3;

export const resource = resourceOf(
  declare({
    type: 'rancher2_feature',
    description: "One of Rancher's feature flags. Some restart Rancher. Destroying it leaves the flag as it is.",
    fields: {
      name: string("The flag's name, such as `continuous-delivery`.", { required: true, forceNew: true }),
      value: bool('Whether the feature is on.', { default: false }),
      ...normanMetadata,
    },
    store: norman({ collection: 'features', uniqueBy: ['name'], importId: 'NAME' }),
    timeouts: false,
    existingId: ({ name }) => name,
    async beforeWrite({ prior, planned: { name } }, { client }) {
      if (prior) return;
      const names = (await client.v3('features').list()).map((feature) => stringAt(feature, 'id'));
      if (names.includes(name)) return;
      throw new DiagnosticError(`This Rancher has no feature "${name}"`, `It has ${names.join(', ')}.`, ['name']);
    },
    async afterWrite({ prior, planned, id, document }, { client, waiting }) {
      if (booleanAt(document, 'status', 'dynamic') || prior?.value === planned.value) return;
      await waitFor({
        ...waiting,
        subject: 'Rancher',
        goal: `be back after the change to the feature "${id}"`,
        confirmations: LOOKS_AFTER_RESTART,
        observe: () => client.withoutRetries().v3('features').get(id),
        assess: () => ({ state: 'ready' }),
      });
    },
    remove: () => Promise.resolve(),
  }),
);
