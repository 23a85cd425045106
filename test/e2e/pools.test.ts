import { startSimulator } from '../../lib/simulator';
import { inProcess } from '../support/in-process';
import { RKE2, vsphereMachines } from '../support/rke2';
import { Terraform } from '../support/terraform';

let simulator;
afterEach(() => simulator.close());

test('a plan shows a new replica count, but neither the password beside it nor what the autoscaler did', async () => {
  simulator = await startSimulator({ speed: 5000 });
  const { credential, machineConfig } = await vsphereMachines(inProcess(simulator));
  const configuration = (replicas) => `
    variable "password" {}
    resource "rancher2_cluster_v2" "prod" {
      name                         = "prod"
      kubernetes_version           = "${RKE2.older}"
      cloud_credential_secret_name = "${credential.id}"
      rke_config {
        chart_values        = yamlencode({ app = { replicas = ${replicas} } })
        secret_chart_values = yamlencode({ app = { password = var.password } })
        dynamic "machine_pools" {
          for_each = { control = false, workers = true }
          content {
            name               = machine_pools.key
            etcd_role          = !machine_pools.value
            control_plane_role = !machine_pools.value
            worker_role        = machine_pools.value
            autoscaled         = machine_pools.value
            machine_config {
              kind = "${machineConfig.state.kind}"
              name = "${machineConfig.state.name}"
            }
          }
        }
      }
    }`;
  const terraform = new Terraform(simulator, { env: { TF_VAR_password: 'hunter22' } });
  await terraform.write(configuration(1)).apply();
  simulator.rke2.cluster('prod').autoscale('workers', 6);

  const { text } = await terraform.write(configuration(3)).apply();
  expect(text).toContain('- "replicas": 1 + "replicas": 3');
  expect(text).not.toMatch(/hunter22|quantity/);
  const { rkeConfig } = simulator.requests.findLast(({ method }) => method === 'PUT').body.spec;
  expect(rkeConfig.chartValues).toEqual({ app: { replicas: 3, password: 'hunter22' } });
  expect(rkeConfig.machinePools.map(({ quantity }) => quantity)).toEqual([1, 6]);
});
