/** What a cluster holds for each cluster driver that Rancher ships. */
export const ENGINE_SHAPES = {
  azureKubernetesServiceConfig: `aadClientAppId aadServerAppId aadServerAppSecret aadTenantId adminUsername=azureuser
    agentOsdiskSize:int agentPoolName=agentpool0 agentVmSize authBaseUrl baseUrl clientId clientSecret:password
    count:int=1 displayName dnsServiceIp=10.0.0.10 dockerBridgeCidr=172.17.0.1/16 driverName=azurekubernetesservice
    enableHttpApplicationRouting:bool enableMonitoring:bool=true kubernetesVersion=1.11.5 loadBalancerSku location=eastus
    logAnalyticsWorkspace logAnalyticsWorkspaceResourceGroup masterDnsPrefix maxPods:int=110 name networkPlugin
    networkPolicy podCidr=172.244.0.0/16 resourceGroup serviceCidr=10.0.0.0/16 sshPublicKeyContents subnet
    subscriptionId tags:[string] tenantId virtualNetwork virtualNetworkResourceGroup`,
  amazonElasticContainerServiceConfig: `accessKey ami associateWorkerNodePublicIp:bool=true desiredNodes:int=3
    displayName driverName=amazonelasticcontainerservice ebsEncryption:bool instanceType=t2.medium keyPairName
    kubernetesVersion maximumNodes:int=3 minimumNodes:int=1 nodeVolumeSize:int=20 region=us-west-2 secretKey:password
    securityGroups:[string] serviceRole sessionToken subnets:[string] userData virtualNetwork`,
  googleKubernetesEngineConfig: `clusterIpv4Cidr credential:password description diskSizeGb:int=100 diskType displayName
    driverName=googlekubernetesengine enableAlphaFeature:bool enableAutoRepair:bool enableAutoUpgrade:bool
    enableHorizontalPodAutoscaling:bool=true enableHttpLoadBalancing:bool=true enableKubernetesDashboard:bool
    enableLegacyAbac:bool enableMasterAuthorizedNetwork:bool enableNetworkPolicyConfig:bool=true
    enableNodepoolAutoscaling:bool enablePrivateEndpoint:bool enablePrivateNodes:bool enableStackdriverLogging:bool=true
    enableStackdriverMonitoring:bool=true imageType ipPolicyClusterIpv4CidrBlock ipPolicyClusterSecondaryRangeName
    ipPolicyCreateSubnetwork:bool ipPolicyNodeIpv4CidrBlock ipPolicyServicesIpv4CidrBlock
    ipPolicyServicesSecondaryRangeName ipPolicySubnetworkName issueClientCertificate:bool kubernetesDashboard:bool
    labels:[string] localSsdCount:int locations:[string] machineType maintenanceWindow
    masterAuthorizedNetworkCidrBlocks:[string] masterIpv4CidrBlock masterVersion maxNodeCount:int minNodeCount:int name
    network nodeCount:int=3 nodePool nodeVersion oauthScopes:[string] preemptible:bool projectId region
    resourceLabels:[string] serviceAccount subNetwork taints:[string] useIpAliases:bool zone`,
  okeEngineConfig: `clusterType compartmentId controlPlaneSubnetName customBootVolumeSize:int description displayName
    driverName=oraclecontainerengine enableKubernetesDashboard:bool enablePrivateControlPlane:bool
    enablePrivateNodes:bool evictionGraceDuration fingerprint flexMemoryInGbs:int flexOcpus:int
    forceDeleteAfterGraceDuration:bool imageVerificationKmsKeyId kmsKeyId kubernetesVersion limitNodeCount:int
    loadBalancerSubnetName1 loadBalancerSubnetName2 name nodeImage nodePoolDnsDomainName nodePoolSubnetName
    nodePublicKeyContents nodeShape nodeUserDataContents podCidr podNetwork podSubnetName privateKeyContents:password
    privateKeyPassphrase:password quantityOfNodeSubnets:int quantityPerSubnet:int=1 region serviceCidr
    serviceDnsDomainName skipVcnDelete:bool tenancyId userOcid vcnCompartmentId vcnName workerNodeIngressCidr`,
};
