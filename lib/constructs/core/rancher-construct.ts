import type { ITerraformDependable, TerraformMetaArguments } from 'cdktf';
import { Construct } from 'constructs';
import type { Rancher2Provider } from '../provider';
import { acknowledge } from './declarations';

/** As the id of a binding, this leaves its Terraform name to the construct above it. */
export const MAIN = 'Default';

/**
 * Terraform destroys a resource that left the configuration before it updates those that used it. This turns the order
 * around, so that Rancher never holds a reference to something that is gone.
 */
export const OUTLIVES_ITS_USERS = { createBeforeDestroy: true };

export interface RancherConstructProps {
  /**
   * Ids of the rules whose findings are accepted. At synth that holds for this construct alone; at plan, for every
   * resource of its provider.
   *
   * @default - every rule applies
   */
  readonly acknowledge?: readonly string[];

  /**
   * The provider, in a stack that talks to several Rancher servers.
   *
   * @default - the stack's provider without an alias
   */
  readonly provider?: Rancher2Provider;

  /**
   * What has to exist first, besides what the other props refer to.
   *
   * @default - nothing
   */
  readonly dependsOn?: readonly ITerraformDependable[];
}

/** Something in Rancher. */
export abstract class RancherConstruct extends Construct {
  /** The provider, unless it is the stack's default one. */
  readonly provider?: Rancher2Provider;
  protected readonly metaArguments: Pick<TerraformMetaArguments, 'provider' | 'dependsOn'>;

  protected constructor(scope: Construct, id: string, props: RancherConstructProps) {
    super(scope, id);
    this.provider = props.provider;
    this.metaArguments = { provider: props.provider?.binding, dependsOn: props.dependsOn?.slice() };
    acknowledge(this, props.provider?.binding.alias, props.acknowledge);
  }
}
