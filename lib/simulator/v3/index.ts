import type { World } from '../core/world';
import { installV3Routes } from './norman/routes';
import type { V3Type } from './norman/type';

/** Every type of the v3 API. */
const V3_TYPES: V3Type[] = [];

export function installV3(world: World): void {
  world.publicRoutes.get('/ping', (_request, response) => void response.type('text').send('pong'));
  world.publicRoutes.get('/rancherversion', (_request, response) => {
    response.json({ Version: world.version, GitCommit: 'simulator', RancherPrime: 'false' });
  });
  world.v3.register(...V3_TYPES);
  installV3Routes(world);
}
