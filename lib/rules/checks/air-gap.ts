import { hostOf, registryOf } from '../addresses';
import { CLUSTER_TYPES, isRke1, optionOf } from '../clusters';
import type { Field } from '../field';
import { creationTypeOf, MACHINE_TYPES } from '../machines';
import type { Rule, RuleInput, ServerFact } from '../rule';
import { siteOf } from '../site';

const REGISTRY = 'system-default-registry';

/** Something that a configuration has fetched from, or sent to, a host. */
interface Contact {
  readonly at: Field;
  readonly address: string | undefined;
  /** The server's setting that supplies the address, when the configuration leaves it open. */
  readonly setting?: string;
  /** The start of a sentence that ends with the host. */
  readonly action: string;
  readonly fix: string;
  /** Something that cannot be seen from here may redirect it. */
  readonly isDoubtful?: boolean;
}

function airGapRule(
  rule: Pick<Rule, 'id' | 'description' | 'types'>,
  contacts: (input: RuleInput) => Iterable<Contact>,
): Rule {
  return {
    ...rule,
    severity: 'error',
    needs(input) {
      const all = [...contacts(input)];
      const defaults = all.flatMap(({ setting }): ServerFact[] => (setting ? [`setting:${setting}`] : []));
      if (input.airGap || (defaults.length === 0 && !all.some(({ address }) => hostOf(address)?.includes('.'))))
        return defaults;
      return [...defaults, 'airGapSigns', `setting:${REGISTRY}`];
    },
    *check(input) {
      const site = siteOf(input);
      if (!site) return;
      const seen = new Set<string>();
      for (const { at, address, action, fix, isDoubtful } of contacts(input)) {
        const host = hostOf(address);
        if (host === undefined || !site.isOutside(host)) continue;
        const key = [...at.path, host].join();
        if (seen.has(key)) continue;
        seen.add(key);
        yield {
          at,
          cause: `${action} ${host}, but ${site.reason}.`,
          fix: `${fix} If ${host} can be reached, list it among the air gap's internal hosts.`,
          severity: site.isDeclared && !isDoubtful ? undefined : 'warning',
        };
      }
    },
  };
}

function* ifSet(at: Field, action: string, fix: string): Iterable<Contact> {
  if (at.text !== undefined) yield { at, address: at.text, action, fix };
}

const iso = airGapRule(
  {
    id: 'air-gap-iso',
    description: 'A `legacy` vSphere machine whose ISO image comes from the internet, as it does by default.',
    types: MACHINE_TYPES,
  },
  function* ({ config, prior }) {
    if (creationTypeOf(config, prior) !== 'legacy') return;
    const at = config.get('vsphere_config', 'boot2docker_url');
    const isKept = prior !== undefined && creationTypeOf(prior) === 'legacy';
    // Left out, the address is that of RancherOS. With an empty one, the driver looks for a release on GitHub.
    const fallback = at.value == null && !isKept ? 'https://releases.rancher.com' : 'https://api.github.com';
    const address = at.textOr(prior?.get(...at.path).text ?? fallback);
    if (!address?.includes('://')) return;
    yield {
      at,
      address,
      action: 'With the creation type "legacy", Rancher would wait without end for an ISO image from',
      fix: `Set 'creation_type' to "template" and name a 'clone_from', or point 'boot2docker_url' at an internal copy.`,
    };
  },
);

const dockerInstall = airGapRule(
  {
    id: 'air-gap-docker-install',
    description: "A Docker install script or registry mirror on the internet, the server's default script included.",
    types: ['rancher2_node_template'],
  },
  function* ({ config, prior, server }) {
    const at = config.get('engine_install_url');
    const deployed = prior?.get('engine_install_url').text;
    const origin = at.isUnset ? "That address is the server's default. " : '';
    yield {
      at,
      address: at.textOr(deployed ?? server.settings?.['engine-install-url'] ?? ''),
      setting: at.isUnset && !deployed ? 'engine-install-url' : undefined,
      action: 'Nodes without Docker would fetch its install script from',
      fix: `${origin}Point 'engine_install_url' at an internal copy, or set it to "none" if the image has Docker.`,
    };
    for (const mirror of config.get('engine_registry_mirror').items) {
      yield* ifSet(mirror, 'Docker would pull images through', 'Name an internal mirror.');
    }
  },
);

const BOOT_DATA = ['cloud_config', 'cloudinit', 'cloud_init', 'userdata', 'user_data', 'user_data_file', 'custom_data'];

