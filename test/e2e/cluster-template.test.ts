import { startSimulator } from '../../lib/simulator';
import { Terraform } from '../support/terraform';

const revision = (name, mtu, isDefault) => `
  template_revisions {
    name    = "${name}"
    default = ${isDefault}
    cluster_config {
      rke_config {
        network {
          mtu = ${mtu}
        }
      }
    }
  }`;

const stack = (...revisions) => `
resource "rancher2_cluster_template" "standard" {
  name = "standard"
  ${revisions.join('\n')}
}

resource "rancher2_cluster" "prod" {
  name                         = "prod"
  cluster_template_id          = rancher2_cluster_template.standard.id
  cluster_template_revision_id = rancher2_cluster_template.standard.default_revision_id
}

output "first_mtu" {
  value = terraform_data.first.output
}

resource "terraform_data" "first" {
  input = rancher2_cluster.prod.rke_config[0].network[0].mtu
  lifecycle {
    ignore_changes = [input]
  }
}`;

test("a cluster follows its template's default revision, and moves with it in one apply", async () => {
  const simulator = await startSimulator({ speed: 5000 });
  try {
    const terraform = new Terraform(simulator);
    await terraform.write(stack(revision('first', 1400, true))).apply();
    await terraform.write(stack(revision('jumbo', 9000, true), revision('first', 1400, false))).apply();
    await terraform.expectEmptyPlan();
    const prod = simulator.snapshot().cluster.find(({ name }) => name === 'prod');
    expect(prod.rancherKubernetesEngineConfig.network.mtu).toBe(9000);
    expect(terraform.outputs()).toEqual({ first_mtu: 1400 });

    await terraform.destroy();
    expect(simulator.snapshot().clusterTemplateRevision).toEqual([]);
  } finally {
    await simulator.close();
  }
}, 120_000);
