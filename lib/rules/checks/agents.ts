import { agentCustomizationsOf, CLUSTER_TYPES } from '../clusters';
import type { Field } from '../field';
import type { Finding, Rule } from '../rule';
import { quote } from '../wording';

const HIGHEST_PRIORITY = 1_000_000_000;
const LIMIT = /^(\d+|([1-9]\d?|100)%)$/;

function* checkPriority(priority: Field): Iterable<Finding> {
  const [value, policy] = [priority.get('value'), priority.get('preemption_policy')];
  if (Math.abs(value.number ?? 0) > HIGHEST_PRIORITY) {
    yield {
      at: value,
      cause: `Rancher refuses the priority ${value.number}.`,
      fix: `Use at most ${HIGHEST_PRIORITY}.`,
    };
  }
  if (policy.text !== undefined && !['PreemptLowerPriority', 'Never'].includes(policy.text)) {
    const fix = 'Use "PreemptLowerPriority" or "Never".';
    yield { at: policy, cause: `Rancher refuses the preemption policy ${quote(policy.text)}.`, fix };
  }
}

function* checkBudget(budget: Field): Iterable<Finding> {
  const limits = [budget.get('min_available'), budget.get('max_unavailable')];
  for (const at of limits) {
    if (at.text === undefined || LIMIT.test(at.text)) continue;
    yield { at, cause: `${quote(at.text)} is not a count or a percentage.`, fix: 'Write it as "1" or "50%".' };
  }
  const [least, most] = limits.map((limit) => limit.textOr(''));
  if (least === undefined || most === undefined) return;
  const isNonZero = (text: string): boolean => text !== '' && text !== '0';
  if ((least === most && !isNonZero(least)) || (isNonZero(least) && isNonZero(most))) {
    const fix = `Set either 'min_available' or 'max_unavailable' to more than zero.`;
    yield { at: budget, cause: 'Rancher refuses a disruption budget with two limits, or with none.', fix };
  }
}

const scheduling: Rule = {
  id: 'agent-scheduling',
  severity: 'error',
  description: "An agent's toleration, priority or disruption budget that Rancher or Kubernetes refuses.",
  types: CLUSTER_TYPES,
  *check({ config }) {
    for (const agent of agentCustomizationsOf(config)) {
      for (const toleration of agent.get('append_tolerations').items) {
        const [value, seconds] = [toleration.get('value'), toleration.get('seconds')];
        if (value.isSet && toleration.get('operator').text === 'Exists') {
          const fix = `Remove 'value', or use "Equal".`;
          yield { at: value, cause: `Kubernetes refuses a toleration with "Exists" and a value.`, fix };
        }
        if (seconds.isSet && (toleration.get('effect').textOr('NoSchedule') ?? 'NoExecute') !== 'NoExecute') {
          const fix = `Remove 'seconds', or set 'effect' to "NoExecute".`;
          yield { at: seconds, cause: 'Kubernetes allows a time limit only on a toleration of "NoExecute".', fix };
        }
      }
      for (const settings of agent.get('scheduling_customization').blocks) {
        for (const priority of settings.get('priority_class').blocks) yield* checkPriority(priority);
        for (const budget of settings.get('pod_disruption_budget').blocks) yield* checkBudget(budget);
      }
    }
  },
};

export const agentRules = [scheduling];
