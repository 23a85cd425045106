/** Nodes, and the pools, templates and drivers that make them. */
export const NODE_SHAPES = {
  node: `allocatable:{string},readonly appliedNodeVersion:int,readonly capacity:{string},readonly
    clusterId:@cluster,fixed conditions:[nodeCondition],readonly controlPlane:bool,fixed customConfig:customConfig
    description dockerInfo:json,readonly etcd:bool,fixed externalIpAddress,readonly features:json,readonly
    hostname,readonly ipAddress,readonly imported:bool info:nodeInfo,readonly limits:{string},readonly
    namespaceId:@namespace,fixed nodeName,readonly nodePlan:json,readonly nodePoolId:@nodePool,readonly
    nodeTaints:[taint],readonly nodeTemplateId:@nodeTemplate,fixed podCidr,readonly podCidrs:[string],readonly
    providerId,readonly publicEndpoints:json,readonly requested:{string},readonly
    requestedHostname:hostname,required,fixed runtimeHandlers:json,readonly scaledownTime sshUser,readonly
    taints:[taint],later unschedulable:bool,readonly volumesAttached:json,readonly volumesInUse:[string],readonly
    worker:bool,fixed`,
  nodeCondition: 'lastHeartbeatTime lastTransitionTime message reason status type',
  customConfig: 'address dockerSocket internalAddress label:{string} sshCert sshKey:password taints:[string] user',
  nodeInfo: 'cpu:cpuInfo kubernetes:kubernetesInfo memory:memoryInfo os:osInfo',
  cpuInfo: 'count:int',
  kubernetesInfo: 'kubeProxyVersion kubeletVersion',
  memoryInfo: 'memTotalKiB:int',
  osInfo: 'dockerVersion kernelVersion operatingSystem',
  nodePool: `clusterId:@cluster,required,fixed controlPlane:bool deleteNotReadyAfterSecs:int,0..31540000
    displayName drainBeforeDelete:bool driver,readonly etcd:bool hostnamePrefix,notnull,required name:dnsLabel,fixed
    namespaceId:@namespace,fixed nodeAnnotations:{string} nodeLabels:{string} nodeTaints:[taint]
    nodeTemplateId:@nodeTemplate,notnull,required quantity:int,required=1 status:nodePoolStatus,readonly worker:bool`,
  nodePoolStatus: 'conditions:[condition],readonly',
  condition: 'lastTransitionTime lastUpdateTime message reason status type',
  nodeTemplate: `authCertificateAuthority authKey cloudCredentialId:@cloudCredential description dockerVersion
    driver,readonly engineEnv:{string} engineInsecureRegistry:[string] engineInstallURL engineLabel:{string}
    engineOpt:{string} engineRegistryMirror:[string] engineStorageDriver logOpt:{string} nodeTaints:[taint]
    status:nodeTemplateStatus,readonly storageOpt:{string} useInternalIpAddress:bool?,fixed=true`,
  nodeTemplateStatus: 'conditions:[nodeTemplateCondition],readonly',
  nodeTemplateCondition: 'lastTransitionTime lastUpdateTime reason status type',
  nodeDriver: `active:bool addCloudCredential:bool builtin:bool checksum description externalId
    status:nodeDriverStatus,readonly uiUrl url,required whitelistDomains:[string]`,
  nodeDriverStatus: `appliedChecksum,readonly appliedDockerMachineVersion,readonly appliedURL,readonly
    conditions:[condition],readonly`,
};
