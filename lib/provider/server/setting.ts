import { string } from '../../plugin/schema/fields';
import { normanMetadata } from '../core/common-fields';
import { dataSourceOf } from '../core/data-source';
import { declare } from '../core/declaration';
import { norman } from '../core/norman-store';
import { resourceOf } from '../core/resource';

const declaration = declare({
  type: 'rancher2_setting',
  description: "One of Rancher's settings. Destroying it resets a built-in setting, and deletes one of your own.",
  fields: {
    name: string("The setting's name, such as `server-url`.", { required: true, forceNew: true }),
    value: string("Its value. Empty means Rancher's default.", { required: true }),
    ...normanMetadata,
  },
  store: norman({ collection: 'settings', uniqueBy: ['name'], importId: 'NAME' }),
  timeouts: false,
  existingId: ({ name }) => name,
  prepare(body, { planned }) {
    if (planned.value === '') body.value = '';
  },
  // Rancher shows the default in place of an empty value.
  observe: (_state, document, _operation, prior) =>
    prior.value === '' && document.source === 'default' ? { value: '' } : {},
  async remove({ id }, { client }, deleteObject) {
    const settings = client.v3('settings');
    const live = await settings.get(id);
    if (live?.creatorId) await deleteObject();
    else if (live?.customized) await settings.update(id, { value: '' }, { repeatable: true });
  },
});

export const resource = resourceOf(declaration);
export const dataSource = dataSourceOf(declaration, {
  by: { name: 'required' },
  only: ['value'],
  find: async ({ name }, { client }) => [(await client.v3('settings').get(name as string)) ?? []].flat(),
});
