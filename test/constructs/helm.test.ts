import { Duration, Rke1Cluster } from 'cdktf-rancher2';
import { newStack, resources, warningsOf } from '../support/stacks';

const PEM = '-----BEGIN CERTIFICATE-----\r\nQUJD\r\nREVG\r\n-----END CERTIFICATE-----\r\n';
const AFTER_READY = { depends_on: [expect.stringMatching(/^rancher2_cluster_sync\./)] };

describe('Helm', () => {
  test('a repository, its login and a chart all come after the cluster is ready', () => {
    const stack = newStack();
    const cluster = new Rke1Cluster(stack, 'prod');
    const auth = { username: 'u', password: 'p' };
    const repository = cluster.addHelmRepository('site', {
      gitUrl: 'https://git.test/charts',
      auth,
      caCertificate: PEM,
    });
    const values = { values: { replicas: 2 }, secretValues: { key: 'k' } };
    cluster.addHelmChart('web', { repository, namespace: 'apps', timeout: Duration.minutes(20), ...values });

    expect(resources(stack, 'secret_v2')).toMatchObject([{ ...AFTER_READY, data: auth }]);
    expect(resources(stack, 'catalog_v2')).toMatchObject([
      { ...AFTER_READY, git_repo: 'https://git.test/charts', ca_bundle: 'QUJDREVG' },
    ]);
    expect(resources(stack, 'app_v2')).toMatchObject([
      {
        ...AFTER_READY,
        repo_name: expect.stringMatching(/^\$\{rancher2_catalog_v2\./),
        chart_name: 'web',
        values: 'replicas: 2\n',
        secret_values: 'key: k\n',
        timeouts: { create: '1200s' },
      },
    ]);
    expect(warningsOf(stack)).toEqual([]);
  });

  const url = 'https://charts.test';
  test.each([
    ['a chain of certificates', (a) => a.addHelmRepository('r', { url, caCertificate: PEM + PEM }), 'holds 2'],
    [
      "another cluster's repository",
      (a, b) => a.addHelmChart('c', { repository: b.addHelmRepository('r', { url }), namespace: 'n' }),
      'belongs to another cluster',
    ],
  ])('refuses %s', (_title, use, message) => {
    const stack = newStack();
    expect(() => use(new Rke1Cluster(stack, 'a'), new Rke1Cluster(stack, 'b'))).toThrow(message);
  });
});
