import { valueAt } from '../core/json';
import type { KubeObject, Labels } from './objects';
import { badRequest } from './status-error';

export type Predicate = (object: KubeObject) => boolean;

const SET_TERM = /^([\w./-]+)\s+(in|notin)\s*\((.*)\)$/;
const EQUALITY_TERM = /^([\w./-]+)\s*(==|=|!=)\s*(.*)$/;
const EXISTENCE_TERM = /^(!?)\s*([\w./-]+)$/;

function terms(selector: string): string[] {
  // A comma inside parentheses separates values, not terms.
  return selector
    .split(/,(?![^(]*\))/)
    .map((term) => term.trim())
    .filter(Boolean);
}

function labelTest(term: string): (labels: Labels) => boolean {
  const comparison = SET_TERM.exec(term) ?? EQUALITY_TERM.exec(term);
  if (comparison) {
    const [, key = '', operator, list = ''] = comparison;
    const values: (string | undefined)[] = list.split(',').map((value) => value.trim());
    const negated = operator === '!=' || operator === 'notin';
    return (labels) => values.includes(labels[key]) !== negated;
  }
  const [, not, key] = EXISTENCE_TERM.exec(term) ?? [];
  if (key === undefined) throw badRequest(`unable to parse requirement: ${term}`);
  return (labels) => Object.hasOwn(labels, key) === !not;
}

export function labelSelector(selector: string | null): Predicate {
  const tests = terms(selector ?? '').map(labelTest);
  return ({ metadata: { labels = {} } }) => tests.every((test) => test(labels));
}

const SELECTABLE_FIELDS: Record<string, string[]> = { Pod: ['spec.nodeName', 'status.phase'], Secret: ['type'] };

export function fieldSelector(selector: string | null, kind: string): Predicate {
  const selectable = ['metadata.name', 'metadata.namespace', ...(SELECTABLE_FIELDS[kind] ?? [])];
  const tests = terms(selector ?? '').map((term): Predicate => {
    const [, field = term, operator, value] = EQUALITY_TERM.exec(term) ?? [];
    if (!selectable.includes(field)) throw badRequest(`field label not supported: ${field}`);
    const path = field.split('.');
    return (object) => ((valueAt(object, path) ?? '') === value) !== (operator === '!=');
  });
  return (object) => tests.every((test) => test(object));
}

/** The one name that a field selector pins, which lets a user with access by name list. */
export function selectedName(selector: string | null): string | undefined {
  return /(?:^|,)metadata\.name==?([^,]+)/.exec(selector ?? '')?.[1];
}
