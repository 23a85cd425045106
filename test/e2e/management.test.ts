import { startSimulator } from '../../lib/simulator';
import { Terraform } from '../support/terraform';

let simulator;
afterEach(() => simulator.close());

const namespaces = (name) => simulator.snapshot()['local/namespace'].filter(({ id }) => id === name);

test('one run waits for a new Rancher, sets it up, and makes users and role bindings with its token', async () => {
  const options = { version: '2.12', tls: true, adminPassword: 'from-the-chart', settings: { 'server-url': '' } };
  simulator = await startSimulator(options);
  const terraform = new Terraform().write(simulator.caCert, 'ca.pem').write(`
    provider "rancher2" {
      alias     = "bootstrap"
      api_url   = "${simulator.url}"
      ca_certs  = file("ca.pem")
      bootstrap = true
    }
    provider "rancher2" {
      api_url   = rancher2_bootstrap.first.url
      token_key = rancher2_bootstrap.first.token
      ca_certs  = file("ca.pem")
    }
    resource "rancher2_bootstrap" "first" {
      provider         = rancher2.bootstrap
      initial_password = "from-the-chart"
    }
    resource "rancher2_user" "ada" {
      username = "ada"
      password = "correct-horse-battery"
    }
    resource "rancher2_global_role_binding" "ada" {
      global_role_id = "user"
      user_id        = rancher2_user.ada.id
    }
    resource "rancher2_project" "shop" {
      cluster_id = "local"
      name       = "shop"
    }
    resource "rancher2_project_role_template_binding" "ada" {
      name             = "ada"
      project_id       = rancher2_project.shop.id
      role_template_id = "project-member"
      user_id          = rancher2_user.ada.id
    }
  `);
  await simulator.goDown();
  await terraform.plan();
  await simulator.comeBack();

  simulator.faults.add({ method: 'POST', path: '/v3/users', status: 422, code: 'InvalidState' });
  expect((await terraform.fail('apply')).text).toContain('422 InvalidState');
  expect(terraform.state()).toEqual({});

  await simulator.goDown();
  const applying = await terraform.spawn('apply', '-auto-approve');
  await applying.waitFor(/rancher2_bootstrap\.first: Creating/);
  // Longer than a refused connection is retried when the address may simply be wrong.
  await simulator.goDown(2000);
  expect((await applying.result).text).toContain('Apply complete! Resources: 5 added');
  const { user, globalRoleBinding, projectRoleTemplateBinding } = simulator.snapshot();
  expect(user[0].password).toBe(terraform.state()['rancher2_bootstrap.first'].password);
  expect([...globalRoleBinding, ...projectRoleTemplateBinding].map(({ userId }) => userId)).toEqual(
    Array(2).fill(terraform.state()['rancher2_user.ada'].id),
  );
  await terraform.expectEmptyPlan();

  await terraform.destroy();
  expect(simulator.snapshot().user.map(({ username }) => username)).toEqual(['admin']);
  expect(simulator.requests.filter(({ path }) => /rke|nodetemplate|k8s-version/i.test(path))).toEqual([]);
});

test("namespaces survive lost answers, and only the user's own labels are tracked", async () => {
  simulator = await startSimulator();
  const namespace = (name, labels = '{}') => `
    resource "rancher2_namespace" "${name}" {
      name       = "${name}"
      project_id = "${simulator.snapshot().project[0].id}"
      labels     = ${labels}
    }`;
  const creating = (name) => ({ method: 'POST', when: ({ body }) => body?.name === name, afterWrite: true });
  simulator.faults.add({ ...creating('blue'), status: 500 });
  simulator.faults.add({ ...creating('green'), connection: 'reset' });
  const terraform = new Terraform(simulator);

  await terraform
    .write(namespace('blue', '{ team = "blue", "ui.cattle.io/pinned" = "yes" }') + namespace('green'))
    .apply();
  expect(Object.keys(terraform.state())).toEqual(['rancher2_namespace.blue', 'rancher2_namespace.green']);
  expect(simulator.requests.filter(({ method }) => method === 'POST')).toHaveLength(2);
  await terraform.expectEmptyPlan();

  const { labels, annotations } = namespaces('blue')[0].metadata;
  const { 'ui.cattle.io/pinned': pinned, ...others } = labels;
  expect([pinned, others['cattle.io/creator']]).toEqual(['yes', 'norman']);
  terraform.write(namespace('blue', '{ team = "navy" }') + namespace('green') + namespace('default'));
  expect((await terraform.fail('apply')).text).toMatch(
    /terraform import rancher2_namespace\.NAME local:p-\w+\.default/,
  );
  expect(terraform.state()['rancher2_namespace.default']).toBeUndefined();
  expect(namespaces('blue')[0].metadata).toEqual(
    expect.objectContaining({ labels: { ...others, team: 'navy' }, annotations }),
  );
});
