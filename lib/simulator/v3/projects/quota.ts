import { invalid } from '../../core/errors';
import { objectOf, textOf } from '../../core/json';

const FACTORS: Record<string, number> = {
  ...{ n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 },
  ...{ Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50, Ei: 2 ** 60 },
};

/** In thousandths, so that sums of CPU shares are exact. */
function amountsOf(quota: unknown): Map<string, number> {
  const { extended, ...named } = objectOf(objectOf(quota).limit);
  const limits = Object.entries({ ...named, ...objectOf(extended) }).filter(([, text]) => text);
  return new Map(
    limits.map(([name, text]) => {
      const unit = /[a-zA-Z]*$/.exec(textOf(text))?.[0] ?? '';
      return [name, Math.round(parseFloat(textOf(text)) * (FACTORS[unit] ?? 1) * 1000)];
    }),
  );
}

/** A share must limit what the project's quota limits, and fit into it beside the shares that are taken. */
export function checkQuota(field: string, share: unknown, quota: unknown, taken: unknown[] = []): void {
  const [wanted, limits] = [amountsOf(share), amountsOf(quota)];
  if (wanted.size !== limits.size || [...limits.keys()].some((name) => !wanted.has(name))) {
    throw invalid('MissingRequired', 'does not have all fields defined on a project quota', field);
  }
  const shares = [wanted, ...taken.map(amountsOf)];
  const exceeded = [...limits]
    .filter(([name, limit]) => shares.reduce((sum, each) => sum + (each.get(name) ?? 0), 0) > limit)
    .map(([name]) => name);
  if (exceeded.length > 0) {
    throw invalid('MaxLimitExceeded', `exceeds projectLimit on fields: ${exceeded.join(',')}`, field);
  }
}
