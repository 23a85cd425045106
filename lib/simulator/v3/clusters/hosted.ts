import { isDeepStrictEqual } from 'node:util';
import { type Process, seconds } from '../../core/clock';
import { copyOf, type JsonObject, objectOf, textOf } from '../../core/json';
import { randomSuffix } from '../../core/names';
import type { World } from '../../core/world';
import { type Cluster, clustersOf, liveNodes, type Node } from '../model';
import { newAddress, startKubelet } from '../nodes/kubelet';
import { awaited, met } from '../norman/conditions';
import { fieldOf } from '../types/kontainer-driver';
import { connectAgent, playSteps, setVersion } from './health';
import { findGap, nodePoolsOf, type Operator, OPERATORS } from './hosted-input';

/** What an existing cluster turns out to have. */
const FOUND = { version: '1.31', nodes: 2 };
const SIZE_FIELDS = ['desiredSize', 'count', 'initialNodeCount', 'desiredNodes', 'nodeCount', 'quantityPerSubnet'];

/** Who looks after a hosted cluster, and with which settings. */
interface Hosting {
  readonly driver: string;
  readonly config: JsonObject;
  /** Where `appliedSpec` keeps them. */
  readonly appliedAs: string;
  readonly operator?: Operator;
}

function hostingOf(world: World, cluster: Cluster): Hosting | undefined {
  const operator = OPERATORS.find(({ field }) => cluster[field]);
  if (operator) {
    const { driver, field } = operator;
    return { driver, config: copyOf(objectOf(cluster[field])), appliedAs: field, operator };
  }
  const engines = world.v3.table('kontainerDriver').list();
  const engine = engines.find((candidate) => cluster[fieldOf(candidate)]);
  if (!engine) return undefined;
  const field = fieldOf(engine);
  const isSecret = (name: string): boolean => world.v3.hasShape(field) && !!world.v3.fieldsOf(field).get(name)?.hidden;
  const settings = Object.entries(objectOf(cluster[field])).filter(([name]) => !isSecret(name));
  return { driver: engine.id, config: copyOf(Object.fromEntries(settings)), appliedAs: 'genericEngineConfig' };
}

/** Creates and updates the clusters that a cloud runs. A change shows only once their controller has seen it. */
export function installHostedClusters(world: World): void {
  const busy = new WeakSet<Cluster>();
  const seen = new WeakMap<Cluster, JsonObject>();
  function* follow(cluster: Cluster): Process {
    let hosting = hostingOf(world, cluster);
    for (; hosting && !isDeepStrictEqual(hosting.config, seen.get(cluster)); hosting = hostingOf(world, cluster)) {
      seen.set(cluster, hosting.config);
      yield* cluster.version ? update(world, cluster, hosting) : create(world, cluster, hosting);
    }
    busy.delete(cluster);
  }
  world.controller(clustersOf(world), seconds(10), (cluster) => {
    if (busy.has(cluster) || cluster.removed) return;
    busy.add(cluster);
    world.v3.runFor('cluster', cluster, follow(cluster));
  });
}

function* create(world: World, cluster: Cluster, hosting: Hosting): Process {
  const { driver, config, operator } = hosting;
  Object.assign(cluster, { driver, provider: driver.toLowerCase() });
  const gap = operator && findGap(config, operator);
  if (gap) return world.v3.setCondition('cluster', cluster, { type: 'Provisioned', status: 'False', message: gap });
  if (!config.imported) world.v3.setCondition('cluster', cluster, met('Pending'), awaited('Provisioned'));
  yield seconds(config.imported ? 20 : 300);
  const waiting = awaited('Waiting', 'Waiting for API to be available');
  world.v3.setCondition('cluster', cluster, met('Pending'), met('Provisioned'), waiting);
  yield seconds(30);
  yield* playSteps(world, cluster, world.plot.takeSteps(cluster, 'provisioning'), () => {
    apply(world, cluster, hosting);
    connectAgent(world, cluster);
  });
}

function* update(world: World, cluster: Cluster, hosting: Hosting): Process {
  world.v3.setCondition('cluster', cluster, awaited('Updated'));
  yield seconds(120);
  yield* playSteps(world, cluster, world.plot.takeSteps(cluster, 'update'), () => {
    apply(world, cluster, hosting);
    world.v3.setCondition('cluster', cluster, met('Updated'));
  });
}

/** Leaves the cluster with the version and the number of nodes that its settings ask for. */
function apply(world: World, cluster: Cluster, { config, appliedAs, operator }: Hosting): void {
  const wanted = textOf(config.kubernetesVersion ?? config.masterVersion) || FOUND.version;
  const version = wanted.replace(/^v?/, 'v').replace(/^v\d+\.\d+$/, '$&.0');
  const sizes = (operator ? nodePoolsOf(config, operator) : [config]).map((pool) =>
    Number(SIZE_FIELDS.map((field) => pool[field]).find((size) => size != null) ?? 0),
  );
  const count = sizes.length > 0 ? sizes.reduce((sum, size) => sum + size) : FOUND.nodes;

  const nodes = liveNodes(world, cluster.id);
  for (const { id } of nodes.splice(count)) world.v3.table('node').remove(id);
  while (nodes.length < count) {
    const node = world.v3.insert<Node>('node', {
      id: `${cluster.id}:machine-${randomSuffix()}`,
      clusterId: cluster.id,
      requestedHostname: `${cluster.name}-node${nodes.length + 1}`,
      ipAddress: newAddress(world),
      imported: true,
      worker: true,
      conditions: [met('Initialized'), met('Provisioned')],
    });
    nodes.push(node);
  }
  for (const node of nodes) startKubelet(world, node, version);
  setVersion(cluster, version);
  cluster.appliedSpec = { displayName: cluster.name, [appliedAs]: config };
}
