import { seconds } from '../../core/clock';
import { notFound } from '../../core/errors';
import { objectOf, textOf } from '../../core/json';
import { randomSuffix } from '../../core/names';
import type { World } from '../../core/world';
import { clustersOf } from '../model';
import { met } from '../norman/conditions';
import { generatedId, idWithin } from '../norman/ids';
import type { V3Type } from '../norman/type';
import { MANAGEMENT_SHAPES } from '../shapes/management';

/** Gives a cluster its Default and System projects, unless it has them. */
export function createBuiltInProjects(world: World, clusterId: string): void {
  const existing = world.v3.table('project').within(clusterId);
  for (const name of ['Default', 'System']) {
    const label = `authz.management.cattle.io/${name.toLowerCase()}-project`;
    if (existing.some(({ labels }) => objectOf(labels)[label])) continue;
    world.v3.insert('project', {
      id: `${clusterId}:p-${randomSuffix()}`,
      name,
      clusterId,
      description: `${name} project created for the cluster`,
      labels: { [label]: 'true' },
      conditions: [met('BackingNamespaceCreated'), met('InitialRolesPopulated')],
    });
  }
}

export const project: V3Type = {
  name: 'project',
  fields: MANAGEMENT_SHAPES.project,
  id: idWithin('clusterId', generatedId('p-')),
  beforeCreate(draft, { world }) {
    if (!clustersOf(world).get(textOf(draft.clusterId)))
      throw notFound(`namespaces "${textOf(draft.clusterId)}" not found`);
    draft.conditions = [];
  },
  afterCreate(stored, { world: { v3, clock } }) {
    clock.after(seconds(2), () =>
      v3.setCondition('project', stored, met('BackingNamespaceCreated'), met('InitialRolesPopulated')),
    );
  },
  *finalize() {
    yield seconds(5);
  },
};
