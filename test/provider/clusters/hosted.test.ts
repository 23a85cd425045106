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

  test('that is imported hands the operator nothing that the user did not set', async () => {
    const { eksConfig } = await (await eks())({ imported: true, name: 'existing' });
    expect(Object.keys(eksConfig).sort()).toEqual(['amazonCredentialSecret', 'displayName', 'imported', 'region']);
  });
});