const cloudInit = airGapRule(
  { id: 'air-gap-cloud-init', description: 'An internet address in cloud-init or user data.', types: MACHINE_TYPES },
  function* ({ config }) {
    const drivers = config.members.filter(({ key }) => String(key).endsWith('_config'));
    for (const at of drivers.flatMap((driver) => BOOT_DATA.map((name) => driver.get(name)))) {
      const code = at.text?.replace(/(^|\s)#.*$|\b(Documentation|xmlns(:\w+)?)=\S+/gm, '') ?? '';
      // A host that is put together from variables cannot be judged.
      for (const [, address] of code.matchAll(/\b(?:https?|ftp):\/\/(?:[^\s/@]+@)?([\w.-]+)(?![\w.\-${%])/gi)) {
        yield { at, address, action: 'At first boot, machines would contact', fix: 'Use an internal copy.' };
      }
    }
  },
);

/** Whether containerd may be sending pulls for this registry elsewhere. */
function mayBeMirrored(config: Field, registry: string): boolean {
  const mirrors = config.get('rke_config', 'registries', 'mirrors');
  const hostnames = mirrors.items.map((mirror) => mirror.get('hostname'));
  return mirrors.isUnknown || hostnames.some(({ isUnknown, text }) => isUnknown || text === '*' || text === registry);
}

const systemImages = airGapRule(
  {
    id: 'air-gap-registry',
    description: 'System images or mirrors on the internet. With no registry named anywhere, that is Docker Hub.',
    types: CLUSTER_TYPES,
  },
  function* (input) {
    const { type, config, server } = input;
    const serverDefault = server.settings?.[REGISTRY] === '' ? 'docker.io' : (server.settings?.[REGISTRY] ?? '');
    const pull = (at: Field, fix: string): Contact => ({
      at,
      address: at.textOr(serverDefault),
      setting: at.isUnset ? REGISTRY : undefined,
      action: 'Nodes would pull the system images from',
      fix,
    });
    if (type === 'rancher2_cluster') {
      const imported = config.get('imported_config', 'private_registry_url');
      yield* ifSet(imported, "The cluster would pull Rancher's agent from", 'Name your registry.');
      if (!isRke1(input)) return;
      const registries = config.get('rke_config', 'private_registries');
      const at = registries.isSet ? registries.get(0, 'url') : registries;
      yield pull(at, `Make your registry the first of 'private_registries'.`);
      return;
    }
    if (config.get('rke_config').isUnset) return;
    const contact = pull(optionOf(config, REGISTRY), `Set '${REGISTRY}' in 'machine_global_config' to your registry.`);
    if (!mayBeMirrored(config, contact.address?.split('/')[0] ?? '')) yield contact;
    for (const mirror of config.get('rke_config', 'registries', 'mirrors').items) {
      for (const endpoint of mirror.get('endpoints').items) {
        yield* ifSet(endpoint, 'Nodes would pull images through', 'Name an internal mirror.');
      }
    }
  },
);

/** The images of all containers in a manifest. */
function imagesIn(field: Field, depth = 0): Field[] {
  // Aliases can make a document circular, and no kind of workload nests its containers deeper.
  if (depth > 8) return [];
  if (/^(initC|c)ontainers$/.test(String(field.key))) return field.items.map((container) => container.get('image'));
  return [...field.members, ...field.items].flatMap((child) => imagesIn(child, depth + 1));
}

const addons = airGapRule(
  {
    id: 'air-gap-addons',
    description: 'An add-on manifest, Helm chart or container image that the cluster would fetch from the internet.',
    types: CLUSTER_TYPES,
  },
  function* ({ type, config }) {
    const rke = config.get('rke_config');
    const isV2 = type === 'rancher2_cluster_v2';
    const { documents } = rke.get(isV2 ? 'additional_manifest' : 'addons').yaml;
    const charts = documents.filter((document) => document.get('kind').text === 'HelmChart');
    const sources = charts.flatMap((chart) => [chart.get('spec', 'repo'), chart.get('spec', 'chart')]);
    for (const at of [...rke.get('addons_include').items, ...sources]) {
      if (at.text?.includes('://')) yield* ifSet(at, 'An add-on would be fetched from', 'Use an internal copy.');
    }
    const overrides = rke.get('services').members.map((service) => service.get('image'));
    for (const at of [...overrides, ...documents.flatMap((document) => imagesIn(document))]) {
      if (at.text === undefined) continue;
      const address = registryOf(at.text);
      if (isV2 && mayBeMirrored(config, address)) continue;
      yield {
        at,
        address,
        action: 'An image would be pulled from',
        fix: `Put your registry in the image's name${isV2 ? `, or add a mirror for ${address}` : ''}.`,
        // Docker itself can be given a mirror, for Docker Hub alone.
        isDoubtful: !isV2 && address === 'docker.io',
      };
    }
  },
);

const snapshots = airGapRule(
  { id: 'air-gap-snapshots', description: 'An S3 endpoint for etcd snapshots on the internet.', types: CLUSTER_TYPES },
  function* ({ config }) {
    const rke = config.get('rke_config');
    for (const s3 of [rke.get('etcd', 's3_config'), rke.get('services', 'etcd', 'backup_config', 's3_backup_config')]) {
      yield* ifSet(s3.get('endpoint'), 'Snapshots would be sent to', 'Name an internal S3 endpoint.');
    }
  },
);

const downloads = airGapRule(
  {
    id: 'air-gap-download',
    description: 'A chart repository or node driver on the internet.',
    types: ['rancher2_catalog_v2', 'rancher2_node_driver'],
  },
  function* ({ type, config }) {
    const isCatalog = type === 'rancher2_catalog_v2';
    const enabled = config.get('enabled');
    const isInUse = isCatalog
      ? enabled.value == null || enabled.isSet
      : config.get('active').isSet && config.get('builtin').isUnset;
    if (!isInUse) return;
    for (const name of ['url', 'git_repo', 'ui_url']) {
      const action = `${isCatalog ? 'Charts' : 'The driver'} would be fetched from`;
      yield* ifSet(config.get(name), action, `Point '${name}' at an internal copy.`);
    }
  },
);

export const airGapRules = [iso, dockerInstall, cloudInit, systemImages, addons, snapshots, downloads];
