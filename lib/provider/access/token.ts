import { int } from '../../plugin/schema/fields';
import { declare } from '../core/declaration';
import { resourceOf } from '../core/resource';
import { lifetime, tokenFields, tokenLifeCycle, tokenStore } from './api-tokens';

const fields = {
  ...tokenFields,
  ttl: int("Its lifetime in seconds, up to Rancher's `auth-token-max-ttl-minutes`. Left out, that limit.", {
    computed: true,
    forceNew: true,
    format: lifetime,
  }),
};

export const resource = resourceOf(
  declare<typeof fields>({
    type: 'rancher2_token',
    description: "An API token for the user that the provider's own token belongs to.",
    fields,
    store: tokenStore,
    ...tokenLifeCycle,
  }),
);
