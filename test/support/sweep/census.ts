import { withoutChance } from '../stored-objects';

/** A login or a kubeconfig whose reply was lost leaves a token that expires, and Helm records each of its commands. */
function isHistory(table: string, { id, isDerived }): boolean {
  if (table === 'token') return !isDerived || id.startsWith('kubeconfig-');
  return table.endsWith('catalog.cattle.io.operation') || id.includes('sh.helm.release');
}

/**
 * What an empty plan cannot show: how many objects of each type the server holds, how many of our markers are on them,
 * and which of the given secrets, which it never returns, have reached it.
 */
export function census(simulator, secrets: string[]): Record<string, number> {
  const snapshot = simulator.snapshot();
  const text = JSON.stringify(snapshot);
  const counts = { markers: text.split('cdktf-rancher2/').length - 1 };
  for (const [table, objects] of Object.entries(snapshot)) {
    const name = withoutChance(table.replace(/^[^/]+\//, ''));
    const count = objects.filter((object) => !isHistory(table, object)).length;
    if (count > 0) counts[name] = (counts[name] ?? 0) + count;
  }
  for (const secret of secrets)
    counts[`"${withoutChance(secret)}"`] = Number(text.includes(JSON.stringify(secret.trim()).slice(1, -1)));
  return counts;
}
