import { isDeepStrictEqual } from 'node:util';

/** What Rancher's controllers and its storage write, and no client decides. */
const BOOKKEEPING = new Set(
  `status conditions state transitioning transitioningMessage created createdTS creationTimestamp uuid
  resourceVersion generation managedFields expiresAt lastUsedAt caCert`.split(/\s+/),
);

/** The random parts of generated names and secrets use these characters alone. */
const RANDOM = /(?<=[-:])[bcdfghjklmnpqrstvwxz2456789]{5,54}(?![a-z0-9])|^[bcdfghjklmnpqrstvwxz2456789]{54}$/g;
const UID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function withoutChance(text) {
  // The address goes first, because a port such as 45678 also looks like the random part of a name.
  return UID.test(text) ? 'uid' : text.replace(/127\.0\.0\.1:\d+/g, 'rancher').replace(RANDOM, '*');
}

/** A Go client omits some zero values and sends others, and Rancher reads both alike. */
function essence(value, isBookkeeping = true) {
  if (typeof value === 'string') return withoutChance(value) || undefined;
  if (typeof value !== 'object' || value === null) return value || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((element) => essence(element, false)) : undefined;
  const entries = Object.entries(value)
    .filter(([name]) => !(isBookkeeping && BOOKKEEPING.has(name)))
    .map(([name, member]) => [withoutChance(name), essence(member, isBookkeeping && name === 'metadata')])
    .filter(([, member]) => member !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * The simulator's objects that are new or changed since `baseline`, in a form that compares between two simulators:
 * by `table id`, without random names, zero values or bookkeeping.
 */
export function objectsSince(baseline, simulator, ignored) {
  const objects = {};
  for (const [table, stored] of Object.entries(simulator.snapshot())) {
    for (const object of stored) {
      const name = withoutChance(`${table} ${object.id}`);
      const before = baseline[table]?.find(({ id }) => id === object.id);
      if (ignored.some((pattern) => pattern.test(name))) continue;
      if (before && isDeepStrictEqual(essence(before), essence(object))) continue;
      objects[name] = name in objects ? [objects[name], essence(object)].flat() : essence(object);
    }
  }
  return objects;
}
