variable "cloud_provider" {
  default = "external-aws"
}

variable "kubernetes_version" {
  default = "v1.27.6-rancher1-1"
}

variable "patience" {
  type    = string
  default = null
}

resource "rancher2_cloud_credential" "this" {
  name = "aws"
  amazonec2_credential_config {
    access_key = "AKIAEXAMPLE"
    secret_key = "ec2-secret-key"
  }
}

resource "rancher2_node_template" "this" {
  name                  = "ubuntu"
  cloud_credential_id   = rancher2_cloud_credential.this.id
  engine_storage_driver = "overlay2"
  amazonec2_config {
    ami                  = "ami-0abc1234"
    ssh_user             = "ubuntu"
    instance_type        = "t3.xlarge"
    region               = "eu-west-1"
    zone                 = "b"
    security_group       = ["nodes"]
    subnet_id            = "subnet-0a1b"
    vpc_id               = "vpc-0c2d"
    root_size            = 60
    volume_type          = "gp3"
    iam_instance_profile = "nodes"
  }
}

resource "rancher2_cluster" "this" {
  name                                                       = "cloud"
  default_pod_security_admission_configuration_template_name = "rancher-privileged"

  cluster_auth_endpoint {
    enabled  = true
    fqdn     = null
    ca_certs = null
  }

  rke_config {
    kubernetes_version = var.kubernetes_version
    enable_cri_dockerd = true
    network {
      plugin = "canal"
    }
    upgrade_strategy {
      drain = true
    }
    cloud_provider {
      name = var.cloud_provider
    }
  }
}

resource "rancher2_node_pool" "this" {
  count            = 3
  cluster_id       = rancher2_cluster.this.id
  name             = "pool-${count.index}"
  hostname_prefix  = "cloud-${count.index}-"
  node_template_id = rancher2_node_template.this.id
  etcd             = true
  control_plane    = true
  worker           = true
}

resource "rancher2_cluster_sync" "this" {
  cluster_id    = rancher2_cluster.this.id
  node_pool_ids = rancher2_node_pool.this[*].id
  timeouts {
    create = var.patience
  }
}
