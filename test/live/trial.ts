import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RancherClient } from '../../lib/rancher/client';
import { expectSuccess } from '../support/engine-process';
import { load, newStack } from '../support/stacks';
import { Terraform } from '../support/terraform';
import { findCluster, type LifeCycle } from './life-cycles';

/** One life cycle, with a state of its own. Only what that state holds is ever changed or deleted. */
export class Trial {
  private readonly terraform: Terraform;
  private readonly kubeconfigTokens = new Set<string>();

  constructor(
    private readonly cycle: LifeCycle,
    private readonly client: RancherClient,
    { connection, vsphere },
  ) {
    this.terraform = new Terraform(undefined, { env: { ...connection, TF_VAR_vcenter_password: vsphere.password } });
  }

  get folder(): string {
    return this.terraform.folder;
  }

  async deploy(step: LifeCycle['steps'][number], interrupted: AbortSignal): Promise<void> {
    const stack = newStack();
    step.define(stack);
    const apply = await load(this.terraform, stack).spawn('apply', '-auto-approve');
    const stop = () => apply.interrupt();
    if (interrupted.aborted) stop();
    interrupted.addEventListener('abort', stop);
    try {
      expectSuccess('apply', await apply.result);
    } finally {
      interrupted.removeEventListener('abort', stop);
      this.noteKubeconfigTokens();
    }
    await step.verify();
    await this.terraform.expectEmptyPlan();
  }

  /** @param olderTokens ids of the tokens that the user had before the run */
  async cleanUp(olderTokens: ReadonlySet<string>): Promise<void> {
    // With no resources left in it, the configuration cannot hold up the destroy by a mistake of its own.
    if (this.hasState()) await load(this.terraform, newStack()).destroy();
    for (const id of this.kubeconfigTokens) {
      if (!olderTokens.has(id)) await this.client.v3('tokens').delete(id);
    }
    assert.equal(await findCluster(this.client, this.cycle.name), undefined, 'The cluster is still there.');
  }

  private hasState(): boolean {
    return existsSync(join(this.folder, 'terraform.tfstate'));
  }

  /** Rancher mints one for each kubeconfig, and it outlives the cluster. */
  private noteKubeconfigTokens(): void {
    for (const { kube_token } of Object.values(this.hasState() ? this.terraform.state() : {})) {
      if (kube_token) this.kubeconfigTokens.add(kube_token.split(':')[0]);
    }
  }
}
