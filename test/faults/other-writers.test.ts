import { vsphereTemplate } from '../support/machines';
import { vsphereMachines } from '../support/rke2';
import { simulatorPerTest } from '../support/simulated';

const start = simulatorPerTest();

test.each([{ status: 503, html: true }, { status: 429, retryAfter: 0 }, { connection: 'reset' }])(
  'an update that meets %j keeps what someone else writes before it is sent again',
  async (failure) => {
    const { simulator, rancher, stored } = await start();
    const project = rancher.resource('rancher2_project');
    const config = { cluster_id: 'local', name: 'shop', description: 'old' };
    const { id } = await project.apply(config);
    const when = () => (
      simulator.scenarios.change({ type: 'project', id, fields: { labels: { theirs: 'yes' } } }),
      true
    );
    simulator.faults.add({ method: 'PUT', when, ...failure });
    await project.apply({ ...config, description: 'new' });
    expect(stored('project').find((each) => each.id === id)).toMatchObject({
      description: 'new',
      labels: { theirs: 'yes' },
    });
  },
);

test.each([
  ['for longer than the timeout', {}, '300ms'],
  ['and asks for a longer pause than the timeout', { retryAfter: 300 }, '120s'],
])('an update ends when Rancher fails it %s', async (_, pause, timeout) => {
  const settings = {};
  const { simulator, rancher } = await start({}, settings);
  const project = rancher.resource('rancher2_project');
  await project.apply({ cluster_id: 'local', name: 'shop' });
  settings.timeout = timeout;
  simulator.faults.add({ method: 'PUT', status: 503, times: Infinity, ...pause });
  await expect(project.apply({ cluster_id: 'local', name: 'store' })).rejects.toThrow(' failed: ');
  expect(project.state.name).toBe('shop');
});

describe('a change to a list without keys is made once, although the reply to it is lost', () => {
  const taints = (keys) => [...keys].map((key) => ({ key, value: 'yes' }));
  const lost = { method: 'PUT', connection: 'reset', afterWrite: true };

  test.each(['ba', 'bx', 'xa', 'b', 'xab'])('in the v3 API, from ab to %s', async (keys) => {
    const { simulator, rancher, stored } = await start();
    const template = rancher.resource('rancher2_node_template');
    await template.apply(vsphereTemplate({}, { node_taints: taints('ab') }));
    simulator.faults.add(lost);
    await template.apply(vsphereTemplate({}, { node_taints: taints(keys) }));
    expect(stored('nodeTemplate')[0].nodeTaints).toMatchObject(taints(keys));
  });

  test('in the Kubernetes API', async () => {
    const { simulator, rancher, stored } = await start();
    const { cluster } = await vsphereMachines(rancher);
    const prod = rancher.resource('rancher2_cluster_v2');
    const config = (...levels) =>
      cluster(
        { machine_selector_config: levels.map((level) => ({ config: `kubelet-arg: [v=${level}]` })) },
        { wait_for: 'none' },
      );
    await prod.apply(config(1, 2));
    simulator.faults.add(lost);
    await prod.apply(config(2, 1));
    const { spec } = stored('local/provisioning.cattle.io.cluster').find(({ id }) => id === 'fleet-default/prod');
    expect(spec.rkeConfig.machineSelectorConfig).toEqual(
      [2, 1].map((level) => ({ config: { 'kubelet-arg': [`v=${level}`] } })),
    );
  });
});
