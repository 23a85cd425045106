import { TerraformOutput, TerraformStack } from 'cdktf';
import { Ec2Credential, NodeTemplate, Rancher2Provider, Rke1Cluster, Size } from 'cdktf-rancher2';
import type { Construct } from 'constructs';
import { count, secret, text } from './variables';

/** RKE1 on EC2 instances that hold every role. It needs Rancher 2.11 or earlier. */
export class Ec2Rke1 extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new Rancher2Provider(this, 'rancher');

    const credential = new Ec2Credential(this, 'aws', {
      name: id,
      accessKey: secret(this, 'aws_access_key'),
      secretKey: secret(this, 'aws_secret_key'),
    });
    const template = new NodeTemplate(this, 'ubuntu', {
      name: id,
      credential,
      ami: text(this, 'ami', 'ami-0123456789abcdef0'),
      region: text(this, 'region', 'eu-west-1'),
      zone: text(this, 'zone', 'a'),
      vpcId: text(this, 'vpc_id', 'vpc-0123456789abcdef0'),
      subnetId: text(this, 'subnet_id', 'subnet-0123456789abcdef0'),
      securityGroups: ['rancher-nodes'],
      instanceType: 't3a.large',
      disk: Size.gibibytes(40),
      volumeType: 'gp3',
    });

    const cluster = new Rke1Cluster(this, 'cluster', {
      name: id,
      kubernetesVersion: text(this, 'kubernetes_version', 'v1.31.9-rancher1-1'),
      podSecurityTemplate: 'rancher-privileged',
      upgradeStrategy: { drain: true },
    });
    cluster.addNodePool('nodes', {
      template,
      quantity: count(this, 'nodes', 3),
      roles: ['etcd', 'control-plane', 'worker'],
    });

    new TerraformOutput(this, 'kubeconfig', { value: cluster.kubeconfig, sensitive: true });
  }
}
