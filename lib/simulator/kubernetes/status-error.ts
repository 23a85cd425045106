import { type Kind, resourceName } from './kinds';
import type { Fields } from './objects';

/** A refusal by the API server, which the raw API and Steve each put in their own words. */
export class StatusError extends Error {
  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
    readonly details?: Fields,
  ) {
    super(message);
  }
}

function detailsOf(kind: Kind, name: string): Fields {
  return { name, group: kind.group || undefined, kind: kind.plural };
}

export function notFound(kind: Kind, name: string): StatusError {
  return new StatusError(404, 'NotFound', `${resourceName(kind)} "${name}" not found`, detailsOf(kind, name));
}

export function alreadyExists(kind: Kind, name: string, deleting: boolean): StatusError {
  const message = `${deleting ? 'object is being deleted: ' : ''}${resourceName(kind)} "${name}" already exists`;
  return new StatusError(409, 'AlreadyExists', message, detailsOf(kind, name));
}

export function conflict(kind: Kind, name: string): StatusError {
  const cause = 'the object has been modified; please apply your changes to the latest version and try again';
  const message = `Operation cannot be fulfilled on ${resourceName(kind)} "${name}": ${cause}`;
  return new StatusError(409, 'Conflict', message, detailsOf(kind, name));
}

export function invalid(kind: Kind, name: string, field: string, problem: string): StatusError {
  const message = `${[kind.kind, kind.group].filter(Boolean).join('.')} "${name}" is invalid: ${field}: ${problem}`;
  return new StatusError(422, 'Invalid', message, { ...detailsOf(kind, name), causes: [{ field, message: problem }] });
}

export function badRequest(message: string): StatusError {
  return new StatusError(400, 'BadRequest', message);
}

export function forbidden(kind: Kind, user: string, verb: string, namespace?: string, name?: string): StatusError {
  const subject = name ? `${resourceName(kind)} "${name}"` : resourceName(kind);
  const scope = namespace ? `in the namespace "${namespace}"` : 'at the cluster scope';
  const denial = `User "${user}" cannot ${verb} resource "${kind.plural}" in API group "${kind.group}" ${scope}`;
  return new StatusError(403, 'Forbidden', `${subject} is forbidden: ${denial}`, detailsOf(kind, name ?? ''));
}
