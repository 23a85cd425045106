import { rawRancher, RKE } from './raw-rancher';

const VSPHERE = { vmwarevsphereConfig: { cloneFrom: 'ubuntu' } };

describe('the v3 API', () => {
  test('leads a client from its root to each collection', async () => {
    const { send, get } = await rawRancher();
    const schemas = await get((await send('GET', '/v3')).headers.get('x-api-schemas'));
    const collections = await Promise.all(schemas.data.map(({ links }) => get(links.collection)));
    expect(collections.map(({ resourceType }) => resourceType)).toEqual(schemas.data.map(({ id }) => id));
    expect(schemas.data.map(({ id }) => id)).toEqual(expect.arrayContaining(['cluster', 'nodeTemplate', 'setting']));
  });

  test.each([
    { method: 'GET', path: '/v3/clusters/c-none', status: 404, code: 'NotFound' },
    { method: 'GET', path: '/v3/nothings', status: 404, code: 'NotFound' },
    { method: 'POST', path: '/v3/clusters', body: '{', status: 422, code: 'InvalidBodyContent' },
    { method: 'POST', path: '/v3/clusters', body: {}, status: 422, code: 'MissingRequired' },
    { method: 'POST', path: '/v3/clusters', body: { name: 'Not_DNS' }, status: 422, code: 'InvalidFormat' },
    { method: 'POST', path: '/v3/clusters', body: { name: 'local' }, status: 422, code: 'NotUnique' },
    {
      method: 'PUT',
      path: '/v3/clusters/local',
      body: { description: 'no name' },
      status: 422,
      code: 'MissingRequired',
    },
    { method: 'POST', path: '/v3/clusters/local?action=backupEtcd', status: 422, code: 'InvalidAction' },
    { method: 'POST', path: '/v3/cloudcredentials', body: { name: 'empty' }, status: 422, code: 'MissingRequired' },
    {
      method: 'POST',
      path: '/v3/nodetemplates',
      body: { ...VSPHERE, cloudCredentialId: 'a:b' },
      status: 404,
      code: 'NotFound',
    },
    {
      method: 'POST',
      path: '/v3/nodetemplates',
      body: { ...VSPHERE, nodeTaints: [{ key: 'k', value: 'v', effect: 'No' }] },
      status: 422,
      code: 'InvalidOption',
    },
    { method: 'PUT', path: '/v3/settings/server-version', body: { value: 'v9' }, status: 405, code: 'MethodNotAllow' },
    {
      method: 'DELETE',
      path: '/v3/podsecurityadmissionconfigurationtemplates/rancher-restricted',
      status: 403,
      code: 'Forbidden',
    },
  ])('answers $method $path with $code', async ({ method, path, body, status, code }) => {
    const { send } = await rawRancher();
    expect(await send(method, path, body)).toMatchObject({ status, body: { type: 'error', status, code } });
  });

  test('pages, sorts and filters lists, and ignores a filter that it does not know', async () => {
    const { get, post } = await rawRancher({ pageSize: 2, linkOrigin: 'https://rancher.internal' });
    for (const name of ['b', 'c', 'a']) await post('/v3/clusters', { name });
    const names = async (query) => (await get(`/v3/clusters?sort=name&${query}`)).data.map(({ name }) => name);
    const { pagination } = await get('/v3/clusters?sort=name');

    expect(pagination).toMatchObject({
      total: 4,
      partial: true,
      next: expect.stringMatching(/^https:\/\/rancher.internal\/v3/),
    });
    expect(await names(new URL(pagination.next).searchParams)).toEqual(['c', 'local']);
    expect(await names('marker=gone')).toEqual(['a', 'b']);
    expect(await names('order=desc')).toEqual(['local', 'c']);
    expect(await names('name_in=a&name_in=c')).toEqual(['a', 'c']);
    expect(await names('state_ne=pending')).toEqual(['local']);
    expect(await names('displayName=c')).toEqual(['a', 'b']);
  });
});

