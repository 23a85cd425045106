import { vsphereRules } from './checks/vsphere';
import type { Rule } from './rule';

/** Every rule, under the heading that the docs give it. */
export const RULES_BY_TOPIC: Readonly<Record<string, readonly Rule[]>> = {
  'vSphere machines': vsphereRules,
};

export const RULES: readonly Rule[] = Object.values(RULES_BY_TOPIC).flat();
