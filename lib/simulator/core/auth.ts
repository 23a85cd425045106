import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Clock, timestamp } from './clock';
import { randomSecret, randomSuffix } from './names';
import type { Store, Stored, Table } from './store';

export type Verb = 'get' | 'list' | 'create' | 'update' | 'delete';

/** Something that a restricted user may not do. */
export interface Denial {
  /** A v3 type such as `node`, or a v1 type such as `cluster.x-k8s.io.machine`. */
  readonly type: string | RegExp;
  /** @default - every verb */
  readonly verbs?: readonly Verb[];
  /** @default - every object */
  readonly id?: string;
}

export interface UserOptions {
  readonly username: string;
  /** @default - a random one */
  readonly password?: string;
  /** @default - the user may do anything */
  readonly deny?: readonly Denial[];
}

export interface User extends Stored {
  username: string;
  password: string;
  enabled?: boolean;
}

export interface Token extends Stored {
  userId: string;
  /** The secret half. */
  token: string;
  /** Milliseconds; 0 never expires. */
  ttl: number;
  expiresAt: string;
  /** False for a login session. */
  isDerived: boolean;
  enabled?: boolean;
  clusterId?: string;
}

export interface Caller {
  readonly user: User;
  readonly token: Token;
}

export const ADMIN_ID = 'user-admin';

/** The value to send as a bearer token. */
export const bearerOf = (token: Token): string => `${token.id}:${token.token}`;

/** Users, their tokens and what they may not do. */
export class Auth {
  readonly users: Table<User>;
  readonly tokens: Table<Token>;
  private readonly denials = new Map<string, readonly Denial[]>();
  private readonly callers = new WeakMap<IncomingMessage, Caller>();

  constructor(
    store: Store,
    private readonly clock: Clock,
  ) {
    this.users = store.table('user');
    this.tokens = store.table('token');
  }

  addUser({ username, password = randomSecret(), deny = [] }: UserOptions, id = `u-${randomSuffix()}`): User {
    this.denials.set(id, deny);
    const identity = { id, uuid: randomUUID(), created: this.clock.timestamp(), principalIds: [`local://${id}`] };
    return this.users.save({ ...identity, name: username, username, password, enabled: true });
  }

  mintToken(userId: string, fields: Partial<Token> = {}): Token {
    const { id = `token-${randomSuffix()}`, ttl = 0 } = fields;
    return this.tokens.save({
      token: randomSecret(),
      isDerived: true,
      enabled: true,
      authProvider: 'local',
      uuid: randomUUID(),
      created: timestamp(this.clock.unhurriedNow()),
      labels: { 'authn.management.cattle.io/token-userId': userId },
      ...fields,
      id,
      name: id,
      userId,
      ttl,
      expiresAt: this.expiry(ttl),
    });
  }

  /** When a token made now would expire; empty for never. */
  expiry(ttl: number): string {
    return ttl > 0 ? timestamp(this.clock.unhurriedNow() + ttl) : '';
  }

  isExpired(token: Token): boolean {
    return token.expiresAt !== '' && Date.parse(token.expiresAt) < this.clock.unhurriedNow();
  }

  /** Who sent the request, if its token is good. */
  authenticate(request: IncomingMessage): Caller | undefined {
    const [scheme = '', value = ''] = (request.headers.authorization ?? '').split(/ +/);
    const pairs: Record<string, string> = { bearer: value, basic: Buffer.from(value, 'base64url').toString() };
    const pair = pairs[scheme.toLowerCase()] ?? '';
    const token = this.tokens.get(pair.split(':')[0] ?? '');
    if (!token || bearerOf(token) !== pair || token.enabled === false || this.isExpired(token)) return undefined;
    if (token.clusterId && !new RegExp(`/clusters?/${token.clusterId}([/?]|$)`).test(request.url ?? ''))
      return undefined;
    const user = this.users.get(token.userId);
    if (!user || user.enabled === false) return undefined;
    this.callers.set(request, { user, token });
    return { user, token };
  }

  /** The sender of a request that passed authentication. */
  callerOf(request: IncomingMessage): Caller {
    const caller = this.callers.get(request);
    if (!caller) throw new Error('This route is not behind authentication.');
    return caller;
  }

  /** Whether some of the user's denials concern single objects. */
  deniesById(userId: string): boolean {
    return this.denials.get(userId)?.some(({ id }) => id !== undefined) ?? false;
  }

  may(userId: string, verb: Verb, type: string, id?: string): boolean {
    return !this.denials
      .get(userId)
      ?.some(
        (denial) =>
          (typeof denial.type === 'string' ? denial.type === type : type.search(denial.type) >= 0) &&
          (denial.verbs?.includes(verb) ?? true) &&
          (denial.id === undefined || denial.id === id),
      );
  }
}
