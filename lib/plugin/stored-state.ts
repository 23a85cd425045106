import { coerce } from './coerce';
import { type Field, type Fields, mapFields } from './schema/fields';
import { isJsonObject, type Json, type JsonObject, type Value, type Values } from './values';

/**
 * Opens a state as Terraform stores it. Attributes that the schema lacks are dropped, and those that the state lacks
 * take their default, so that a release which adds one plans no change.
 */
export function openStoredState(fields: Fields, stored: JsonObject): Values {
  return mapFields(fields, (field, name) => openField(field, stored[name]));
}

function openField(field: Field, stored: Json | undefined): Value {
  if (field.kind === 'attribute') {
    if (stored === undefined) return field.formerDefault ?? field.default ?? null;
    // A null inside a map stands for a key that the configuration leaves out conditionally.
    if (field.type === 'map' && isJsonObject(stored) && Object.values(stored).includes(null)) return stored as Values;
    return stored === null ? null : coerce(field, stored);
  }
  const elements = (Array.isArray(stored) ? stored : stored == null ? [] : [stored]).map((element) =>
    openStoredState(field.fields, isJsonObject(element) ? element : {}),
  );
  return field.kind === 'blocks' ? elements : (elements[0] ?? null);
}
