import { Fn, Lazy, TerraformOutput, TerraformVariable } from 'cdktf';
import { NodeTemplate, Rke1Cluster, Rke2Cluster, VsphereCredential } from 'cdktf-rancher2';
import { startSimulator } from 'cdktf-rancher2/simulator';
import { Construct } from 'constructs';
import { parse, parseAllDocuments } from 'yaml';
import { VsphereRke2AirGap } from '../../examples/vsphere-rke2-airgap';
import { ALL_ROLES, leftovers, load, newApp, newStack, RKE2, VCENTER, vsphereMachine } from '../support/stacks';
import { Terraform } from '../support/terraform';

let rancher;
afterEach(() => rancher.close());

const stored = (type) => rancher.snapshot()[`local/${type}`] ?? [];
const rkeConfig = () =>
  stored('provisioning.cattle.io.cluster').find(({ metadata }) => metadata.name === 'prod').spec.rkeConfig;

test('air-gapped RKE1 and RKE2 clusters come up without the internet, and no request holds a public address', async () => {
  rancher = await startSimulator({ internet: false });
  const secrets = ['registry_password', 'vcenter_password', 's3_access_key', 's3_secret_key'];
  const terraform = new Terraform(rancher, {
    env: Object.fromEntries(secrets.map((name) => [`TF_VAR_${name}`, 'hush-hush'])),
  });
  const stack = new VsphereRke2AirGap(newApp(), 'rke2');
  const template = new NodeTemplate(
    stack,
    'ubuntu',
    vsphereMachine(stack, { ...VCENTER, password: 'hush-hush' }, 'other'),
  );
  new Rke1Cluster(stack, 'rke1').addNodePool('all', { template, roles: ALL_ROLES });
  const cluster = stack.node.findChild('cluster');
  const auth = { username: 'reader', password: 'hush-hush' };
  const repository = cluster.addHelmRepository('site', { url: 'https://charts.example.test', auth });
  cluster.addHelmChart('podinfo', { repository, namespace: 'web', secretValues: { key: 'hush-hush' } });

  const { output } = await load(terraform, stack).apply();
  expect(output).not.toMatch(/hush-hush|Warning/);
  expect(rancher.rke2.cluster('rke2').machines()).toHaveLength(7);
  const created = (isIt) => rancher.requests.findIndex((sent) => sent.method === 'POST' && isIt(sent));
  const clusterAt = created(({ body }) => body?.spec?.rkeConfig);
  const { registries, machineGlobalConfig } = rancher.requests[clusterAt].body.spec.rkeConfig;
  const login = registries.configs[machineGlobalConfig['system-default-registry']].authConfigSecretName;
  const loginAt = created(({ body }) => body?.metadata?.name === login);
  expect(rancher.requests[loginAt].path).toBe('/k8s/clusters/local/api/v1/namespaces/fleet-default/secrets');
  expect(loginAt).toBeLessThan(clusterAt);
  const sent = JSON.stringify(rancher.requests.map(({ body }) => body));
  const hosts = sent.match(/(?<=:\/\/)[\w.-]+|[\w.-]+\.(com|io|org|net|test)\b/g);
  // What ends in cattle.io or kubernetes.io is an API group or a label, not an address.
  expect(new Set(hosts.filter((host) => !/(^|\.)(cattle|kubernetes)\.io$/.test(host)))).toEqual(
    new Set([
      '127.0.0.1',
      'charts.example.test',
      'registry.example.test',
      's3.example.test',
      'vcenter.example.test',
      'vc.example.test',
    ]),
  );
  await terraform.expectEmptyPlan();

  // The rules could not judge this variable at synth.
  const { text } = await terraform.fail('plan', '-var=s3_endpoint=s3.amazonaws.com');
  expect(text).toContain('[air-gap-snapshots]');
  await terraform.destroy();
  expect(leftovers(rancher)).toEqual([]);
});

