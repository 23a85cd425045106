import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { camelCase, literal } from '../../lib/cli/adoption/syntax';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { provider } from '../../lib/provider';
import { rawRancher } from '../simulator/raw-rancher';
import { runCli } from '../support/cli';
import { scratchFolder } from '../support/scratch';

describe('adopt', () => {
  test('refers by id to a template that the user may not read', async () => {
    const { sim, activeCluster } = await rawRancher();
    const { template } = await activeCluster();
    sim.faults.add({ path: /nodetemplates/i, status: 403, code: 'Forbidden', message: 'not yours', times: Infinity });
    const cwd = scratchFolder();
    const { json } = await runCli(sim, ['adopt', 'prod', '--output', 'stacks/a.ts', '--json'], { cwd });
    expect(json.notes).toEqual([expect.stringContaining(`${template.id} stays outside the stack`)]);
    expect(readFileSync(join(cwd, 'stacks/a.ts'), 'utf8')).toContain(`nodeTemplateId: '${template.id}'`);
  });

  test('says what to do with an imported cluster', async () => {
    const { sim } = await rawRancher();
    const { code, stderr } = await runCli(sim, ['adopt', 'local'], { cwd: scratchFolder() });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Import it as a rancher2_cluster') });
  });

  test('writes any text as a literal that says the same to Terraform', () => {
    const unit = fc.constantFrom(...'${}%`\'"\\\n\r\0\u2028\u202e aé😀');
    const property = fc.property(fc.string({ unit }), (text) => {
      const template = new Function(`return ${literal(text)}`)();
      expect(template).not.toMatch(/(?<!\$)\$\{|(?<!%)%\{/);
      expect(template.replace(/([$%])\1\{/g, '$1{')).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each(['cluster', 'cluster_v2', 'cloud_credential', 'machine_config_v2', 'node_pool', 'node_template'])(
    'spells every setting of %s as its binding does',
    async (type) => {
      const namesIn = (fields) =>
        Object.entries(fields).flatMap(([name, field]) => (field.output ? [] : [name, ...namesIn(field.fields ?? {})]));
      const { fields } = await provider.resources[`rancher2_${type}`]();
      const binding = readFileSync(join(PACKAGE_ROOT, 'lib/generated', type.replaceAll('_', '-'), 'index.ts'), 'utf8');
      const props = new Set(binding.match(/(?<=readonly )\w+/g));
      expect(namesIn(fields).filter((name) => !props.has(camelCase(name)))).toEqual([]);
    },
  );
});
