/** The cloud providers of an RKE1 cluster. */
export const RKE_CLOUD_SHAPES = {
  cloudProvider: `awsCloudProvider:awsCloudProvider azureCloudProvider:azureCloudProvider customCloudProvider
    harvesterCloudProvider:harvesterCloudProvider name openstackCloudProvider:openstackCloudProvider
    useInstanceMetadataHostname:bool? vsphereCloudProvider:vsphereCloudProvider`,
  awsCloudProvider: 'global:globalAwsOpts serviceOverride:{serviceOverride}',
  globalAwsOpts: `disable-security-group-ingress:bool disable-strict-zone-check:bool elb-security-group
    kubernetes-cluster-id kubernetes-cluster-tag role-arn routetable-id subnet-id vpc zone`,
  serviceOverride: 'region service signing-method signing-name signing-region url',
  azureCloudProvider: `aadClientCertPassword:password aadClientCertPath aadClientId aadClientSecret:password cloud
    cloudProviderBackoff:bool cloudProviderBackoffDuration:int cloudProviderBackoffExponent:int
    cloudProviderBackoffJitter:int cloudProviderBackoffRetries:int cloudProviderRateLimit:bool
    cloudProviderRateLimitBucket:int cloudProviderRateLimitQPS:int excludeMasterFromStandardLB:bool? loadBalancerSku
    location maximumLoadBalancerRuleCount:int primaryAvailabilitySetName primaryScaleSetName resourceGroup
    routeTableName securityGroupName securityGroupResourceGroup subnetName subscriptionId tags tenantId
    useInstanceMetadata:bool useManagedIdentityExtension:bool userAssignedIdentityID vmType vnetName vnetResourceGroup`,
  harvesterCloudProvider: 'cloudConfig',
  openstackCloudProvider: `blockStorage:blockStorageOpenstackOpts global:globalOpenstackOpts
    loadBalancer:loadBalancerOpenstackOpts metadata:metadataOpenstackOpts route:routeOpenstackOpts`,
  blockStorageOpenstackOpts: 'bs-version ignore-volume-az:bool trust-device-path:bool',
  globalOpenstackOpts: `auth-url ca-file domain-id domain-name password:password region tenant-id tenant-name
    trust-id user-id username`,
  loadBalancerOpenstackOpts: `create-monitor:bool floating-network-id lb-method lb-provider lb-version
    manage-security-groups:bool monitor-delay monitor-max-retries:int monitor-timeout subnet-id use-octavia:bool`,
  metadataOpenstackOpts: 'request-timeout:int search-order',
  routeOpenstackOpts: 'router-id',
  vsphereCloudProvider: `disk:diskVsphereOpts global:globalVsphereOpts network:networkVshpereOpts
    virtualCenter:{virtualCenterConfig} workspace:workspaceVsphereOpts`,
  diskVsphereOpts: 'scsicontrollertype',
  globalVsphereOpts: `datacenter datacenters datastore insecure-flag:bool password:password
    soap-roundtrip-count:int user server port vm-name vm-uuid working-dir`,
  networkVshpereOpts: 'public-network',
  virtualCenterConfig: 'datacenters password:password soap-roundtrip-count:int user port',
  workspaceVsphereOpts: 'datacenter default-datastore folder resourcepool-path server',
};