test('each day-2 request runs once, and one that fails fails the deploy', async () => {
  rancher = await startSimulator();
  const terraform = new Terraform(rancher);
  const withRequests = (request) => {
    const stack = newStack();
    const cluster = new Rke2Cluster(stack, 'prod', { kubernetesVersion: RKE2 });
    cluster.addMachinePool('all', { machine: vsphereMachine(stack), roles: ALL_ROLES });
    request(cluster);
    return load(terraform, stack);
  };
  const snapshots = () => stored('rke.cattle.io.etcdsnapshot').map(({ metadata }) => metadata.name);
  const status = () => stored('rke.cattle.io.rkecontrolplane')[0].status;

  await withRequests((cluster) => cluster.takeSnapshot('first')).apply();
  const [snapshot, ...others] = snapshots();
  expect(others).toEqual([]);

  await withRequests((cluster) => {
    cluster.takeSnapshot('first');
    cluster.restoreSnapshot('undo', { snapshot });
    cluster.rotateCertificates('yearly');
  }).apply();
  expect(snapshots()).toEqual([snapshot]);
  expect(status()).toMatchObject({
    etcdSnapshotRestorePhase: 'Finished',
    certificateRotationGeneration: rkeConfig().rotateCertificates.generation,
  });
  await terraform.expectEmptyPlan();

  rancher.rke2.cluster('prod').failOperation('etcdSnapshotCreate');
  const { text } = await withRequests((cluster) => cluster.takeSnapshot('second')).fail('apply');
  expect(text).toContain('the etcd snapshot failed');

  // Once the request is withdrawn, its failure is history.
  await withRequests((cluster) => (cluster.binding.kubernetesVersion = 'v1.32.5+rke2r1')).apply();
  expect(rancher.rke2.cluster('prod').machines()[0].kubeletVersion).toBe('v1.32.5+rke2r1');
});

test('a deploy ends after replaced machines are up, and removes a pool and its credential in an order that Rancher accepts', async () => {
  rancher = await startSimulator();
  const terraform = new Terraform(rancher);
  const configured = ({ cpus, hasExtra }) => {
    const stack = newStack();
    const machine = { ...vsphereMachine(stack), cpus };
    const registries = hasExtra ? [{ host: 'r.test', auth: { username: 'u', password: 'p' } }] : [];
    const cluster = new Rke2Cluster(stack, 'prod', { kubernetesVersion: RKE2, registries });
    if (hasExtra) {
      const credential = new VsphereCredential(stack, 'west', VCENTER);
      cluster.addMachinePool('extra', { machine: { ...machine, credential }, roles: ['worker'] });
    }
    cluster.addMachinePool('all', { machine, roles: ALL_ROLES });
    return load(terraform, stack);
  };
  const machines = () => rancher.rke2.cluster('prod').machines();

  await configured({ cpus: 2, hasExtra: true }).apply();
  const kept = machines().find(({ pool }) => pool === 'all');
  rancher.requests.length = 0;
  await configured({ cpus: 2, hasExtra: false }).apply();
  expect(machines()).toEqual([kept]);
  const writes = rancher.requests.filter(({ method, status }) => method !== 'GET' && status !== 409);
  expect(writes.map(({ method, status }) => `${method} ${status < 300}`)).toEqual([
    'PUT true',
    ...Array(3).fill('DELETE true'),
  ]);

  await configured({ cpus: 4, hasExtra: false }).apply();
  expect(machines()).toEqual([
    expect.objectContaining({ name: expect.not.stringMatching(kept.name), kubeletVersion: RKE2 }),
  ]);
});

test('a new registry password is rolled out, and clusters that move into a construct stay', async () => {
  rancher = await startSimulator();
  const terraform = new Terraform(rancher, { env: { TF_VAR_password: 'hush-1' } });
  const configured = (parent) => {
    const stack = newStack();
    const scope = parent ? new Construct(stack, parent) : stack;
    const password = new TerraformVariable(stack, 'password', {}).stringValue;
    const machine = vsphereMachine(scope);
    const template = new NodeTemplate(scope, 'ubuntu', machine);
    const registries = [{ host: 'r.test', auth: { username: 'u', password } }];
    const prod = new Rke2Cluster(scope, 'prod', { kubernetesVersion: RKE2, registries });
    const old = new Rke1Cluster(scope, 'old');
    if (parent) for (const each of [machine.credential, template, prod, old]) each.movedFrom(each.node.id);
    prod.addMachinePool('all', { machine, roles: ALL_ROLES, taints: [{ key: 'dedicated' }] });
    old.addNodePool('all', { template, roles: ALL_ROLES });
    return load(terraform, stack);
  };
  const logins = () => stored('secret').filter(({ metadata }) => metadata.name.startsWith('prod-registry-'));

  await configured().apply();
  const [before] = logins();
  expect((await configured('site').apply()).text).toContain('0 added, 0 changed, 0 destroyed');

  terraform.env.TF_VAR_password = 'hush-2';
  const { text } = await terraform.apply();
  expect(text).toContain('This change restarts nodes of cluster "prod"');
  expect(text).toMatch(/prod_Ready_\w+: Modifications complete/);
  expect(text).not.toContain('hush-');
  const [after, ...others] = logins();
  expect(others).toEqual([]);
  expect(after.metadata.name).not.toBe(before.metadata.name);
  expect(atob(after.data.password)).toBe('hush-2');
  expect(rkeConfig().registries.configs['r.test'].authConfigSecretName).toBe(after.metadata.name);
});

