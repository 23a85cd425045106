import type { Provider } from '../plugin/definitions';
import { access } from './access';
import { auth } from './auth';
import { catalog } from './catalog';
import { clusters } from './clusters';
import type { ProviderContext, Settings } from './core/context';
import type { Family } from './core/family';
import { machines } from './machines';
import { kubernetesObjects } from './kubernetes';
import { projects } from './projects';
import { provisioning } from './provisioning';
import { rke1 } from './rke1';
import { server } from './server';
import { settingsFields } from './settings';

const families: readonly Family[] = [
  auth,
  clusters,
  rke1,
  catalog,
  machines,
  provisioning,
  kubernetesObjects,
  projects,
  access,
  server,
];

export const provider: Provider<ProviderContext> = {
  description: 'Manages Rancher, and RKE1, RKE2 and K3s clusters through it.',
  fields: settingsFields,
  resources: Object.fromEntries(families.flatMap(({ resources = {} }) => Object.entries(resources))),
  dataSources: Object.fromEntries(families.flatMap(({ dataSources = {} }) => Object.entries(dataSources))),
  async configure(config) {
    const { ProviderContext } = await import('./core/context');
    return new ProviderContext(config as Settings);
  },
};
