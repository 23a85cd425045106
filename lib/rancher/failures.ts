import { SETTING } from './connection';
import type { RancherErrorDetails, RancherErrorKind } from './errors';
import { isJsonObject, stringAt, type JsonObject } from './json';
import { MAX_REPLY_MIB, type NoReply, type Reply } from './transport';

/** Why one attempt failed. */
export interface Failure extends RancherErrorDetails {
  readonly summary: string;
  readonly fix: string;
  /** Whether the server may have acted on the request. */
  readonly mayHaveLanded: boolean;
  /** `brief` is for what looks like a wrong setting, but could be a hiccup. */
  readonly retry: 'never' | 'brief' | 'full';
}

export interface Circumstances {
  readonly origin: string;
  readonly path: string;
  readonly hasToken: boolean;
  readonly usesProxy: boolean;
  /** Whether the settings are known to lead to a Rancher, so that silence means an outage. */
  readonly isReachable: boolean;
}

/** Refusals that Rancher and its webhook report with status 500 or 401. */
const PERMANENT_REFUSALS = [
  /Requested kubernetesVersion .* is (deprecated|not supported currently|not of valid semver)/,
  /maxUnavailable(Worker|Controlplane) is invalid/,
  /Empty bucket name/,
  /Unable to validate S3 backup target configuration/,
  /unable to rotate encryption key/,
  /no chart (name|version) found|improper constraint/,
  /can't move namespace/,
  /Cannot set password of non-local user/,
  /metadata\.resourceVersion is required for update/,
  /admission webhook .* denied the request/,
  // The webhook was reached and choked on the object, unlike one that is down.
  /failed calling webhook .*an error on the server/,
];
const WRITE_CONFLICT = /the object has been modified/;
const UNKNOWN_TYPE = /failed to find schema|could not find the requested resource/;
const BAD_CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/;

const FIXES: Record<RancherErrorKind, string> = {
  notFound: 'Check the name or id, and that the object has not been deleted.',
  unknownType: `This server has no such type, or hides it from this user. Check Rancher's version, its active drivers, the user's roles and ${SETTING.apiUrl}.`,
  forbidden: "Give the token's user a role that allows this, or use another user's token, one with no cluster scope.",
  unauthorized: `Check ${SETTING.tokenKey}, or ${SETTING.accessKey} and ${SETTING.secretKey}: the key may be mistyped, expired, deleted or meant for another Rancher.`,
  conflict: 'Something else changed the object at the same moment. Try again.',
  alreadyExists: 'Choose another name, or import the existing object.',
  refused: 'Correct what Rancher names; the same request would be refused again.',
  transient: "Check Rancher's health and try again. To sit out longer outages, raise the provider's timeout.",
  misconfigured: `Check that ${SETTING.apiUrl} is the address of the Rancher server.`,
};

