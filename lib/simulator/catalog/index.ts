import type { World } from '../core/world';
import type { Kubernetes } from '../kubernetes/kubernetes';
import { chartMetadata } from './charts';
import { APP, Helm, OPERATION } from './helm';
import { admitRepository, REPOSITORY, Repositories } from './repositories';
import { CatalogScenario } from './scenario';

/** Gives every cluster Helm repositories, operations and apps. */
export function installCatalog(world: World, kubernetes: Kubernetes): CatalogScenario {
  const scenario = new CatalogScenario();
  const repositories = new Repositories(world, scenario);
  const helm = new Helm(world, scenario, repositories);

  kubernetes.register(REPOSITORY, {
    admit: admitRepository,
    onChange: (change) => repositories.onChange(change),
    links: {
      index: ({ object }) => repositories.index(object),
      info: ({ object, query }) => {
        const { chart, version } = repositories.resolve(
          object,
          query.get('chartName') ?? '',
          query.get('version') ?? '',
        );
        return { chart: chartMetadata(chart, version), values: chart.values ?? {} };
      },
    },
    actions: {
      install: ({ store, object, body }) => helm.deploy(store, object, 'install', body),
      upgrade: ({ store, object, body }) => helm.deploy(store, object, 'upgrade', body),
    },
  });
  kubernetes.register(APP, { actions: { uninstall: ({ store, object }) => helm.uninstall(store, object) } });
  kubernetes.register(OPERATION, { links: { logs: ({ object }) => helm.logOf(object) } });
  kubernetes.seed((store) => repositories.seed(store));
  return scenario;
}
