import { type Attribute, bool } from '../../../plugin/schema/fields';

/** The cloud chooses when it is left out, and most such settings cannot be reset. */
export const chosen = { computed: true, sticky: true } as const;
export const required = { required: true } as const;
export const hiddenSecret = { sensitive: true, writeOnly: true } as const;

export const imported = bool('Registers a cluster that already exists, and manages only the settings given here.', {
  default: false,
});

export const off = (description: string): Attribute => bool(description, { default: false });
export const on = (description: string): Attribute => bool(description, { default: true });