export function parseObject(text: string): JsonObject | undefined {
  try {
    const json: unknown = JSON.parse(text);
    return isJsonObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

/** The body of an error, when Rancher or Kubernetes wrote it and not something in front of them. */
export function parseApiError(text: string): JsonObject | undefined {
  const body = parseObject(text);
  return body?.type === 'error' || body?.baseType === 'error' || body?.kind === 'Status' ? body : undefined;
}

export function explainApiError(status: number, body: JsonObject, circumstances: Circumstances): Failure {
  const code = stringAt(body, 'code') ?? stringAt(body, 'reason');
  const fieldName = stringAt(body, 'fieldName') || stringAt(body, 'details', 'causes', 0, 'field');
  const serverMessage = stringAt(body, 'message') ?? '';
  const kind = kindOf(status, code, serverMessage);
  const heading = [status, code, fieldName && `(field ${fieldName})`].filter(Boolean).join(' ');
  return {
    ...failure(kind, serverMessage ? `${heading}: ${serverMessage}` : heading, status),
    ...(kind === 'unauthorized' && { fix: credentialsFix(circumstances) }),
    code,
    fieldName,
    serverMessage,
  };
}

function kindOf(status: number, code: string | undefined, message: string): RancherErrorKind {
  if (status === 404 && UNKNOWN_TYPE.test(message)) return 'unknownType';
  if (status === 404) return code === 'NotFound' ? 'notFound' : 'refused';
  if (code === 'AlreadyExists' || code === 'NotUnique') return 'alreadyExists';
  if (status === 409 || WRITE_CONFLICT.test(message)) return 'conflict';
  if (PERMANENT_REFUSALS.some((refusal) => refusal.test(message))) return 'refused';
  if (status === 401) return 'unauthorized';
  if (status === 403) return 'forbidden';
  return isPassing(status) ? 'transient' : 'refused';
}

function isPassing(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

function credentialsFix({ path, hasToken }: Circumstances): string {
  if (hasToken) return FIXES.unauthorized;
  if (/^\/v\d-public\//.test(path)) return 'Check the user name and password.';
  return `No credentials are set. Set ${SETTING.tokenKey}, or ${SETTING.accessKey} and ${SETTING.secretKey}.`;
}

function failure(kind: RancherErrorKind, summary: string, status?: number): Failure {
  const isTransient = kind === 'transient';
  return {
    kind,
    summary,
    status,
    fix: FIXES[kind],
    mayHaveLanded: isTransient && status !== 429,
    retry: isTransient ? 'full' : 'never',
  };
}

function addressFix({ usesProxy }: Circumstances): string {
  const route = usesProxy ? `that ${SETTING.proxyUrl} names a proxy that can reach it` : 'that it is up and reachable';
  return `Check that ${SETTING.apiUrl} is the address of the Rancher server, and ${route}.`;
}

/** Explains a reply that is neither a document nor an API error. Its body is never quoted: it may echo the request. */
export function explainOddReply(reply: Reply, circumstances: Circumstances): Failure {
  const { status, text, contentType, location } = reply;
  const { origin, path, isReachable } = circumstances;
  const isEmpty = text.trim() === '';
  const what = isEmpty ? 'an empty reply' : contentType.includes('html') ? 'a web page' : 'a reply that is not its API';
  const summary = `${status}: ${origin} answered with ${what}`;

  if (location !== undefined && status >= 300 && status < 400) {
    const target = URL.canParse(location, origin) ? new URL(location, origin).origin : 'an invalid address';
    return {
      ...failure('misconfigured', `${status}: ${origin} redirects to ${target}`, status),
      fix: `The token goes only to the configured server. If that address is your Rancher, set ${SETTING.apiUrl} to it.`,
    };
  }
  if (status === 407) {
    const fix = `Put the right user name and password in ${SETTING.proxyUrl}.`;
    return { ...failure('misconfigured', '407: the proxy wants a login', status), fix };
  }
  if (status === 401 && isEmpty && /^\/k8s\/clusters\/(?!local\/)/.test(path)) {
    return failure('forbidden', '401: no access to this cluster', status);
  }
  if (status === 401) return { ...failure('unauthorized', summary, status), fix: credentialsFix(circumstances) };
  if (status === 404 && isMissingApi(path, text)) return failure('unknownType', summary, status);
  if (status === 413) {
    const fix = 'Make the object smaller, or raise the body size limit of the ingress in front of Rancher.';
    return { ...failure('refused', '413: the request is too large', status), fix };
  }
  if (status < 300 && contentType.includes('json') && !parseObject(text)) {
    return failure('transient', `${status}: the reply is cut short or is not a JSON object`, status);
  }
  // While Rancher restarts, an ingress serves its own 404 or a maintenance page.
  const isOutage = isPassing(status) || (isReachable && (status === 404 || status < 300));
  const kind = isOutage ? 'transient' : status === 403 && isReachable ? 'forbidden' : 'misconfigured';
  const fix = addressFix(circumstances);
  return { ...failure(kind, summary, status), fix: kind === 'misconfigured' ? fix : `${FIXES[kind]}\n${fix}` };
}

/** For a type they lack, the v1 API sends no body, and Kubernetes one line of text. */
function isMissingApi(path: string, text: string): boolean {
  const inCluster = path.replace(/^\/k8s\/clusters\/[^/]+/, '');
  if (inCluster.startsWith('/apis/')) return text.trim() === '404 page not found';
  return inCluster.startsWith('/v1') && text.trim() === '';
}

export function explainNoReply({ code, reason, connected }: NoReply, circumstances: Circumstances): Failure {
  const { origin, isReachable } = circumstances;
  if (code === 'TOO_LARGE') {
    const fix = 'Narrow the lookup, so that Rancher has less to send.';
    return { ...failure('refused', `the reply is larger than ${MAX_REPLY_MIB} MiB`), code, fix, mayHaveLanded: true };
  }
  const isCertificate = BAD_CERTIFICATE.test(code);
  const common = { code, mayHaveLanded: connected && !isCertificate };
  if (isCertificate) {
    const summary = `the certificate of ${origin} is not trusted: ${reason}`;
    const cure = code.includes('ALTNAME')
      ? `Set ${SETTING.apiUrl} to a name that the certificate covers.`
      : `Put the certificate of the authority that signed it in ${SETTING.caCerts}, and check that it has not expired.`;
    const fix = `${cure} For a test server, ${SETTING.insecure} turns the check off.`;
    return { ...failure(isReachable ? 'transient' : 'misconfigured', summary), ...common, fix };
  }

  const cause = code === 'EPROTO' ? 'the TLS handshake failed, as it does when a port speaks plain HTTP' : reason;
  const summary = `${connected ? 'no answer from' : 'cannot reach'} ${origin}: ${cause}`;
  if (isReachable) return { ...failure('transient', summary), ...common };
  const retry = connected && code === 'ETIMEDOUT' ? 'full' : 'brief';
  const kind = connected ? 'transient' : 'misconfigured';
  return { ...failure(kind, summary), ...common, fix: addressFix(circumstances), retry };
}
