import { AirGap, NodeTemplate, Rke1Cluster, Rke2Cluster } from 'cdktf-rancher2';
import { parse } from 'yaml';
import { newApp, newStack, resources, RKE2, synth, vsphereMachine, warningsOf } from '../support/stacks';

const SITE = { registry: 'registry.example.org:5000', auth: { username: 'u', password: 'p' } };

function airGapped(props = {}) {
  const stack = newStack();
  new AirGap(stack, 'site', { ...SITE, ...props });
  return stack;
}

describe('AirGap', () => {
  test("reaches the provider's block", () => {
    expect(synth(airGapped({ internalHosts: ['example.org'] })).provider.rancher2).toEqual([
      { air_gap: { registry: SITE.registry, internal_hosts: ['example.org'] } },
    ]);
  });

  test('starts no program at synth', () => {
    const execSync = jest.spyOn(jest.requireActual('node:child_process'), 'execSync');
    const stack = airGapped();
    new Rke2Cluster(stack, 'prod', { kubernetesVersion: RKE2 });
    stack.runAllValidations();
    expect(execSync).not.toHaveBeenCalled();
  });

  test('sets up an RKE2 cluster, with the login ahead of it', () => {
    const stack = airGapped({ caCertificate: 'PEM', mirrors: ['docker.io'] });
    new Rke2Cluster(stack, 'prod', { kubernetesVersion: RKE2 });
    const [{ rke_config }] = resources(stack, 'cluster_v2');
    expect(parse(rke_config.machine_global_config)['system-default-registry']).toBe(SITE.registry);
    expect(rke_config.registries).toEqual({
      configs: [
        {
          hostname: SITE.registry,
          ca_bundle: 'PEM',
          auth_config_secret_name: expect.stringMatching(/^\$\{rancher2_secret_v2\./),
        },
      ],
      mirrors: [{ hostname: 'docker.io', endpoints: [`https://${SITE.registry}`] }],
    });
    expect(resources(stack, 'secret_v2')).toMatchObject([
      { cluster_id: 'local', namespace: 'fleet-default', data: SITE.auth },
    ]);
    expect(warningsOf(stack)).toEqual([]);
  });

  test("refuses a chart's public image unless the cluster mirrors its registry", () => {
    const withChart = (mirrors) => {
      const stack = airGapped({ mirrors });
      const values = { image: 'quay.io/team/web:1' };
      new Rke2Cluster(stack, 'prod', { kubernetesVersion: RKE2 }).addHelmChart('web', {
        repository: 'rancher-charts',
        values,
      });
      return stack;
    };
    expect(() => synth(withChart(['docker.io']))).toThrow(/quay\.io.*\[air-gap-chart-values\]/);
    expect(warningsOf(withChart(['quay.io']))).toEqual([]);
  });

  test('comes first among the registries of an RKE1 cluster', () => {
    const stack = airGapped();
    new Rke1Cluster(stack, 'prod', { registries: [{ host: 'other.test' }] });
    expect(resources(stack, 'cluster')[0].rke_config.private_registries).toEqual([
      { url: SITE.registry, user: 'u', password: 'p', is_default: true },
      { url: 'other.test', is_default: false },
    ]);
  });

  test.each([
    [{}, { engine_install_url: 'none' }],
    [{ dockerInstallUrl: 'http://10.0.0.1/docker.sh' }, { engine_install_url: 'http://10.0.0.1/docker.sh' }],
    [
      { insecure: true, mirrors: ['*'] },
      { engine_insecure_registry: [SITE.registry], engine_registry_mirror: [`https://${SITE.registry}`] },
    ],
  ])("with %j sets up a template's Docker", (site, expected) => {
    const stack = airGapped(site);
    new NodeTemplate(stack, 'ubuntu', vsphereMachine(stack));
    expect(resources(stack, 'node_template')).toMatchObject([expected]);
  });

  const caFile = { path: `/etc/docker/certs.d/${SITE.registry}/ca.crt`, content: 'PEM' };
  test.each([
    [undefined, { write_files: [caFile] }, 0],
    [{ runcmd: ['a'] }, { runcmd: ['a'], write_files: [caFile] }, 0],
    ['#cloud-config\nwrite_files:\n- path: /a\n', { write_files: [{ path: '/a' }, caFile] }, 0],
    ['## template: jinja\n#cloud-config\na: b\n', { a: 'b' }, 1],
  ])("adds the registry's CA to the cloud-config %j, or says that it cannot", (cloudConfig, expected, warnings) => {
    const stack = airGapped({ caCertificate: 'PEM' });
    new NodeTemplate(stack, 'ubuntu', { ...vsphereMachine(stack), cloudConfig });
    expect(parse(resources(stack, 'node_template')[0].vsphere_config.cloud_config)).toEqual(expected);
    expect(warningsOf(stack)).toHaveLength(warnings);
  });

  test('fails the synth for whatever would still reach the internet', () => {
    const stack = airGapped();
    new NodeTemplate(stack, 'ubuntu', {
      ...vsphereMachine(stack),
      cloudConfig: { runcmd: ['curl https://get.docker.com'] },
    });
    new Rke2Cluster(stack, 'prod', {
      kubernetesVersion: RKE2,
      snapshots: { s3: { bucket: 'b', endpoint: 's3.amazonaws.com' } },
    });
    expect(() => synth(stack)).toThrow(/air-gap-cloud-init[^]*air-gap-snapshots/);
  });

  test('serves a cluster in another stack', () => {
    const app = newApp();
    const airGap = new AirGap(newStack({}, app, 'a'), 'site', SITE);
    const stack = newStack({}, app, 'b');
    new Rke1Cluster(stack, 'prod', { airGap });
    expect(synth(stack).provider.rancher2[0].air_gap).toEqual({ registry: SITE.registry });
  });

  test('must come before what it applies to', () => {
    const stack = newStack();
    new Rke1Cluster(stack, 'prod');
    expect(() => new AirGap(stack, 'site', SITE)).toThrow('test/prod was set up without it');
  });

  test('must be named when the stack has two', () => {
    const stack = airGapped();
    const airGap = new AirGap(stack, 'west', { registry: 'west.example.org' });
    new Rke1Cluster(stack, 'named', { airGap });
    expect(synth(stack).provider.rancher2[0].air_gap.internal_hosts).toEqual(['west.example.org']);
    expect(() => new Rke1Cluster(stack, 'prod')).toThrow(`Choose one with 'airGap'`);
  });
});
