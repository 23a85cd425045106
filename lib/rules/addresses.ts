import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Range = [Address, number];

/** Refuses the short and octal forms, such as `10.42`, that Kubernetes does not read. */
export function parseAddress(text: string): Address | undefined {
  return ipaddr.IPv4.isValidFourPartDecimal(text) || (text.includes(':') && ipaddr.IPv6.isValid(text))
    ? ipaddr.parse(text)
    : undefined;
}

export function parseRange(text: string): Range | undefined {
  return parseAddress(text.split('/')[0] ?? '') && ipaddr.isValidCIDR(text) ? ipaddr.parseCIDR(text) : undefined;
}

export function contains([base, bits]: Range, address: Address): boolean {
  return base.kind() === address.kind() && address.match(base, bits);
}

export function overlap(one: Range, other: Range): boolean {
  return contains(one, other[0]) || contains(other, one[0]);
}

/** The host of a URL, of `host:port/path` or of `git@host:path`. It is the only part that is safe to quote. */
export function hostOf(address: string | undefined): string | undefined {
  if (address === undefined) return undefined;
  const text = address.trim();
  const url = text.includes('://') ? text : `https://${text.replace(/^([^@/]+@[^:/]+):/, '$1/')}`;
  if (!URL.canParse(url)) return undefined;
  return new URL(url).hostname.toLowerCase().replace(/^\[|\]$|\.$/g, '') || undefined;
}

/** The registry that an image is pulled from. */
export function registryOf(image: string): string {
  const [first = '', ...rest] = image.split('/');
  return rest.length > 0 && /[.:]|^localhost$/.test(first) ? first : 'docker.io';
}

/** As the API server reads one: `30000-32767`, `30000+2767` or a single port. */
export function isPortRange(text: string): boolean {
  const [, first, sign, second] = /^(\d+)(?:([-+])(\d+))?$/.exec(text.trim()) ?? [];
  const last = Number(second ?? first) + (sign === '+' ? Number(first) : 0);
  return Number(first) <= last && last <= 65_535;
}
