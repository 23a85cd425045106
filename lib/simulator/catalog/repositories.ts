import semver from 'semver';
import { seconds } from '../core/clock';
import { textOf } from '../core/json';
import type { World } from '../core/world';
import { defineKind } from '../kubernetes/kinds';
import { type Condition, type Fields, findCondition, type KubeObject, setConditions } from '../kubernetes/objects';

import { badRequest, StatusError } from '../kubernetes/status-error';
import type { Change, ObjectStore } from '../kubernetes/store';
import { type Chart, chartMetadata } from './charts';
import type { CatalogScenario } from './scenario';

export const REPOSITORY = defineKind('catalog.cattle.io/v1', 'ClusterRepo', { namespaced: false, localOnly: false });

const DOWNLOAD_MS = seconds(3);
const RETRY_MS = seconds(60);

function addressOf({ spec }: KubeObject): string {
  return textOf(spec?.gitRepo) || textOf(spec?.url);
}

export function admitRepository(repository: KubeObject): void {
  const { url, gitRepo } = repository.spec ?? {};
  if (!url !== !gitRepo) return;
  const hook = 'rancher.cattle.io.clusterrepos.catalog.cattle.io';
  const cause = url
    ? 'both fields spec.URL and spec.GitRepo cannot be specified simultaneously'
    : 'either of fields spec.URL or spec.GitRepo must be specified';
  throw badRequest(`admission webhook "${hook}" denied the request: ${cause}`);
}

/** Downloads repositories' indexes, and answers questions about them. */
export class Repositories {
  constructor(
    private readonly world: World,
    private readonly scenario: CatalogScenario,
  ) {}

  /** Rancher's own repositories. An air-gapped server has a copy of them in its image. */
  seed(store: ObjectStore): void {
    for (const name of ['charts', 'partner-charts', 'rke2-charts']) {
      const spec = { gitRepo: `https://git.rancher.io/${name}`, gitBranch: 'main' };
      const status = { observedGeneration: 1, conditions: [{ type: 'Downloaded', status: 'True' } as const] };
      store.put(REPOSITORY, { metadata: { name: `rancher-${name}` }, spec, status });
    }
  }

  onChange({ store, before, after }: Change): void {
    const generation = after?.metadata.generation;
    if (!after || generation === before?.metadata.generation || generation === after.status?.observedGeneration) return;
    this.world.clock.after(DOWNLOAD_MS, () => this.download(store, after));
  }

  index(repository: KubeObject): Fields {
    const entries = this.chartsOf(repository).map((chart) => {
      const versions = semver.rsort([...chart.versions]).map((version) => chartMetadata(chart, version));
      return [chart.name, versions] as const;
    });
    return { apiVersion: 'v1', entries: Object.fromEntries(entries) };
  }

  /** A chart at an exact version, the newest in a range, or the newest of all. */
  resolve(repository: KubeObject, name: string, wanted: string): { chart: Chart; version: string } {
    const chart = this.chartsOf(repository).find((each) => each.name === name);
    const versions = chart?.versions ?? [];
    const version = versions.includes(wanted) ? wanted : semver.maxSatisfying(versions, wanted || '*');
    if (chart && version) return { chart, version };
    const cause = chart ? `no chart version found for ${name}-${wanted}` : 'no chart name found';
    throw new StatusError(500, 'ServerError', cause);
  }

  private chartsOf(repository: KubeObject): readonly Chart[] {
    const downloaded = findCondition(repository, 'Downloaded') ?? findCondition(repository, 'OCIDownloaded');
    if (downloaded?.status !== 'True') throw new StatusError(404, 'NotFound', 'configmaps "" not found');
    return this.scenario.chartsAt(addressOf(repository));
  }

  private download(store: ObjectStore, repository: KubeObject): void {
    const { clock } = this.world;
    const { name, generation, uid } = repository.metadata;
    const current = store.get(REPOSITORY, name)?.metadata;
    if (current?.uid !== uid || current?.generation !== generation) return;

    const address = addressOf(repository);
    const unreachable = this.world.reaches(address) ? undefined : `Get "${address}": dial tcp: i/o timeout`;
    const message = this.scenario.brokenRepositories.get(address) ?? unreachable;
    const type = address.startsWith('oci://') ? 'OCIDownloaded' : 'Downloaded';
    const result: Condition = message ? { type, status: 'False', reason: 'Error', message } : { type, status: 'True' };
    store.edit(REPOSITORY, name, (draft) => {
      const downloaded = message
        ? {}
        : { url: address, branch: draft.spec?.gitBranch, downloadTime: clock.timestamp() };
      draft.status = { ...downloaded, observedGeneration: generation };
      setConditions(draft, [{ type: 'FollowerDownloaded', status: 'True' }, result], clock.now());
    });
    if (message) clock.after(RETRY_MS, () => this.download(store, repository));
  }
}
