import type { World } from '../core/world';
import type { Access } from './access';
import { registerCoreKinds } from './core-kinds';
import { Kubernetes } from './kubernetes';
import { installManagementViews } from './management-views';
import { installMetadataPatches } from './metadata-patches';
import { installKubernetesRoutes } from './routes';

/** Adds Steve and the Kubernetes API, with the plain kinds. Other parts register theirs on the result. */
export function installKubernetes(world: World, access: Access): Kubernetes {
  const kubernetes = new Kubernetes(() => world.clock.now());
  registerCoreKinds(kubernetes);
  installManagementViews(world, kubernetes);
  installMetadataPatches(world);
  installKubernetesRoutes(world, kubernetes, access);
  return kubernetes;
}
