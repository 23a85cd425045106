import type { Format } from '../../plugin/schema/fields';

/** Rancher knows a full release only with its `v`, and a range such as `1.32.x` only without. */
const spelled = (version: string): string => version.trim().replace(/^(?=\d+\.\d+\.\d+[-+])/, 'v');

/** Rancher replaces a range with the newest release in it. */
function isWithin(version: string, range: string): boolean {
  const [, minor] = /^v?(\d+\.\d+\.)x$/.exec(range.trim()) ?? [];
  return minor !== undefined && version.startsWith(`v${minor}`);
}

export const kubernetesVersion: Format<string> = {
  same: (a, b) => spelled(a) === spelled(b),
  toApi: spelled,
  fromApi(json, prior) {
    const version = typeof json === 'string' ? json : '';
    return prior && isWithin(version, prior) ? prior : version;
  },
};
