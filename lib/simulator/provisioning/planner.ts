import { CONFIG_MAP, SECRET } from '../kubernetes/kinds';
import { idOf } from '../kubernetes/objects';
import { type ClusterContext, isLeaving, type Machine, type Plan, takeFault } from './context';
import { scaled } from './go-values';
import { DURATIONS } from './host';
import { describeServer, machineLabels, planFailure } from './machine-objects';
import type { ControlPlaneSpec, Role } from './types';
import { podSecuritySecretName } from './webhook';

const ROLES: Role[] = ['etcd', 'control-plane', 'worker'];
const WINDOWS_VARIABLES = ['CATTLE_ENABLE_WINS_DELAYED_START', 'CATTLE_ENABLE_WINS_SERVICE_DEPENDENCY'];
const AUTH_TYPES = ['kubernetes.io/basic-auth', 'rke.cattle.io/auth-config'];

/** An error that makes the planner give up without storing a word: it shows only in Rancher's log. */
export function findHardError(
  { kubernetes, namespace, name: cluster }: ClusterContext,
  spec: ControlPlaneSpec,
): string | undefined {
  for (const { authConfigSecretName, tlsSecretName } of Object.values(spec.registries?.configs ?? {})) {
    for (const [name, types] of [
      [authConfigSecretName, AUTH_TYPES],
      [tlsSecretName, ['kubernetes.io/tls']],
    ] as [string | undefined, string[]][]) {
      if (!name) continue;
      const secret = kubernetes.local.get(SECRET, idOf({ namespace, name }));
      if (!secret) return `secrets "${name}" not found`;
      if (!types.includes(String(secret.type))) return `secret [${name}] must be of type [${types.join('] or [')}]`;
    }
  }
  for (const { secret, configMap } of spec.machineSelectorFiles?.flatMap((file) => file.fileSources ?? []) ?? []) {
    for (const [kind, name] of [
      [SECRET, secret?.name],
      [CONFIG_MAP, configMap?.name],
    ] as const) {
      if (!name || name === podSecuritySecretName(cluster)) continue;
      const source = kubernetes.local.get(kind, idOf({ namespace, name }));
      if (!source) return `${kind.plural} "${name}" not found`;
      const authorized = source.metadata.annotations?.['rke.cattle.io/object-authorized-for-clusters']?.split(',');
      if (!authorized?.includes(cluster))
        return `cluster ${cluster} is not authorized to access ${kind.plural} ${name}`;
    }
  }
  return undefined;
}

function planFor(context: ClusterContext, spec: ControlPlaneSpec, machine: Machine): Plan {
  const { roles, labels, taints } = machine;
  const own = machineLabels(context, machine);
  const selected = spec.machineSelectorConfig?.filter(({ machineLabelSelector }) =>
    Object.entries(machineLabelSelector?.matchLabels ?? {}).every(([key, value]) => own[key] === value),
  );
  const isServer = roles.some((role) => role !== 'worker');
  const {
    kubernetesVersion: version = '',
    machineGlobalConfig,
    machineSelectorFiles,
    registries,
    provisionGeneration,
  } = spec;
  const shared = [version, machineGlobalConfig, machineSelectorFiles, registries, provisionGeneration];
  const isOn = (variable: string): boolean =>
    spec.agentEnvVars?.some(({ name, value }) => name === variable && value === 'true') ?? false;
  return {
    restart: JSON.stringify([
      shared,
      selected,
      roles,
      labels,
      taints,
      isServer && [spec.etcd, spec.localClusterAuthEndpoint],
    ]),
    rest: JSON.stringify([spec.agentEnvVars, isServer && [spec.chartValues, spec.additionalManifest]]),
    version,
    ordersWindowsServices: WINDOWS_VARIABLES.every(isOn),
  };
}

function samePlan(a: Plan | undefined, b: Plan): boolean {
  return a?.restart === b.restart && a.rest === b.rest;
}

function applyPlan(context: ClusterContext, machine: Machine, plan: Plan, drain: boolean): void {
  const restarts = machine.plan?.restart !== plan.restart;
  const delivery = machine.plan
    ? 'waiting for plan to be applied'
    : 'waiting for agent to check in and apply initial plan';
  const probes = machine.roles.includes('control-plane') ? 'kube-apiserver, kubelet' : 'kubelet';
  const fault = restarts ? takeFault(context, 'probes', machine) : undefined;
  const steps: [string, number][] = [[delivery, DURATIONS.deliverPlan]];
  if (restarts) steps.push([`waiting for probes: ${fault?.message ?? probes}`, DURATIONS.probes]);
  if (restarts && drain && machine.plan) steps.unshift(['draining node', DURATIONS.drain]);

  const applying = { plan, step: '' };
  const run = (index: number): void => {
    if (machine.applying !== applying) return;
    const [step, duration] = steps[index] ?? [];
    const held = machine.lostAt !== undefined || (!step && fault && context.script.faults.includes(fault));
    if (held && index > 0) return context.later(DURATIONS.retryPlan, () => run(index));
    if (!step) return void Object.assign(machine, { plan, applying: undefined, planFailed: false });
    applying.step = step;
    context.later(duration ?? 0, () => run(index + 1));
  };
  machine.applying = applying;
  run(0);
}

