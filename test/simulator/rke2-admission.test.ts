import { MINUTE } from './raw-rancher';
import { clusterBody, CLUSTERS, CONFIGS, PROD, rawRke2 } from './raw-rke2';

const valid = { kubernetesVersion: 'v1.34.3+rke2r1', rkeConfig: {} };

describe('the webhook', () => {
  test.each([
    { title: 'a name like an RKE1 id', name: 'c-prod1', code: 422 },
    { title: 'a version without its v', spec: { kubernetesVersion: '1.34.3+rke2r1' }, code: 500 },
    { title: 'a CA without a name', spec: { localClusterAuthEndpoint: { enabled: true, caCerts: 'x' } }, code: 422 },
    {
      title: 'an unknown PSA template',
      spec: { defaultPodSecurityAdmissionConfigurationTemplateName: 'x' },
      code: 400,
    },
    { title: 'a relative data directory', spec: { rkeConfig: { dataDirectories: { k8sDistro: 'rke2' } } }, code: 400 },
    { title: 'a space in NO_PROXY', spec: { agentEnvVars: [{ name: 'NO_PROXY', value: 'a, b' }] }, code: 400 },
    { title: 'a restore of no snapshot', spec: { rkeConfig: { etcdSnapshotRestore: { name: 'x' } } }, code: 400 },
    { title: 'a dry run without a creator', query: '?dryRun=All', code: 422 },
  ])('refuses $title', async ({ name = 'prod', spec, query = '', code }) => {
    const { send } = await rawRke2();
    const { status, body } = await send('POST', CLUSTERS + query, clusterBody({ ...valid, ...spec }, { name }));
    expect([status, body.message]).toEqual([code, expect.stringContaining('denied the request')]);
  });

  test('answers 401 to a user who may not read the credential', async () => {
    const { sim, send } = await rawRke2();
    const { token } = sim.addUser({ username: 'ana', deny: [{ type: 'cloudCredential' }] });
    const body = clusterBody({ ...valid, cloudCredentialSecretName: 'cattle-global-data:cc-abcde' });
    expect((await send('POST', CLUSTERS, body, token)).status).toBe(401);
  });

  test('adds the Pod Security argument, reorders the list, and takes its additions away again', async () => {
    const { createProd, patch } = await rawRke2();
    const { spec } = await createProd({
      spec: { defaultPodSecurityAdmissionConfigurationTemplateName: 'rancher-restricted' },
      rkeConfig: { machineGlobalConfig: { 'kube-apiserver-arg': ['profiling=false', 'event-ttl=2h'] } },
    });
    const added = 'admission-control-config-file=/etc/rancher/rke2/config/rancher-psact.yaml';
    expect(spec.rkeConfig.machineGlobalConfig['kube-apiserver-arg']).toEqual([
      added,
      'event-ttl=2h',
      'profiling=false',
    ]);
    expect(spec.rkeConfig.machineSelectorFiles[0].fileSources[0].secret.name).toBe(
      'prod-admission-configuration-psact',
    );

    const { body } = await patch(PROD, { spec: { defaultPodSecurityAdmissionConfigurationTemplateName: null } });
    expect(body.spec.rkeConfig.machineGlobalConfig['kube-apiserver-arg']).toEqual(['event-ttl=2h', 'profiling=false']);
    expect(body.spec.rkeConfig.machineSelectorFiles).toBeUndefined();
  });

  test('restores an emptied dynamicSchemaSpec and guards the creator', async () => {
    const { activeProd, edit, patch } = await rawRke2();
    await activeProd();
    const { spec } = await edit(PROD, (cluster) => delete cluster.spec.rkeConfig.machinePools[0].dynamicSchemaSpec);
    expect(JSON.parse(spec.rkeConfig.machinePools[0].dynamicSchemaSpec).resourceFields.cpuCount.type).toBe('string');
    expect((await patch(PROD, { metadata: { annotations: { 'field.cattle.io/creatorId': 'u-x' } } })).status).toBe(422);
  });
});

test("Rancher's own write normalises the spec and raises the generation", async () => {
  const { createProd, get, advance } = await rawRke2();
  const created = await createProd({ workers: { unhealthyNodeTimeout: '300s', paused: false, quantity: 0, typo: 1 } });
  expect(created.spec.rkeConfig.machinePools[1]).toMatchObject({ unhealthyNodeTimeout: '300s', paused: false });
  advance(MINUTE);
  const { metadata, spec } = await get(PROD);
  expect(metadata.generation).toBe(2);
  expect(spec.localClusterAuthEndpoint).toEqual({});
  expect(spec.rkeConfig.machinePools[1]).toEqual({
    name: 'workers',
    workerRole: true,
    quantity: 0,
    unhealthyNodeTimeout: '5m0s',
    machineConfigRef: { kind: 'VmwarevsphereConfig', name: 'workers' },
    dynamicSchemaSpec: expect.any(String),
  });
});

describe('machine configs', () => {
  test.each([
    ['vmwarevsphere', { creationType: 'legacy', memorySize: '2048', folder: '' }],
    ['amazonec2', { securityGroup: ['rancher-nodes'], monitoring: false }],
    ['azure', { location: 'westus' }],
    ['digitalocean', { region: 'nyc3' }],
    ['google', { diskType: 'pd-standard' }],
    ['harvester', { memorySize: '4' }],
    ['linode', { swapSize: '512' }],
    ['nutanix', { port: '9440' }],
    ['openstack', { ipVersion: '4' }],
  ])('of %s gain defaults and lose unknown fields', async (driver, defaults) => {
    const { post } = await rawRke2();
    const config = await post(`/v1/rke-machine-config.cattle.io.${driver}configs/fleet-default`, { typo: 'x' });
    expect(config).toMatchObject(defaults);
    expect(config).not.toHaveProperty('typo');
  });

  test('take numbers only as strings', async () => {
    const { createProd, patch } = await rawRke2();
    await createProd();
    expect((await patch(`${CONFIGS}/workers`, { cpuCount: 4 })).body.message).toContain('must be of type string');
  });
});

test('the release lists need no token and agree with the default version', async () => {
  const { send, get } = await rawRke2();
  const { data } = (await send('GET', '/v1-rke2-release/releases', undefined, '')).body;
  expect(data.at(-1)).toMatchObject({ serverArgs: { cni: { default: 'calico' } }, agentArgs: { 'kubelet-arg': {} } });
  expect(`v${(await get('/v3/settings/rke2-default-version')).value}`).toBe(data.at(-1).version);
});
