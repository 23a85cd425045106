variable "kubernetes_version" {
  default = "v1.26.11-rancher2-1"
}

variable "workers" {
  default = ["192.0.2.21"]
}

locals {
  nodes = merge({ "192.0.2.11" = ["controlplane", "etcd"] }, { for address in var.workers : address => ["worker"] })
}

resource "rancher2_cluster" "this" {
  name                  = "plant"
  enable_network_policy = true

  cluster_auth_endpoint {
    enabled = false
  }

  rke_config {
    kubernetes_version = var.kubernetes_version
    enable_cri_dockerd = true

    private_registries {
      url        = "registry.example.test"
      user       = "puller"
      password   = "registry-password"
      is_default = true
    }

    dynamic "nodes" {
      for_each = local.nodes
      content {
        address = nodes.key
        role    = nodes.value
        user    = "operator"
        ssh_key = "a private key\n"
      }
    }

    ingress {
      provider = "nginx"
    }

    network {
      plugin = "canal"
    }

    services {
      etcd {
        creation   = "6h"
        extra_args = { "election-timeout" = "4000" }
        backup_config {
          interval_hours = 6
          retention      = 20
        }
      }

      kube_api {
        service_cluster_ip_range = "10.61.0.0/16"
        service_node_port_range  = "30000-32000"
        extra_args               = { "event-ttl" = "2h" }
        audit_log {
          enabled = true
          configuration {
            max_age = 14
            policy  = yamlencode({ apiVersion = "audit.k8s.io/v1", kind = "Policy", rules = [{ level = "Metadata" }] })
          }
        }
      }

      kube_controller {
        cluster_cidr             = "10.60.0.0/16"
        service_cluster_ip_range = "10.61.0.0/16"
      }

      kubelet {
        cluster_dns_server = "10.61.0.10"
        extra_binds        = ["/var/lib/storage:/var/lib/storage:rshared"]
        fail_swap_on       = false
        extra_args         = { "max-pods" = 200, "cloud-provider" = "external" }
      }
    }

    upgrade_strategy {
      drain                  = true
      max_unavailable_worker = "20%"
      drain_input {
        delete_local_data = true
        grace_period      = -1
        timeout           = 240
      }
    }
  }
}

output "node_command" {
  value     = rancher2_cluster.this.cluster_registration_token[0].node_command
  sensitive = true
}
