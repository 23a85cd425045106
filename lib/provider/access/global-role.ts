import { bool, string, stringList } from '../../plugin/schema/fields';
import { normanMetadata } from '../core/common-fields';
import { dataSourceOf } from '../core/data-source';
import { declare } from '../core/declaration';
import { norman } from '../core/norman-store';
import { resourceOf } from '../core/resource';
import { policyRules } from './policy-rules';

const inherited_cluster_roles = stringList('Ids of role templates that its holders get in every downstream cluster.');

const declaration = declare({
  type: 'rancher2_global_role',
  description: 'A set of permissions on Rancher itself.',
  fields: {
    name: string("The role's name.", { required: true }),
    description: string('What it is for.', { computed: true }),
    new_user_default: bool('Gives the role to every new user.', { default: false }),
    rules: policyRules('What the role allows.'),
    inherited_cluster_roles,
    builtin: bool('Whether it comes with Rancher.', { output: true }),
    uuid: string("The role's Kubernetes UID.", { output: true }),
    ...normanMetadata,
  },
  store: norman({ collection: 'globalRoles' }),
});

export const resource = resourceOf(declaration);
export const dataSource = dataSourceOf(declaration, { by: { name: 'required' }, fields: { inherited_cluster_roles } });
