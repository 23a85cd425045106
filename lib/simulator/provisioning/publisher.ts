import { timestamp } from '../core/clock';
import { valueAt } from '../core/json';
import { CONFIG_MAP } from '../kubernetes/kinds';
import { idOf } from '../kubernetes/objects';
import type { ClusterContext, Machine } from './context';
import { deploymentStatus, publishDriverMachine, publishMachine } from './machine-objects';
import { machinesOf } from './machines';
import { publishNode, removeNode } from './nodes';

const LOG_LIMIT = 10_000;

/** Shows the machines of one cluster in the API, writing only what has changed since the last pass. */
export class Publisher {
  private readonly signatures = new Map<string, string>();
  private readonly machines = new Map<string, Machine>();
  private readonly deployments = new Set<string>();

  constructor(private readonly context: ClusterContext) {}

  /** Whether `state` differs from what was last seen under `key`. */
  changed(key: string, state: unknown): boolean {
    const signature = JSON.stringify(state);
    const differs = this.signatures.get(key) !== signature;
    this.signatures.set(key, signature);
    return differs;
  }

  publish(): void {
    const { context } = this;
    for (const machine of this.machines.values()) if (!context.machines.has(machine.name)) this.removeMachine(machine);
    for (const machine of context.machines.values()) {
      const { name, server, failure, applying, plan, planFailed, lostAt, roles, labels, os, deployment = '' } = machine;
      const node = [plan?.version, lostAt, roles, labels, os];
      const wanted = context.deployments.get(deployment)?.template.name;
      this.machines.set(name, machine);
      if (this.changed(`machine ${name}`, [node, server, failure, applying?.step, planFailed, wanted]))
        publishMachine(context, machine);
      if (this.changed(`server ${name}`, [server, failure])) publishDriverMachine(context, machine);
      if (this.changed(`node ${name}`, node)) publishNode(context, machine);
    }
    for (const name of context.deployments.keys()) this.deployments.add(name);
    for (const name of this.deployments) this.publishDeploymentStatus(name);
  }

  /** Appends to the cluster's `provisioning-log`. */
  log(message: string): void {
    const { kubernetes, host, clusterId } = this.context;
    if (!this.changed('log', message)) return;
    const metadata = { namespace: clusterId, name: 'provisioning-log' };
    const earlier = (valueAt(kubernetes.local.get(CONFIG_MAP, idOf(metadata)), 'data.log') ?? '') as string;
    const log = `${earlier}${timestamp(host.now())} [INFO ] ${message}\n`.slice(-LOG_LIMIT);
    kubernetes.local.put(CONFIG_MAP, { metadata, data: { log, last: message } });
  }

  private removeMachine(machine: Machine): void {
    const { kubernetes, capi, namespace } = this.context;
    const { name, template } = machine;
    removeNode(this.context, machine);
    if (template) kubernetes.local.erase(template.driver.machine, idOf({ namespace, name }));
    kubernetes.local.erase(capi.machine, idOf({ namespace, name }));
    this.machines.delete(name);
    for (const part of ['machine', 'server', 'node']) this.signatures.delete(`${part} ${name}`);
  }

  private publishDeploymentStatus(name: string): void {
    const { context } = this;
    const { kubernetes, capi, namespace } = context;
    const id = idOf({ namespace, name });
    const deployment = context.deployments.get(name);
    const machines = machinesOf(context, name);
    if (deployment) {
      if (deployment.pool.paused) return;
      const { generation, uid } = kubernetes.local.get(capi.deployment, id)?.metadata ?? {};
      const status = { ...deploymentStatus(context, machines, deployment), observedGeneration: generation };
      if (this.changed(`pool ${name}`, [uid, status]))
        kubernetes.local.editStatus(capi.deployment, id, (draft) => (draft.status = status));
    } else if (machines.length > 0) {
      kubernetes.local.delete(capi.deployment, id);
    } else {
      kubernetes.local.erase(capi.deployment, id);
      kubernetes.local.erase(capi.healthCheck, id);
      this.deployments.delete(name);
    }
  }
}
