import { provider } from '../../lib/provider';
import { startSimulator } from '../../lib/simulator';
import { inProcess } from '../support/in-process';
import { samples } from '../support/samples';
import { leaksIn, mapSecrets, refuseAndQuote, secretsOfServer, withMarkers } from '../support/secrets';

const SOUNDS_SECRET =
  /(password|passwd|passphrase|secret|token|_key|key_contents?|kube_?config\w*|command|manifest_url)$/;

/** Names that only sound so: they hold a name, something public, or nothing since Rancher never returns it. */
const NOT_SECRET = [
  /public_key|kms_key$|ec2_ssh_key$|image_pull_secret$/,
  /_token\.access_key$/,
  /^data\.rancher2_registry\.registries\.password$/,
];

function unmasked(fields, path) {
  return Object.entries(fields).flatMap(([name, field]) => {
    if (field.sensitive) return [];
    if (field.fields) return unmasked(field.fields, `${path}.${name}`);
    return field.type === 'string' && SOUNDS_SECRET.test(name) ? [`${path}.${name}`] : [];
  });
}

test('every attribute whose name suggests a secret is sensitive', async () => {
  const types = [
    ...Object.entries(provider.resources),
    ...Object.entries(provider.dataSources).map(([type, load]) => [`data.${type}`, load]),
  ];
  const found = await Promise.all(types.map(async ([type, load]) => unmasked((await load()).fields, type)));
  const suspects = [...unmasked(provider.fields, 'provider'), ...found.flat()];
  expect(suspects.filter((path) => !NOT_SECRET.some((pattern) => pattern.test(path)))).toEqual([]);
});

test.each(samples)('$title shows no secret in a visible attribute, a warning or an error', async (sample) => {
  const simulator = await startSimulator({ speed: 100_000, recordRequests: false, ...sample.server });
  try {
    const given = await sample.setup?.(inProcess(simulator), simulator);
    const rancher = inProcess(simulator, sample.settings);
    const resource = rancher.resource(sample.type);
    const shown = [];
    const show = async (catalog, state) =>
      shown.push(mapSecrets((await catalog[sample.type]()).fields, state, () => ''));

    const config = await withMarkers(sample, sample.create(given));
    if (leaksIn(JSON.stringify(config), []).length > 0) {
      refuseAndQuote(simulator);
      await expect(resource.apply(config)).rejects.toThrow('cannot use');
    }
    await show(provider.resources, await resource.apply(config));
    const state = await resource.refresh();
    await show(provider.resources, state);
    if (sample.importId !== false) {
      await show(provider.resources, await rancher.resource(sample.type).import(sample.importId?.(state) ?? state.id));
    }
    if (sample.lookup) await show(provider.dataSources, await rancher.data(sample.type, sample.lookup(state)));

    expect(leaksIn(JSON.stringify([shown, rancher.diagnostics]), secretsOfServer(simulator))).toEqual([]);
  } finally {
    await simulator.close();
  }
});