describe('a write', () => {
  test('drops unknown and fixed fields at every depth, trims text and fills in defaults', async () => {
    const { sim, post, put } = await rawRancher();
    const template = await post('/v3/nodetemplates', {
      colour: 'red',
      vmwarevsphereConfig: { cloudConfig: 'a: b\n', cpuCount: 4, tags: [] },
    });
    expect(template.vmwarevsphereConfig).toMatchObject({ cloudConfig: 'a: b', cpuCount: '4', creationType: 'legacy' });
    expect(await put(template.links.self, { ...VSPHERE, useInternalIpAddress: false })).toMatchObject({
      useInternalIpAddress: true,
    });
    expect(sim.requests.map(({ dropped }) => dropped)).toEqual([
      ['colour', 'vmwarevsphereConfig.tags'],
      ['useInternalIpAddress'],
    ]);
  });

  test.each([
    {
      title: 'merges objects',
      query: '',
      kubelet: { clusterDomain: 'a.test', extraArgs: { b: '2' } },
      description: 'kept',
    },
    {
      title: 'discards the rest with _replace',
      query: '?_replace=true',
      kubelet: { extraArgs: { b: '2' } },
      description: undefined,
    },
  ])('by PUT $title', async ({ query, kubelet, description }) => {
    const { post, put } = await rawRancher();
    const withKubelet = (settings) => ({ name: 'prod', [RKE]: { services: { kubelet: settings } } });
    const { links } = await post('/v3/clusters', {
      ...withKubelet({ clusterDomain: 'a.test', extraArgs: { a: '1' } }),
      description: 'kept',
    });
    const updated = await put(links.self + query, withKubelet({ clusterDomain: '', extraArgs: { b: '2' } }));
    const { clusterDomain, extraArgs } = updated[RKE].services.kubelet;
    expect({ clusterDomain, extraArgs }).toEqual(kubelet);
    expect(updated.description).toBe(description);
  });

  test("replaces labels, but for Rancher's own", async () => {
    const { post, put } = await rawRancher();
    const { links } = await post('/v3/clusters', { name: 'prod', labels: { old: '1', 'x.cattle.io/mine': '1' } });
    const { labels } = await put(links.self, {
      name: 'prod',
      labels: { new: '2', 'x.cattle.io/mine': '2', 'field.cattle.io/a': '2' },
    });
    expect(labels).toEqual({
      new: '2',
      'x.cattle.io/mine': '1',
      'field.cattle.io/a': '2',
      'cattle.io/creator': 'norman',
    });
  });

  test('stores secrets and never shows them', async () => {
    const { sim, post, put } = await rawRancher();
    const registry = { url: 'registry.test', user: 'me' };
    const credential = await post('/v3/cloudcredentials', { vmwarevspherecredentialConfig: { password: 'hush1' } });
    const cluster = await post('/v3/clusters', {
      name: 'prod',
      [RKE]: {
        privateRegistries: [{ ...registry, password: 'hush2' }],
        network: { aciNetworkProvider: { token: 'hush3' } },
      },
    });
    const updated = await put(cluster.links.self, { name: 'prod', [RKE]: { privateRegistries: [registry] } });
    expect(JSON.stringify([credential, cluster, updated])).not.toContain('hush');
    expect(updated.clusterSecrets.privateRegistrySecret).toMatch(/^cluster-secret-/);
    expect(
      JSON.stringify(sim.snapshot())
        .match(/hush\d/g)
        .sort(),
    ).toEqual(['hush1', 'hush2', 'hush3']);
  });
});

describe('the RKE config of a new cluster', () => {
  const psa = { defaultPodSecurityAdmissionConfigurationTemplateName: 'rancher-restricted' };
  test.each([
    { title: 'the default version', rke: {}, stored: { kubernetesVersion: 'v1.32.5-rancher1-1' } },
    {
      title: 'the current patch',
      rke: { kubernetesVersion: '1.30.x' },
      stored: { kubernetesVersion: 'v1.30.14-rancher1-1' },
    },
    { title: 'cri-dockerd forced on', rke: { enableCriDockerd: false }, stored: { enableCriDockerd: true } },
    {
      title: 'cri-dockerd forced off',
      rke: { enableCriDockerd: true },
      fields: { annotations: { 'io.cattle.cluster.cridockerd.enable': 'false' } },
      stored: { enableCriDockerd: false },
    },
    {
      title: 'backups',
      rke: {},
      stored: { services: { etcd: { backupConfig: { enabled: true, intervalHours: 12 } } } },
    },
    {
      title: 'an upgrade strategy',
      rke: {},
      stored: { upgradeStrategy: { maxUnavailableWorker: '10%', drain: false } },
    },
    {
      title: 'the metadata host name',
      rke: { cloudProvider: { name: 'external-aws' } },
      stored: { cloudProvider: { useInstanceMetadataHostname: true } },
    },
    {
      title: 'the PodSecurity plugin',
      rke: {},
      fields: psa,
      stored: { services: { kubeApi: { admissionConfiguration: { plugins: [{ name: 'PodSecurity' }] } } } },
    },
  ])('gets $title', async ({ rke, fields, stored }) => {
    const { post } = await rawRancher();
    expect((await post('/v3/clusters', { name: 'prod', [RKE]: rke, ...fields }))[RKE]).toMatchObject(stored);
  });

  test.each([
    { rke: { kubernetesVersion: '1.20.x' }, message: 'is not supported currently' },
    { rke: { kubernetesVersion: 'latest' }, message: 'is not of valid semver' },
    { rke: { kubernetesVersion: 'v1.1.1-rancher1' }, message: 'is deprecated' },
    { rke: { upgradeStrategy: { maxUnavailableWorker: '0%' } }, message: 'maxUnavailableWorker is invalid' },
    { rke: { services: { etcd: { backupConfig: { s3BackupConfig: {} } } } }, message: 'Empty bucket name' },
    { rke: { rotateEncryptionKey: true }, message: 'unable to rotate encryption key' },
  ])('is refused with a 500: $message', async ({ rke, message }) => {
    const { send } = await rawRancher({ settings: { 'k8s-versions-deprecated': '{"v1.1.1-rancher1":true}' } });
    const { body } = await send('POST', '/v3/clusters', { name: 'prod', [RKE]: rke });
    expect(body).toMatchObject({ status: 500, message: expect.stringContaining(message) });
  });
});
