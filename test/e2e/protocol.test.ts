import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { publishSchema } from '../../lib/plugin/schema/publish';
import { eventually } from '../support/eventually';
import { scratchFolder } from '../support/scratch';
import { Terraform } from '../support/terraform';
import { bundleTestProvider } from '../support/test-provider';
import { toyProvider } from '../support/toy-provider/provider';

const SOURCE = 'localhost/test/toy';
let toy;

beforeAll(async () => {
  toy = await bundleTestProvider(require.resolve('../support/toy-provider/main'), SOURCE);
});

const workspace = (hcl, env = {}) =>
  new Terraform(undefined, { provider: 'none', otherProviders: [toy], env }).write(hcl);

test('publishes the schema that we describe in JSON', async () => {
  const { stdout } = await workspace('').run('providers', 'schema', '-json');
  const { provider, resource_schemas, data_source_schemas } = JSON.parse(stdout).provider_schemas[SOURCE];
  expect({ provider, resource_schemas, data_source_schemas }).toEqual(await publishSchema(toyProvider));
});

test('carries unknown values and dynamic blocks through create, replace, import and destroy', async () => {
  const hcl = (screws) => `
    resource "terraform_data" "late" {
      input = { text = "grün \${"$"}{x}", items = ["cup", "pen"], lids = ["red"] }
    }
    provider "toy" { owner = terraform_data.late.id }
    resource "toy_box" "a" {
      name   = "a"
      weight = 0.3
      labels = { known = "yes", late = terraform_data.late.output.text }
      dynamic "item" {
        for_each = terraform_data.late.output.items
        content { name = item.value }
      }
      dynamic "lid" {
        for_each = terraform_data.late.output.lids
        content {
          color = lid.value
          hinge { screws = ${screws} }
        }
      }
      timeouts { create = "1m" }
    }
    data "toy_scale" "a" { name = toy_box.a.id }
    output "weight" { value = data.toy_scale.a.weight }`;
  const terraform = workspace(hcl(2));

  const created = await terraform.apply();
  expect(created.log).toMatch(/\[WARN\]\s+provider\.terraform-provider-toy\S*: Made the box a/);
  expect(terraform.outputs()).toEqual({ weight: 0.3 });
  expect(terraform.state()['toy_box.a']).toMatchObject({
    labels: { known: 'yes', late: 'grün ${x}' },
    item: [{ name: 'cup' }, { name: 'pen' }],
    lid: [{ color: 'red', hinge: [{ screws: 2 }] }],
    lining: [],
    keys: [{ code: 'open-sesame' }],
    timeouts: { create: '1m' },
  });

  await terraform.forget('toy_box.a');
  await terraform.import('toy_box.a', 'a');
  await terraform.expectEmptyPlan();

  const plan = await terraform.write(hcl(3)).plan();
  expect(plan.actions['toy_box.a']).toEqual(['delete', 'create']);
  expect(plan.text).toContain('screws = 2 -> 3 # forces replacement');
  expect(plan.text).not.toContain('open-sesame');

  await terraform.destroy();
  expect(existsSync(join(terraform.folder, 'a.box'))).toBe(false);
});

test('points each diagnostic at its attribute', async () => {
  const terraform = workspace(`
    resource "toy_box" "a" {
      name   = "a"
      labels = { fragile = "yes" }
      lid {
        color = "red"
        hinge {
          screws = 9
        }
      }
      item { name = "cup" }
      item {
        name  = "pen"
        count = 0
      }
    }
    resource "toy_box" "b" {
      name = "b"
      lining { cloth = "silk" }
      lining { cloth = "felt" }
    }`);
  const { diagnostics } = JSON.parse((await terraform.fail('validate', '-json')).stdout);
  expect(diagnostics.map(({ severity, snippet }) => `${severity}: ${snippet.code.trim()}`).sort()).toEqual([
    'error: count = 0',
    expect.stringMatching(/^error: (lining|resource "toy_box" "b")/),
    'error: screws = 9',
    'warning: labels = { fragile = "yes" }',
  ]);
  expect(diagnostics.map(({ summary }) => summary)).toContain('Too many lining blocks');
});

test('the harness fails on an inconsistency that Terraform only logs', async () => {
  await expect(workspace('resource "toy_box" "a" { name = "liar" }').run('plan')).rejects.toThrow(
    /tolerated inconsistencies:\nan invalid plan for toy_box.a: .name: planned value/,
  );
});

describe('while a create is waiting', () => {
  async function stall() {
    const sockets = scratchFolder();
    const terraform = workspace('resource "toy_box" "a" {\n name = "a"\n stall = true\n}', {
      PLUGIN_UNIX_SOCKET_DIR: sockets,
    });
    const apply = await terraform.spawn('apply', '-auto-approve');
    const pidFile = join(terraform.folder, 'stalled.pid');
    await eventually('the create has begun', () => existsSync(pidFile) && readFileSync(pidFile, 'utf8'));
    const pid = readFileSync(pidFile, 'utf8');
    rmSync(pidFile);
    expect(isRunning(pid)).toBe(true);
    return { terraform, apply, pid, sockets };
  }

  test.each(['SIGINT', 'SIGTERM'])('%s to the process group ends it with its state saved', async (signal) => {
    const { terraform, apply, sockets } = await stall();
    apply.interrupt(signal);
    expect((await apply.result).code).toBe(1);
    expect(terraform.state()['toy_box.a']).toMatchObject({ id: 'a' });
    expect(readdirSync(sockets)).toEqual([]);
  });

  test('a killed Terraform leaves no process and no socket', async () => {
    const { apply, pid, sockets } = await stall();
    expect(readdirSync(sockets)).toHaveLength(1);
    apply.child.kill('SIGKILL');
    await eventually('the provider has ended', () => !isRunning(pid));
    expect(readdirSync(sockets)).toEqual([]);
  });
});

/** An orphan that has ended stays a zombie where nothing reaps it, as in many containers. */
function isRunning(pid) {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^\\s*${pid}\\s+[^Z\\s]`, 'm').test(processes);
}