test('text arrives as written, whatever it or the tokens in it hold', async () => {
  rancher = await startSimulator({ version: '2.8' });
  const TEXT = 'a: ${b} %{ if c }$${d} $$${e} %%{f} "g" \\n \'h\' \b\t\n- é 🐄 # ${';
  const terraform = new Terraform(rancher, { env: { TF_VAR_text: TEXT } });
  const stack = newStack();
  const variable = (name, config) => new TerraformVariable(stack, name, config);
  const token = variable('text', { type: 'string' }).stringValue;
  const three = variable('three', { default: 3 }).numberValue;
  const list = variable('list', { default: ['x: y', 'no'] }).listValue;
  const mixed = `${TEXT}${token}$${token}%${three}${Lazy.stringValue({ produce: () => `${TEXT}${token}` })}}`;
  const MIXED = `${TEXT}${TEXT}$${TEXT}%3${TEXT}${TEXT}}`;
  const values = { TEXT, token, mixed, three, list, [`key ${token}`]: [null, true, 'on', '0644'] };
  const VALUES = {
    TEXT,
    token: TEXT,
    mixed: MIXED,
    three: 3,
    list: ['x: y', 'no'],
    [`key ${TEXT}`]: [null, true, 'on', '0644'],
  };

  const cluster = new Rke2Cluster(stack, 'prod', {
    kubernetesVersion: variable('release', { default: 'v1.25.7+rke2r1' }).stringValue,
    selfHealing: true,
    waitUntilReady: false,
    annotations: { plain: TEXT, mixed },
    chartValues: { chart: values },
    secretChartValues: { other: { TEXT } },
    manifests: [
      { kind: 'A', values },
      { kind: 'B', TEXT },
    ],
  });
  const machine = { ...vsphereMachine(stack, { ...VCENTER, password: mixed }), cloudConfig: values };
  cluster.addMachinePool('all', { machine, roles: ALL_ROLES, quantity: three });
  cluster.addMachinePool('etcd', { machine, roles: ['etcd'], quantity: variable('two', { default: 2 }).numberValue });
  const join = cluster.joinCommand({ roles: ['worker'], nodeName: token, address: TEXT });
  new TerraformOutput(stack, 'join', { value: Fn.base64encode(`${join} end`), sensitive: true });
  await load(terraform, stack).apply();

  const [{ metadata }] = stored('provisioning.cattle.io.cluster').filter(({ metadata }) => metadata.name === 'prod');
  expect(metadata.annotations).toMatchObject({ plain: TEXT, mixed: MIXED });
  expect(rkeConfig().chartValues).toEqual({ chart: VALUES, other: { TEXT } });
  expect(parseAllDocuments(rkeConfig().additionalManifest).map((document) => document.toJS())).toEqual([
    { kind: 'A', values: VALUES },
    { kind: 'B', TEXT },
  ]);
  expect(parse(stored('rke-machine-config.cattle.io.vmwarevsphereconfig')[0].cloudConfig)).toEqual(VALUES);
  expect(rancher.snapshot().cloudCredential[0].vmwarevspherecredentialConfig.password).toBe(MIXED);
  const word = `'${TEXT.replaceAll("'", `'\\''`)}'`;
  expect(Buffer.from(terraform.outputs().join, 'base64').toString()).toContain(
    ` --worker --node-name ${word} --address ${word} end`,
  );

  // What self-healing could not decide at synth, Terraform has.
  expect(rkeConfig().machineGlobalConfig['kube-controller-manager-arg']).toEqual([
    'feature-gates=NodeOutOfServiceVolumeDetach=true',
  ]);
  expect(rkeConfig().machinePools.map(({ maxUnhealthy }) => maxUnhealthy)).toEqual(['1', undefined]);
  await terraform.expectEmptyPlan();
});