interface Tier {
  readonly name: string;
  readonly machines: Machine[];
  readonly concurrency: string | undefined;
  readonly drain: boolean | undefined;
}

function tiersOf(machines: Machine[], { upgradeStrategy: strategy = {} }: ControlPlaneSpec): Tier[] {
  const etcd = machines.filter(({ roles }) => roles.includes('etcd'));
  const controlPlane = machines.filter(({ roles }) => roles[0] === 'control-plane');
  const workers = machines.filter(({ roles }) => roles[0] === 'worker');
  const first = etcd.find(({ plan }) => plan) ?? etcd.find(({ server }) => server === 'up') ?? etcd[0];
  const server = { concurrency: '1', drain: strategy.controlPlaneDrainOptions?.enabled };
  const worker = {
    name: 'worker',
    concurrency: strategy.workerConcurrency,
    drain: strategy.workerDrainOptions?.enabled,
  };
  return [
    { ...server, name: 'bootstrap', machines: etcd.filter((machine) => machine === first) },
    { ...server, name: 'etcd', machines: etcd.filter((machine) => machine !== first) },
    { ...server, name: 'control plane', machines: controlPlane, concurrency: strategy.controlPlaneConcurrency },
    { ...worker, machines: workers.filter(({ os }) => os !== 'windows') },
    { ...worker, machines: workers.filter(({ os }) => os === 'windows') },
  ];
}

/** At most three names appear, and the detail only for a single machine. */
function report(
  prefix: string,
  machines: Machine[],
  detail: (machine: Machine) => string | undefined,
): string | undefined {
  const [first] = machines;
  if (!first) return undefined;
  const names = machines.map(({ name }) => name).sort();
  const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
  const cause = names.length === 1 ? detail(first) : undefined;
  return `${prefix} ${names.slice(0, 3).join(',')}${more}${cause ? `: ${cause}` : ''}`;
}

function reconcileTier(context: ClusterContext, spec: ControlPlaneSpec, tier: Tier): string | undefined {
  const limit = scaled(tier.concurrency ?? '1', tier.machines.length, Math.ceil) || Infinity;
  let busy = tier.machines.filter(({ applying, plan }) => applying && plan).length;
  for (const machine of tier.machines) {
    if (machine.server !== 'up') continue;
    const plan = planFor(context, spec, machine);
    if (samePlan(machine.applying?.plan ?? machine.plan, plan)) continue;
    // Concurrency limits restarts; new nodes, and plans that need no restart, do not wait for each other.
    const takesSlot = machine.plan && !machine.applying && machine.plan.restart !== plan.restart;
    if (!takesSlot || busy++ < limit) applyPlan(context, machine, plan, tier.drain ?? false);
  }
  const draining = tier.machines.filter(({ applying }) => applying?.step === 'draining node');
  const configuring = tier.machines.filter(({ plan, applying, planFailed }) => !plan || applying || planFailed);
  const detail = (machine: Machine): string | undefined =>
    machine.applying?.step ?? planFailure(machine) ?? describeServer(context, machine);
  return (
    report(`draining ${tier.name} node(s)`, draining, detail) ??
    report(`configuring ${tier.name} node(s)`, configuring, detail)
  );
}

/** One pass of the planner. Returns what it waits for, or nothing when every node runs the spec. */
export function planNodes(context: ClusterContext, spec: ControlPlaneSpec, agentDeployed: boolean): string | undefined {
  const version = spec.kubernetesVersion ?? '';
  if (!context.offers(version)) return `KDM release data is empty for ${version}`;
  const all = [...context.machines.values()];
  const machines = all.filter((machine) => !isLeaving(machine));
  const hasEtcd = machines.some(({ roles, plan }) => plan && roles.includes('etcd'));
  if (agentDeployed && !hasEtcd) {
    return 'rkecontrolplane was already initialized but no etcd machines exist that have plans, indicating the etcd plane has been entirely replaced. Restoration from etcd snapshot is required.';
  }
  if (!ROLES.every((role) => all.some(({ roles }) => roles.includes(role)))) {
    return 'waiting for at least one control plane, etcd, and worker node to be registered';
  }
  if (!machines.some(({ roles }) => roles.includes('etcd'))) return 'waiting for viable init node';

  const tiers = tiersOf(machines, spec);
  for (const tier of tiers) {
    if (tier.name === 'worker' && !agentDeployed) {
      const servers = machines.filter(({ roles }) => roles.includes('control-plane')).slice(0, 1);
      const connecting = report(
        'configuring control plane node(s)',
        servers,
        () => 'waiting for cluster agent to connect',
      );
      return connecting ?? 'waiting for control plane to be available';
    }
    const waiting = reconcileTier(context, spec, tier);
    if (waiting) return waiting;
  }
  const nonReady = ({ name, machines: members }: Tier): string | undefined =>
    report(
      `non-ready ${name} machine(s)`,
      members.filter(({ lostAt }) => lostAt !== undefined),
      () => 'Kubelet stopped posting node status.',
    );
  return tiers.map(nonReady).find(Boolean);
}
