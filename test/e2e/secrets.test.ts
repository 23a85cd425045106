import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import { startSimulator } from '../../lib/simulator';
import { inProcess } from '../support/in-process';
import { samples } from '../support/samples';
import { leaksIn, MARKER, refuseAndQuote, secretsOfServer, withMarkers } from '../support/secrets';
import { Terraform } from '../support/terraform';
import { literally } from '../support/terraform-json';

/** One sample of each kind of secret that can share a server. `test/faults/secrets.test.ts` covers all the others. */
const CHOSEN = [
  /^rancher2_(cloud_credential|machine_config_v2|node_template|secret|secret_v2|registry|certificate|user|token)\b/,
  /^rancher2_(auth_config_openldap|cluster RKE1$|cluster_v2|app_v2 with secret values)/,
];

async function resourcesWithSecrets(simulator) {
  const resources = {};
  for (const sample of samples.filter(({ title }) => CHOSEN.some((pattern) => pattern.test(title)))) {
    if (resources[sample.type]) continue;
    const config = await withMarkers(sample, sample.create(await sample.setup?.(inProcess(simulator), simulator)));
    resources[sample.type] = { it: literally(config) };
  }
  resources.rancher2_cluster.it.name = 'legacy';
  return resources;
}

test('no secret is in a plan, an apply, an error, a trace log or the output of the command line', async () => {
  const simulator = await startSimulator({ speed: 5000, token: `token-admin:${MARKER}Token` });
  try {
    const resource = await resourcesWithSecrets(simulator);
    expect(Object.keys(resource).length).toBe(13);
    const id = '${rancher2_cluster_v2.it.cluster_v1_id}';
    const name = '${rancher2_cluster_v2.it.name}';
    const configuration = {
      resource: { ...resource, rancher2_cluster_sync: { it: { cluster_id: id } } },
      data: {
        rancher2_cluster_v2: { it: { name, generate_kube_config: true, depends_on: ['rancher2_cluster_v2.it'] } },
      },
    };
    const terraform = new Terraform(simulator, { env: { TF_LOG: 'trace' } });
    // Terraform quotes a line of the configuration with each error.
    terraform.write(JSON.stringify(configuration, null, 2), 'main.tf.json');

    const refusal = refuseAndQuote(simulator, { times: Infinity });
    const refused = await terraform.fail('apply');
    expect(refused.text).toContain('cannot use');
    refusal.remove();
    const results = [refused, await terraform.apply(), await terraform.run('show')];
    const cli = [join(PACKAGE_ROOT, 'dist/cli/main.js'), 'status', 'prod'];
    const env = { PATH: process.env.PATH, ...simulator.env };
    for (const flags of [[], ['--json']]) {
      const { stdout, stderr } = await promisify(execFile)(process.execPath, [...cli, ...flags], { env });
      results.push({ output: stdout, log: stderr });
    }
    const secrets = secretsOfServer(simulator);
    expect(leaksIn(JSON.stringify(terraform.state()), secrets).length).toBeGreaterThan(3);
    results.push(await terraform.destroy());

    expect(results[1].log).toMatch(/POST \/v3\/cloudCredentials 201/i);
    expect(results.flatMap(({ output, log }) => leaksIn(output + log, secrets))).toEqual([]);
  } finally {
    await simulator.close();
  }
}, 600_000);
