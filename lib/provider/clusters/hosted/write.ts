import { isDeepStrictEqual } from 'node:util';
import { writeDocument } from '../../../plugin/mapping/write';
import { isValues, type Json, type JsonObject, type Values } from '../../../plugin/values';
import { isJsonObject, objectAt, objectsAt } from '../../../rancher/json';
import { waitFor } from '../../../readiness/wait';
import type { Operation } from '../../core/operation';
import { ensureActive } from '../../machines/activation';
import { hostedFields } from './index';

interface Step {
  readonly prior: Values | null;
  readonly planned: Values;
}

/** The id of the cluster driver behind each block that has one. */
const ENGINES = [
  ['aks_config', 'azurekubernetesservice'],
  ['eks_config', 'amazonelasticcontainerservice'],
  ['gke_config', 'googlekubernetesengine'],
  ['oke_config', 'oraclecontainerengine'],
] as const;

// The operators take a missing value to be none of their business, and create no cluster while these are missing.
const EKS_BLANKS = {
  loggingTypes: [],
  privateAccess: false,
  publicAccessSources: [],
  secretsEncryption: false,
  securityGroups: [],
  serviceRole: '',
  subnets: [],
  tags: {},
};
const EKS_GROUP_BLANKS = {
  ec2SshKey: '',
  imageId: '',
  instanceType: '',
  labels: {},
  nodeRole: '',
  resourceTags: {},
  spotInstanceTypes: [],
  subnets: [],
  tags: {},
  userData: '',
};
const GKE_BLANKS = {
  clusterAddons: {},
  clusterIpv4Cidr: '',
  enableKubernetesAlpha: false,
  ipAllocationPolicy: {},
  labels: {},
  locations: [],
  loggingService: '',
  maintenanceWindow: '',
  masterAuthorizedNetworks: {},
  monitoringService: '',
  network: '',
  networkPolicyEnabled: false,
  privateClusterConfig: {},
  subnetwork: '',
};
const GKE_POOL_BLANKS = { autoscaling: {}, config: {}, management: {}, maxPodsConstraint: 0 };

/** Without its driver, Rancher would drop the block unseen and make a cluster that waits to be imported. */
export async function activateEngine({ prior, planned }: Step, operation: Operation): Promise<void> {
  const [block, driver] = ENGINES.find(([name]) => isValues(planned[name])) ?? [];
  if (!block || !driver || prior) return;
  await ensureActive(driver, 'clusters', operation);
  await awaitClusterField(block, operation);
}

/** Adds to a cluster's request what its cloud's operator or driver needs and no field stands for. */
export function prepareHosted(body: JsonObject, step: Step): void {
  for (const [block, driverName] of ENGINES) {
    const config = configOf(body, block, step);
    const name = block === 'eks_config' ? undefined : body.name;
    if (config) fill(config, { driverName, displayName: body.name, name });
  }
  prepareAksTags(configOf(body, 'aks_config', step), step);
  prepareAks(configOf(body, 'aks_config_v2', step), body, step);
  prepareEks(configOf(body, 'eks_config_v2', step), body, step);
  prepareGke(configOf(body, 'gke_config_v2', step), step);
}

/** The block's part of the request, with the lists and maps that were taken out emptied, since absent means "keep". */
function configOf(
  body: JsonObject,
  block: keyof typeof hostedFields,
  { prior, planned }: Step,
): JsonObject | undefined {
  const { api, fields } = hostedFields[block];
  const config = isValues(planned[block]) ? objectAt(body, api as string) : undefined;
  const before = prior?.[block];
  if (!config || !isValues(before)) return config;
  const collections = Object.fromEntries(
    Object.entries(fields).filter(([, field]) => field.kind === 'attribute' || field.kind === 'blocks'),
  );
  for (const [name, value] of Object.entries(writeDocument(collections, before))) {
    if (Array.isArray(value)) config[name] ??= [];
    else if (isJsonObject(value)) config[name] ??= {};
  }
  return config;
}

function fill(document: JsonObject, blanks: Readonly<Record<string, Json | undefined>>): void {
  for (const [name, blank] of Object.entries(blanks)) document[name] ??= structuredClone(blank);
}

function changes({ prior, planned }: Step, block: string, field: string): boolean {
  const valueIn = (values: Values | null): unknown => {
    const { [block]: config } = values ?? {};
    return isValues(config) ? config[field] : null;
  };
  return !isDeepStrictEqual(valueIn(prior), valueIn(planned));
}

function prepareAksTags(config: JsonObject | undefined, step: Step): void {
  const { aks_config: block } = step.planned;
  const pairs = Object.entries(isValues(block) && isValues(block.tag) ? block.tag : {});
  if (!config || pairs.length === 0 || !changes(step, 'aks_config', 'tag')) return;
  config.tags = pairs.map(([key, value]) => `${key}=${value as string}`);
}

function prepareAks(config: JsonObject | undefined, body: JsonObject, { prior }: Step): void {
  if (!config || prior) return;
  config.clusterName ||= body.name;
  // The default is not the user's wish for a cluster that exists.
  if (config.imported && config.outboundType === 'loadBalancer') delete config.outboundType;
}

function prepareEks(config: JsonObject | undefined, body: JsonObject, step: Step): void {
  if (!config) return;
  config.displayName ||= body.name;
  if (!config.imported && !step.prior) fill(config, { ...EKS_BLANKS, publicAccess: !config.privateAccess });
  const upgrades = changes(step, 'eks_config_v2', 'kubernetes_version');
  for (const group of objectsAt(config, 'nodeGroups')) {
    fill(group, EKS_GROUP_BLANKS);
    if (config.kubernetesVersion && (upgrades || !group.version)) group.version = config.kubernetesVersion;
  }
}

function prepareGke(config: JsonObject | undefined, { prior }: Step): void {
  if (!config) return;
  if (!config.imported && !prior) fill(config, GKE_BLANKS);
  for (const pool of objectsAt(config, 'nodePools')) fill(pool, GKE_POOL_BLANKS);
}

/** The field joins the cluster's schema some moments after its driver turns active. */
async function awaitClusterField(block: keyof typeof hostedFields, operation: Operation): Promise<void> {
  const field = hostedFields[block].api as string;
  const schemas = operation.client.withoutRetries().v3('schemas');
  await waitFor({
    ...operation.waiting,
    subject: `the driver for ${block}`,
    goal: 'be ready for use',
    confirmations: 0,
    observe: () => schemas.get('cluster'),
    assess: (schema) =>
      objectAt(schema, 'resourceFields', field)
        ? { state: 'ready' }
        : { state: 'progressing', reason: `Clusters do not take ${field} yet` },
  });
}
