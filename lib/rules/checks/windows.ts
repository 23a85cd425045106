import { lt } from 'semver';
import { distributionOf, isRke1, membersOf, optionOf, parseVersion } from '../clusters';
import { creationTypeOf } from '../machines';
import { type Pool, poolsOf } from '../pools';
import type { Rule, RuleInput } from '../rule';
import { listed, quote } from '../wording';

const FIRST_WITH_FLANNEL = '1.29.2';

function windowsPools(input: RuleInput): Pool[] {
  return poolsOf(input).filter(({ fields }) => fields.get('machine_os').text === 'windows');
}

const role: Rule = {
  id: 'windows-role',
  severity: 'error',
  description: 'A Windows pool with the etcd or control plane role, or Windows workers without a Linux worker.',
  types: ['rancher2_cluster_v2'],
  *check(input) {
    const windows = windowsPools(input);
    for (const { fields, label } of windows) {
      for (const name of ['etcd_role', 'control_plane_role']) {
        if (!fields.get(name).isSet) continue;
        yield {
          at: fields.get(name),
          cause: `Windows machines can only be workers, but ${label} has '${name}'.`,
          fix: 'Move that role to a Linux pool.',
        };
      }
    }
    const others = poolsOf(input).filter(({ at }) => !windows.some((pool) => pool.at === at));
    if (windows.length > 0 && others.every(({ roles, quantity }) => roles.worker === false || quantity === 0)) {
      yield {
        at: input.config.get('rke_config', 'machine_pools'),
        cause: 'The only workers run Windows, so add-ons such as ingress and metrics have no node to run on.',
        fix: `Set 'worker_role' on a Linux pool as well.`,
        // Rancher's own form refuses this, but its server brings such a cluster up.
        severity: 'warning',
      };
    }
  },
};

const distribution: Rule = {
  id: 'windows-distribution',
  severity: 'error',
  description: 'A Windows pool in a K3s cluster.',
  types: ['rancher2_cluster_v2'],
  *check(input) {
    if (distributionOf(input.config) !== 'k3s') return;
    for (const { fields, label } of windowsPools(input)) {
      yield {
        at: fields.get('machine_os'),
        cause: `K3s does not run on Windows, which ${label} asks for.`,
        fix: 'Use an RKE2 version, or make the pool Linux.',
      };
    }
  },
};

const cni: Rule = {
  id: 'windows-cni',
  severity: 'error',
  description: `Windows nodes with a network plugin that does not support them.`,
  types: ['rancher2_cluster', 'rancher2_cluster_v2'],
  *check(input) {
    const { config } = input;
    if (isRke1(input) && config.get('windows_prefered_cluster').isSet) {
      const at = config.get('rke_config', 'network', 'plugin');
      const plugin = at.textOr('canal');
      if (plugin === undefined || plugin === 'flannel') return;
      const cause = `RKE1 runs Windows nodes only with flannel, not with ${quote(plugin)}.`;
      yield { at, cause, fix: `Set 'plugin' to "flannel".` };
    }
    if (input.type !== 'rancher2_cluster_v2' || windowsPools(input).length === 0) return;
    const at = optionOf(config, 'cni');
    const version = parseVersion(config.get('kubernetes_version').text);
    const supported = version && lt(version, FIRST_WITH_FLANNEL) ? ['calico'] : ['calico', 'flannel'];
    // Multus only wraps another plugin, and with "none" the user brings their own.
    const refused = membersOf(at).filter((name) => ![...supported, 'multus', 'none'].includes(name));
    if (refused.length === 0) return;
    yield {
      at,
      cause: `Windows nodes cannot join with the CNI ${listed(refused.map(quote))}.`,
      fix: `Set 'cni' to "calico", or to "flannel" from v${FIRST_WITH_FLANNEL} on.`,
    };
  },
};

const machine: Rule = {
  id: 'windows-machine',
  severity: 'error',
  description: 'Windows with the `legacy` creation type or with a driver other than vSphere.',
  types: ['rancher2_machine_config_v2', 'rancher2_cluster_v2'],
  *check(input) {
    const { config, prior } = input;
    const fix = `Set 'creation_type' to "template" and clone a Windows template.`;
    if (
      config.get('vsphere_config', 'os').text?.toLowerCase() === 'windows' &&
      creationTypeOf(config, prior) === 'legacy'
    ) {
      const cause = 'The creation type "legacy" boots a Linux ISO image, so it cannot make a Windows machine.';
      yield { at: config.get('vsphere_config', 'creation_type'), cause, fix };
    }
    for (const pool of windowsPools(input)) {
      const at = pool.fields.get('machine_config');
      const kind = at.get('kind').text;
      // A kind with an API version of its own belongs to another infrastructure provider, which may run Windows.
      const isOtherDriver = kind !== undefined && kind !== 'VmwarevsphereConfig' && at.get('api_version').isUnset;
      if (isOtherDriver || pool.machine.get('vsphere_config').isUnset) {
        const cause = `Only the vSphere driver makes Windows machines, but ${pool.label} uses another.`;
        yield { at, cause, fix: 'Use a vSphere machine config, or join Windows nodes to a custom cluster.' };
      } else if (creationTypeOf(pool.machine) === 'legacy') {
        yield { at, cause: `The machine config of ${pool.label} is "legacy", which boots a Linux ISO image.`, fix };
      }
    }
  },
};

const operatingSystem: Rule = {
  id: 'machine-os',
  severity: 'error',
  description: 'An operating system other than `linux` or `windows`, or a pool and its machine config that disagree.',
  types: ['rancher2_machine_config_v2', 'rancher2_cluster_v2'],
  *check(input) {
    const own = input.config.get('vsphere_config', 'os');
    const pools = poolsOf(input);
    const named = [{ at: own, os: own.text?.toLowerCase() }].concat(
      pools.map(({ fields }) => ({ at: fields.get('machine_os'), os: fields.get('machine_os').text })),
    );
    for (const { at, os } of named) {
      if (os === undefined || os === 'linux' || os === 'windows') continue;
      yield {
        at,
        cause: `Rancher knows no operating system ${quote(os)}.`,
        fix: 'Use "linux" or "windows", in lower case.',
      };
    }
    for (const { fields, label, machine } of pools) {
      const ofPool = fields.get('machine_os').textOr('linux');
      const ofMachine = machine.get('vsphere_config', 'os').textOr('linux')?.toLowerCase();
      if (!machine.get('vsphere_config').isSet || [ofPool, ofMachine].sort().join() !== 'linux,windows') continue;
      yield {
        at: fields.get('machine_os'),
        cause: `The machine config is for ${ofMachine}, but ${label} would run the install script for ${ofPool}.`,
        fix: `Give the pool's 'machine_os' and the machine config's 'os' the same value.`,
      };
    }
  },
};

export const windowsRules = [role, distribution, cni, machine, operatingSystem];
