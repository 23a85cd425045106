import type { DataSource } from '../../plugin/definitions';
import { DiagnosticError } from '../../plugin/diagnostics';
import { bool, string } from '../../plugin/schema/fields';
import { objectsAt, stringAt } from '../../rancher/json';
import type { ProviderContext } from '../core/context';
import { Operation } from '../core/operation';

export const dataSource: DataSource<ProviderContext> = {
  description: "Finds a user or a group in the login provider of the token's user, or among the local users.",
  fields: {
    id: string("The principal's id, such as `local://u-abcde`.", { output: true }),
    name: string('The name, or how it starts.', { required: true }),
    type: string('What to look for.', { default: 'user', oneOf: ['user', 'group'] }),
    exact_match: bool('Accepts only a principal with exactly this name, rather than the first match.', {
      default: false,
    }),
  },
  async read(config, call) {
    const { client } = await Operation.start('read', call);
    const name = config.name as string;
    const type = ((config.type as string | null) || 'user').toLowerCase();
    const exact_match = config.exact_match === true;
    const reply = await client
      .v3('principals')
      .collectionAction('search', { name, principalType: type }, { repeatable: true });
    const similar = objectsAt(reply, 'data');
    const matches = similar.filter((principal) => !exact_match || principal.name === name);
    const [id, ...others] = matches.map((principal) => stringAt(principal, 'id') ?? '');
    const names = similar.map((principal) => JSON.stringify(principal.name)).join(', ');
    if (id === undefined) {
      throw new DiagnosticError(
        `Found no ${type} named "${name}"`,
        names ? `Similar names are ${names}.` : "Check the spelling, and that the token's user logs in the same way.",
      );
    }
    if (others.length > 0) {
      const detail = `Took ${id}, the first of ${names}. Give the whole name and set exact_match to be sure.`;
      call.report({ severity: 'warning', summary: `More than one ${type} matches "${name}"`, detail });
    }
    return { id, name, type, exact_match };
  },
};
