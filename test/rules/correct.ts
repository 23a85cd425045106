import { airGap, releases } from './mistakes';
import { app, catalog, CONTROL, driver, edit, imported, machine, nodePool, OPTIONS, rke1, rke2 } from './subjects';
import { SERVICES, template, VERSION, WINDOWS, windowsPool, withMachine, withPools, WORKERS } from './subjects';

const stock = { airGap, server: { settings: { 'system-default-registry': '' } } };
const looksAirGapped = { server: { url: 'https://rancher.example.com', airGapSigns: ['it is so'] } };
const ranges = (services, pods, dns) => ({
  [`${SERVICES}.kube_api.service_cluster_ip_range`]: services,
  [`${SERVICES}.kube_controller`]: { service_cluster_ip_range: services, cluster_cidr: pods },
  [`${SERVICES}.kubelet.cluster_dns_server`]: dns,
});

/** Configurations that work, and so must draw no finding at all. */
// prettier-ignore
export const CORRECT = [
  ...[template, machine, nodePool, rke1, imported, rke2, catalog, app, driver].flatMap((make) => [
    [`a plain ${make().type}`, make()],
    [`a deployed ${make().type}`, edit(make, {}, {})],
  ]),
  ['a custom RKE1 cluster with many settings', rke1({
    ...ranges('10.53.0.0/16', '10.52.0.0/16', '10.53.0.10'),
    cluster_auth_endpoint: { enabled: false, ca_certs: 'PEM' },
    'rke_config.enable_cri_dockerd': true,
    'rke_config.private_registries': [{ url: 'registry.example.com', is_default: true }, { url: 'b.example.com' }],
    'rke_config.nodes': [{ address: '10.0.0.1', role: ['etcd'], user: 'rancher' }],
    'rke_config.ingress': { provider: 'nginx', http_port: 0, https_port: 0, network_mode: '' },
    'rke_config.authentication.strategy': 'x509 | webhook',
    'rke_config.addons': '---\nkind: A\n---\n# nothing\n---\nkind: B\n',
    'rke_config.upgrade_strategy': { max_unavailable_worker: '20%', drain_input: { grace_period: -1 } },
    [`${SERVICES}.etcd`]: { creation: '12h', retention: '72h0m0s' },
    [`${SERVICES}.kube_api.service_node_port_range`]: '30000-32767',
    [`${SERVICES}.kubelet.extra_args`]: { 'max-pods': '250', 'cloud-provider': 'external', 'feature-gates': 'New=true,' },
  })],
  ['in-tree aws on 1.26', rke1({ [VERSION]: 'v1.26.11-rancher2-1', 'rke_config.cloud_provider.name': 'aws' })],
  ['external-aws on 1.27', rke1({ 'rke_config.cloud_provider.name': 'external-aws' })],
  ['aws on RKE2 with external components', rke2({ [OPTIONS]: 'cloud-provider-name: aws\nkubelet-arg: [cloud-provider=external]' })],
  ['cri-dockerd off on 1.23', rke1({ [VERSION]: 'v1.23.16-rancher2-3', 'rke_config.enable_cri_dockerd': false })],
  ['RKE1 on Rancher 2.11', rke1({}, { server: { version: 'v2.11.16' } })],
  ['RKE1 on a development build', rke1({}, { server: { version: 'dev' } })],
  ['an imported cluster on Rancher 2.14', imported({ rke_config: null }, { server: { version: '2.14.4', hasRke1: false } })],
  ['a short RKE1 version', rke1({ [VERSION]: '1.27.x' }, releases)],
  ['a version that is deployed and no longer offered', { ...edit(rke2, { kubernetes_version: 'v1.25.7+rke2r1' }, {}), ...releases }],
  ['an upgrade by one minor', edit(rke2, {}, { kubernetes_version: 'v1.33.0+rke2r1' })],
  ['a short form of the deployed version', edit(rke1, {}, { [VERSION]: '1.27.x' })],
  ['a downgrade by restoring a snapshot', edit(rke2, {}, { kubernetes_version: 'v1.31.9+rke2r1', 'rke_config.etcd_snapshot_restore': { name: 'a', generation: 1 } })],
  ['ranges left as they are deployed', rke1({}, { prior: rke1(ranges('10.53.0.0/16', '10.43.0.0/16', '10.53.0.10')).values })],
  ['a default written out', edit(rke2, {}, { [OPTIONS]: 'cni: multus,calico\ncluster-cidr: 10.42.0.0/16' })],
  ['dual stack', rke2({ [OPTIONS]: 'cluster-cidr: 10.42.0.0/16,fd00:42::/56\nservice-cidr: 10.43.0.0/16,fd00:43::/112\ncluster-dns: fd00:43::a' })],
  ['an RKE2 service range with no DNS address', rke2({ [OPTIONS]: 'service-cidr: 10.50.0.0/16' })],
  ['options that the release lists', rke2({ [OPTIONS]: 'cni: cilium\nkubelet-arg: [max-pods=250]\nprofile: null' }, releases)],
  ['YAML with a byte order mark, CRLF and an anchor', rke2({ [OPTIONS]: '\uFEFFkubelet-arg: &a\r\n  - v=2\r\nkube-apiserver-arg: *a\r\n' }, releases)],
  ['YAML that is only a comment', rke2({ [OPTIONS]: '# later\n', 'rke_config.chart_values': '{}' })],
  ['the gate for lost nodes on 1.25', rke2({ kubernetes_version: 'v1.25.7+rke2r1', [OPTIONS]: 'kube-controller-manager-arg: [feature-gates=NodeOutOfServiceVolumeDetach=true]' })],
  ['workers that an autoscaler starts from zero', rke2({ [`${WORKERS}.quantity`]: 0, [`${WORKERS}.autoscaled`]: true })],
  ['a custom RKE2 cluster', rke2({ 'rke_config.machine_pools': [] })],
  ['the local cluster', rke2({ name: 'local', fleet_namespace: 'fleet-local', rke_config: null }, stock)],
  ['three etcd pools of one', rke1({}, withPools(...['a', 'b', 'c'].map((name) => ({ name, hostname_prefix: name, quantity: 1 }))))],
  ['an RKE1 pool without roles as the workers', rke1({}, withPools({ worker: false }, { name: 'b', hostname_prefix: 'b', etcd: false, control_plane: false, worker: false }))],
  ['a Windows pool', rke2({ [WINDOWS]: windowsPool, [OPTIONS]: 'cni: flannel' }, withMachine('win', { 'vsphere_config.os': 'windows' }))],
  ['self-healing with safe limits', rke2({
    [`${CONTROL}.unhealthy_node_timeout_seconds`]: 300, [`${CONTROL}.max_unhealthy`]: '1',
    [`${WORKERS}.unhealthy_node_timeout_seconds`]: 300, [`${WORKERS}.max_unhealthy`]: '50%',
    [`${WORKERS}.drain_before_delete`]: true, [`${WORKERS}.node_drain_timeout`]: 300,
  })],
  ['zeroes that stand for unset', rke2({ [`${WORKERS}.node_startup_timeout_seconds`]: 0, [`${WORKERS}.max_unhealthy`]: '', [`${WORKERS}.rolling_update`]: { max_surge: '', max_unavailable: '' }, [OPTIONS]: '' })],
  ['unlimited concurrency and no surge', rke2({ 'rke_config.upgrade_strategy.worker_concurrency': '0', [`${WORKERS}.rolling_update`]: { max_surge: '0', max_unavailable: '1' } })],
  ['the vSphere CPI', rke2({ 'rke_config.machine_selector_config': [{ config: 'cloud-provider-name: rancher-vsphere' }], 'rke_config.chart_values': 'rancher-vsphere-cpi: { vCenter: { host: vc, datacenters: dc1 } }' }, withMachine('workers'))],
  ...['0 */5 * * *', '@daily', '@every 1h30m', 'CRON_TZ=Europe/Oslo 0 3 * JUL MON-THU', '17 7 ? * 0,6', '0-30/5,30 * * * *'].map((text) => [`the schedule ${text}`, rke2({ 'rke_config.etcd.snapshot_schedule_cron': text })]),
  ['a library item and an object reference', machine({ 'vsphere_config.creation_type': 'library', 'vsphere_config.content_library': 'images', 'vsphere_config.clone_from': 'ubuntu', 'vsphere_config.network': ['Network:network-12'] })],
  ['legacy by choice', template({ vsphere_config: { creation_type: 'legacy' } })],
  ['an EC2 template', template({ vsphere_config: null, amazonec2_config: { root_size: '100', userdata: '#!/bin/sh\necho: [' } })],
  ['an ISO address that a clone ignores', template({ 'vsphere_config.boot2docker_url': 'https://releases.rancher.com/a.iso', engine_install_url: 'None' }, { airGap })],
  ...['https://files.corp.example.com/a', 'https://CORP.example.com./a', 'http://20.30.1.1/a', 'http://10.1.1.1:8080/a', 'http://[fd00::1]/a', 'http://files/a', 'http://files.lab.internal/a', 'https://registry.example.com/a'].map((url) => [`${url} in an air gap`, template({ engine_install_url: url }, { airGap })]),
  ["the server's neighbour when it only looks air-gapped", template({ engine_install_url: 'https://files.example.com/a' }, looksAirGapped)],
  ['the internet on a connected server', template({ engine_install_url: 'https://get.docker.com' }, { server: { airGapSigns: [] } })],
  ['addresses in comments and variables', machine({ 'vsphere_config.cloud_config': '#cloud-config\n# See https://cloud-init.io\nruncmd:\n- curl http://files.example.${DOMAIN}/a # or https://a.io' }, { airGap })],
  ['a system registry', rke2({ [OPTIONS]: 'system-default-registry: registry.example.com:5000' }, stock)],
  ["the server's system registry", rke1({}, { airGap, server: { settings: { 'system-default-registry': 'registry.example.com:5000' } } })],
  ['a mirror for everything', rke2({ 'rke_config.registries.mirrors': [{ hostname: '*', endpoints: ['https://registry.example.com'] }], 'rke_config.additional_manifest': 'spec: { containers: [{ image: quay.io/a/b }] }' }, stock)],
  ['a disabled repository', catalog({ enabled: false }, { airGap })],
];
