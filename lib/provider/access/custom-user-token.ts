import { DiagnosticError } from '../../plugin/diagnostics';
import { int, type State, string } from '../../plugin/schema/fields';
import type { RancherClient } from '../../rancher/client';
import { isRancherError } from '../../rancher/errors';
import { whileLoggedIn } from '../../rancher/tokens';
import { declare } from '../core/declaration';
import { resourceOf } from '../core/resource';
import type { Objects, Store } from '../core/store';
import { lifetime, tokenFields, tokenLifeCycle, tokenStore } from './api-tokens';

const fields = {
  username: string('The local user that the token is for.', { required: true, forceNew: true, api: false }),
  password: string("That user's password.", { required: true, forceNew: true, sensitive: true, api: false }),
  ...tokenFields,
  ttl: int("Its lifetime in seconds, up to Rancher's `auth-token-max-ttl-minutes`. 0 means that limit.", {
    default: 0,
    forceNew: true,
    format: lifetime,
  }),
  temp_token: string('Empty: no login outlives its use.', { output: true, sensitive: true, api: false }),
  temp_token_id: string('Empty: no login outlives its use.', { output: true, api: false }),
};

/** Rancher shows a token to its owner alone. The token itself proves that while it works, and a login otherwise. */
function open(client: RancherClient, values: State<typeof fields>): Objects {
  const { username, password, token, user_id, cluster_id } = values;
  const login = { username, passwords: [password, password.trim()] };

  function explain(error: unknown): never {
    if (!isRancherError(error, 'unauthorized', 'forbidden')) throw error;
    throw new DiagnosticError(
      `Cannot act as the user "${username}"`,
      `${error.message.split('\n')[0]}\n\nCheck "username" and "password", and that the user is enabled. If the ` +
        'password has changed since the token was made, forget the token:\n\n' +
        '  terraform state rm rancher2_custom_user_token.NAME',
    );
  }

  async function asOwner<T>(work: (objects: Objects) => Promise<T>): Promise<T | undefined> {
    try {
      if (token && !cluster_id) return await work(tokenStore.open(client.withToken(token), values));
    } catch (error) {
      if (!isRancherError(error, 'unauthorized')) throw error;
    }
    return whileLoggedIn(client, login, (session) => work(tokenStore.open(session, values))).catch(
      async (error: unknown) => {
        const isRefused = isRancherError(error, 'unauthorized');
        // A user's tokens go with the user.
        return isRefused && user_id && !(await client.v3('users').get(user_id)) ? undefined : explain(error);
      },
    );
  }

  return {
    ...tokenStore.open(client, values),
    create: (body) =>
      whileLoggedIn(client, login, (session) => tokenStore.open(session, values).create(body)).catch(explain),
    get: (id) => asOwner((objects) => objects.get(id)),
    delete: (id) => asOwner((objects) => objects.delete(id)),
  };
}

const store: Store = { ...tokenStore, open: (client, values) => open(client, values as State<typeof fields>) };

const declaration = declare({
  type: 'rancher2_custom_user_token',
  description: 'An API token for a local user, made by logging in as them.',
  fields,
  store,
  ...tokenLifeCycle,
  observe: (state) => ({ ...tokenLifeCycle.observe(state), temp_token: '', temp_token_id: '' }),
});

/** An import has neither the token nor the password, and so no way to see it. */
export const resource = { ...resourceOf(declaration), import: undefined, importId: undefined };
