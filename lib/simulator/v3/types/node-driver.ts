import { type Process, seconds } from '../../core/clock';
import { ApiError } from '../../core/errors';
import { type JsonObject, textOf } from '../../core/json';
import type { Stored } from '../../core/store';
import type { World } from '../../core/world';
import { nodesOf, templatesOf } from '../model';
import { awaited, failed, met } from '../norman/conditions';
import type { FieldList } from '../norman/fields';
import { generatedId } from '../norman/ids';
import type { Action, V3Type } from '../norman/type';
import { NODE_SHAPES } from '../shapes/node';

const ACTIVE = ['amazonec2', 'azure', 'digitalocean', 'harvester', 'linode', 'vmwarevsphere'];
const INACTIVE = ['exoscale', 'google', 'openstack', 'rackspace', 'softlayer'];

/** The `<driver>Config` or `<driver>credentialConfig` fields, which exist only for drivers that are in service. */
export function driverFields(world: World, suffix: 'Config' | 'credentialConfig'): FieldList {
  const inService = world.v3
    .table('nodeDriver')
    .list()
    .filter((driver) => driver.inService);
  const fields = inService.map((driver) => textOf(driver.name) + suffix);
  return fields.map((field) => `${field}:${world.v3.hasShape(field) ? field : '{json}'}`).join(' ');
}

/** The name of the first non-empty field that ends so. */
export function configField(object: JsonObject, suffix: string): string | undefined {
  return Object.keys(object).find((key) => key.endsWith(suffix) && Object.keys(object[key] ?? {}).length > 0);
}

function refuseIfInUse(world: World, driver: Stored): void {
  const templates = templatesOf(world);
  if (
    nodesOf(world)
      .list()
      .some((node) => templates.get(node.nodeTemplateId ?? '')?.driver === driver.name)
  ) {
    throw new ApiError(
      400,
      'BadRequest',
      'admission webhook denied the request: This driver is in use by existing nodes and cannot be disabled',
    );
  }
}

function switchTo(active: boolean): Action<Stored> {
  return {
    offered: (driver) => driver.active !== active,
    run(driver, _input, call) {
      call.world.v3.update('nodeDriver', driver.id, { active });
      return call.world.v3.view('nodeDriver', driver);
    },
  };
}

function* putInService(world: World, driver: Stored): Process {
  const { v3 } = world;
  const url = textOf(driver.url);
  if (!driver.builtin) {
    v3.setCondition('nodeDriver', driver, awaited('Downloaded'));
    yield seconds(10);
    if (!world.reaches(url))
      return v3.setCondition('nodeDriver', driver, failed('Downloaded', `Get "${url}": dial tcp: i/o timeout`));
    v3.setCondition('nodeDriver', driver, met('Downloaded'), awaited('Installed'));
  }
  yield seconds(2);
  v3.setCondition('nodeDriver', driver, met('Downloaded'), met('Installed'), met('Active'));
  // The schema follows the state.
  yield seconds(2);
  driver.inService = driver.active;
}

function followSwitch(world: World, driver: Stored): void {
  const goal = driver.active ? textOf(driver.url) : '';
  if ((driver.installing ?? '') === goal) return;
  Object.assign(driver, { installing: goal, inService: false, status: { conditions: [] } });
  world.v3.setCondition('nodeDriver', driver, driver.active ? awaited('Active') : met('Inactive'));
  if (driver.active) world.v3.runFor('nodeDriver', driver, putInService(world, driver));
}

export const nodeDriver: V3Type = {
  name: 'nodeDriver',
  fields: NODE_SHAPES.nodeDriver,
  id: generatedId('nd-'),
  beforeCreate(draft) {
    draft.name ||= /docker-machine-driver-([a-z0-9]+)/.exec(textOf(draft.url))?.[1] ?? draft.id;
  },
  beforeSave(merged, stored, { world }) {
    if (stored.active && !merged.active) refuseIfInUse(world, stored);
  },
  beforeDelete: (driver, { world }) => refuseIfInUse(world, driver),
  actions: { activate: switchTo(true), deactivate: switchTo(false) },
  install(world) {
    for (const id of [...ACTIVE, ...INACTIVE]) {
      const active = ACTIVE.includes(id);
      const status = { conditions: [met(active ? 'Active' : 'Inactive')] };
      const url = 'local://';
      world.v3.insert('nodeDriver', {
        id,
        name: id,
        url,
        builtin: true,
        active,
        status,
        inService: active,
        installing: active ? url : '',
      });
    }
    world.v3.table('nodeDriver').watch((driver, change) => change !== 'removed' && followSwitch(world, driver));
  },
};
