import { credentialOf } from '../../support/samples/machines';
import { start } from '../machines/server';

async function eks() {
  const { simulator, rancher } = await start();
  const { id } = await rancher.create('rancher2_cloud_credential', credentialOf('amazonec2'));
  const cluster = rancher.resource('rancher2_cluster');
  return async (settings) => {
    await cluster.apply({ name: 'hosted', eks_config_v2: { cloud_credential_id: id, ...settings } });
    return simulator.snapshot().cluster.find(({ name }) => name === 'hosted');
  };
}

describe('an EKS cluster', () => {
  test('comes up from a few settings, and an update ends once its node groups have followed', async () => {
    const apply = await eks();
    const node_groups = [{ name: 'apps' }];
    const created = await apply({ kubernetes_version: '1.31', node_groups, logging_types: ['audit'] });
    expect(created.appliedSpec.eksConfig).toMatchObject({ displayName: 'hosted', publicAccess: true });

    const updated = await apply({ kubernetes_version: '1.32', node_groups });
    expect(updated.appliedSpec.eksConfig).toMatchObject({ loggingTypes: [], nodeGroups: [{ version: '1.32' }] });
  });

  test('that a killed run left is waited for, and gets its token, by the apply after its import', async () => {
    const { simulator, rancher } = await start();
    const credential = await rancher.create('rancher2_cloud_credential', credentialOf('amazonec2'));
    const eks_config_v2 = {
      cloud_credential_id: credential.id,
      kubernetes_version: '1.31',
      node_groups: [{ name: 'apps' }],
    };
    const config = { name: 'hosted', eks_config_v2 };
    simulator.clock.setSpeed(0);
    // A second with each request: enough for its projects, and far too little for its nodes.
    simulator.faults.add({ status: 500, when: () => (simulator.clock.advance(1000), false) });
    const { id, cluster_registration_token } = await rancher.create('rancher2_cluster', {
      ...config,
      wait_for: 'none',
    });
    simulator.scenarios.remove({ type: 'clusterRegistrationToken', id: cluster_registration_token.id });

    const imported = rancher.resource('rancher2_cluster');
    await imported.import(id);
    simulator.clock.setSpeed(10_000);
    expect((await imported.apply(config)).cluster_registration_token).not.toBeNull();
    expect(simulator.snapshot().cluster.find((cluster) => cluster.id === id).appliedSpec.eksConfig).toBeDefined();
  });

  test('that is imported hands the operator nothing that the user did not set', async () => {
    const { eksConfig } = await (await eks())({ imported: true, name: 'existing' });
    expect(Object.keys(eksConfig).sort()).toEqual(['amazonCredentialSecret', 'displayName', 'imported', 'region']);
  });
});
