import type { Diagnostic } from './diagnostics';
import type { Field, Fields } from './schema/fields';
import { elementsOf, isValues, type Value } from './values';

/** Hiding anything shorter would garble ordinary words, and so give the secret away. */
const SHORTEST_HIDDEN = 6;

/** Every text that a sensitive field holds. */
export function secretsIn(fields: Fields, values: Value | undefined): string[] {
  if (!isValues(values)) return [];
  return Object.entries(fields).flatMap(([name, field]) => secretsOf(field, values[name] ?? null));
}

function secretsOf(field: Field, value: Value): string[] {
  if (field.kind === 'block') return secretsIn(field.fields, value);
  if (field.kind === 'blocks') return elementsOf(value).flatMap((element) => secretsIn(field.fields, element));
  if (!field.sensitive || value === field.default) return [];
  const members = typeof value === 'object' && value !== null ? Object.values(value) : [value];
  return members.filter((member) => typeof member === 'string').map((text) => text.trim());
}

/** Servers quote the values that they refuse, as they are or encoded. */
export function redact(diagnostic: Diagnostic, secrets: readonly string[]): Diagnostic {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_HIDDEN)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), Buffer.from(secret).toString('base64')])
    .sort((a, b) => b.length - a.length);
  const hide = (text: string): string => forms.reduce((rest, form) => rest.replaceAll(form, '(sensitive)'), text);
  return { ...diagnostic, summary: hide(diagnostic.summary), detail: diagnostic.detail && hide(diagnostic.detail) };
}
