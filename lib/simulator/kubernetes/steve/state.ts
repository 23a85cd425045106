import { isObject } from '../../core/json';
import type { Condition, KubeObject } from '../objects';

/** Steve's `metadata.state`. */
export interface State {
  name: string;
  error: boolean;
  transitioning: boolean;
  message: string;
}

/** Conditions for which False is an error and Unknown is work in progress, with the state that they give. */
const STEPS: Record<string, string> = {
  Created: 'creating',
  Updated: 'updating',
  Provisioned: 'provisioning',
  AgentDeployed: 'provisioning',
  Removed: 'removing',
  Waiting: 'waiting',
  Pending: 'pending',
  Reconciled: 'reconciling',
  Downloaded: 'downloading',
  Registered: 'registering',
};

function isFailure({ type, status, reason }: Condition): boolean {
  return reason === 'Error' || (status === 'True' && (type === 'Stalled' || type === 'Failed'));
}

/** The flags that Steve adds to each condition. */
export function conditionFlags(condition: Condition): { error: boolean; transitioning: boolean } {
  const { error, transitioning } = summarize([condition]);
  return { error, transitioning };
}

function summarize(conditions: readonly Condition[]): State {
  const state = { name: '', error: false, transitioning: false };
  const messages = new Set<string | undefined>();
  const note = (condition: Condition, name: string, flag: 'error' | 'transitioning'): void => {
    Object.assign(state, { name, [flag]: true });
    messages.add(condition.message);
  };

  const failure = conditions.find(isFailure);
  if (failure) note(failure, 'error', 'error');
  for (const condition of conditions) {
    const step = STEPS[condition.type];
    if (step && condition.status === 'False') note(condition, step, 'error');
    if (step && condition.status === 'Unknown' && !state.name) note(condition, step, 'transitioning');
  }
  const reconciling = conditions.find(({ type, status }) => type === 'Reconciling' && status === 'True');
  if (reconciling && !state.name) note(reconciling, 'reconciling', 'transitioning');
  const ready = conditions.find(({ type }) => type === 'Ready');
  if (ready && ready.status !== 'True' && !state.name) {
    note(ready, 'unavailable', ready.status === 'False' ? 'transitioning' : 'error');
  }
  return { ...state, message: [...messages].filter(Boolean).join(':') };
}

/** The names that Cluster API's v1beta2 kinds have in place of the general ones. */
function clusterApiName({ apiVersion, kind, metadata, status }: KubeObject): string | undefined {
  if (apiVersion !== 'cluster.x-k8s.io/v1beta2') return undefined;
  const is = (type: string, value: string): boolean =>
    status?.conditions?.some((condition) => condition.type === type && condition.status === value) ?? false;
  if (kind === 'MachineDeployment') {
    return ['RollingOut', 'ScalingUp', 'ScalingDown'].find((type) => is(type, 'True'))?.toLowerCase();
  }
  if (kind !== 'Machine') return undefined;
  if (metadata.deletionTimestamp) return 'deleting';
  if (is('InfrastructureReady', 'False')) return 'waitingforinfrastructure';
  return status?.nodeRef ? undefined : 'waitingfornoderef';
}

export function stateOf(object: KubeObject): State {
  const { kind, metadata, status } = object;
  const state = summarize(status?.conditions ?? []);
  if (isObject(status?.summary)) {
    const { state: name, error, transitioning } = status.summary;
    return { name: String(name), error: error === true, transitioning: transitioning === true, message: '' };
  }
  const special = clusterApiName(object) ?? (metadata.deletionTimestamp && 'removing');
  if (special) return { ...state, name: special, transitioning: true };
  if (state.name) return state;
  if (typeof status?.phase === 'string') return { ...state, name: status.phase.toLowerCase() };
  const ready = status?.conditions?.some(({ type }) => type === 'Ready') ? 'Ready' : 'current';
  const message = `Resource is ${kind === 'Secret' || kind === 'ConfigMap' ? 'always ready' : ready}`;
  return { ...state, name: 'active', message };
}
