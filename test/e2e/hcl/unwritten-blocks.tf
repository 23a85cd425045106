variable "tuned" {
  default = true
}

resource "rancher2_cluster" "this" {
  name = "plain"

  rke_config {
    dynamic "bastion_host" {
      for_each = var.tuned ? [1] : []
      content {
        address = "192.0.2.1"
        user    = "operator"
        ssh_key = "a private key\n"
      }
    }

    dynamic "services" {
      for_each = var.tuned ? [1] : []
      content {
        etcd {
          key = "a private key"
        }
      }
    }

    dynamic "upgrade_strategy" {
      for_each = var.tuned ? [1] : []
      content {
        max_unavailable_worker = "25%"
      }
    }
  }
}

resource "rancher2_project" "this" {
  cluster_id = "local"
  name       = "shop"

  resource_quota {
    project_limit {
      pods = "100"
    }
    namespace_default_limit {
      pods = "10"
    }
  }
}

resource "rancher2_namespace" "this" {
  project_id = rancher2_project.this.id
  name       = "checkout"
}

resource "terraform_data" "seen" {
  input = {
    direct  = rancher2_cluster.this.cluster_auth_endpoint[0].enabled
    backups = rancher2_cluster.this.rke_config[0].services[0].etcd[0].backup_config[0].retention
    workers = rancher2_cluster.this.rke_config[0].upgrade_strategy[0].max_unavailable_worker
    pods    = rancher2_namespace.this.resource_quota[0].limit[0].pods
  }
}
