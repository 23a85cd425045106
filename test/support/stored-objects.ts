import { isDeepStrictEqual } from 'node:util';

/** What Rancher's controllers and its storage write, and no client decides. */
const BOOKKEEPING = new Set(
  `status conditions state transitioning transitioningMessage created createdTS creationTimestamp uuid uid
  resourceVersion generation managedFields expiresAt lastUsedAt`.split(/\s+/),
);

/** The random parts of generated names and secrets use these characters alone. */
const RANDOM = /(?<=^|[-:/=\s]|\bkubeconfig-user-[a-z0-9]{5})[bcdfghjklmnpqrstvwxz2456789]{5,54}(?![a-z0-9])/g;

/** A Go client omits some zero values and sends others, and Rancher reads both alike. */
function essence(value, depth = 0) {
  if (typeof value === 'string') return value.replace(RANDOM, '*') || undefined;
  if (typeof value !== 'object' || value === null) return value || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((element) => essence(element, depth + 1)) : undefined;
  const entries = Object.entries(value)
    .filter(([name]) => !(depth < 2 && BOOKKEEPING.has(name)))
    .map(([name, member]) => [name.replace(RANDOM, '*'), essence(member, depth + 1)])
    .filter(([, member]) => member !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * The simulator's objects that are new or changed since `baseline`, in a form that compares between two simulators:
 * by table and id, without random names, zero values or bookkeeping.
 */
export function objectsSince(baseline, simulator, ignoredTables) {
  const objects = {};
  for (const [table, stored] of Object.entries(simulator.snapshot())) {
    if (ignoredTables.test(table)) continue;
    for (const object of stored) {
      const before = baseline[table]?.find(({ id }) => id === object.id);
      if (before && isDeepStrictEqual(essence(before), essence(object))) continue;
      const name = `${table} ${essence(object.id)}`;
      objects[name] = name in objects ? [objects[name], essence(object)].flat() : essence(object);
    }
  }
  return objects;
}
