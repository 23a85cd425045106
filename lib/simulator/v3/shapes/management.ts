/** The smaller management types. */
export const MANAGEMENT_SHAPES = {
  cloudCredential: 'description s3credentialConfig:s3CredentialConfig',
  clusterRegistrationToken: `clusterId:@cluster,required command,readonly insecureCommand,readonly
    insecureNodeCommand,readonly insecureWindowsNodeCommand,readonly manifestUrl,readonly name:dnsLabel,fixed
    namespaceId:@namespace,fixed nodeCommand,readonly token,readonly windowsNodeCommand,readonly`,
  etcdBackup: `backupConfig:backupConfig,fixed clusterId:@cluster,required,fixed filename,fixed manual:bool
    name:dnsLabel,fixed namespaceId:@namespace,fixed status:etcdBackupStatus,readonly`,
  etcdBackupStatus: `clusterObject:password,readonly conditions:[etcdBackupCondition],readonly
    kubernetesVersion,readonly`,
  etcdBackupCondition: 'lastTransitionTime lastUpdateTime message reason status type',
  project: `backingNamespace,readonly clusterId:@cluster,required conditions:[projectCondition],readonly
    containerDefaultResourceLimit:containerResourceLimit description
    namespaceDefaultResourceQuota:namespaceResourceQuota namespaceId:@namespace,fixed
    resourceQuota:projectResourceQuota`,
  projectCondition: 'lastTransitionTime lastUpdateTime message reason status type',
  containerResourceLimit: 'limitsCpu limitsMemory requestsCpu requestsMemory',
  namespaceResourceQuota: 'limit:resourceQuotaLimit',
  resourceQuotaLimit: `configMaps limitsCpu limitsMemory persistentVolumeClaims pods replicationControllers
    requestsCpu requestsMemory requestsStorage secrets services servicesLoadBalancers servicesNodePorts`,
  projectResourceQuota: 'limit:resourceQuotaLimit usedLimit:resourceQuotaLimit',
  setting: `customized:bool,readonly default,readonly name:dnsLabel,required,fixed source:db|default|env,readonly
    value,required`,
  token: `activityLastSeenAt:date authProvider clusterId:@cluster,fixed current:bool description
    enabled:bool?=true expired:bool expiresAt groupPrincipals:[@principal] isDerived:bool lastUsedAt:date
    name:dnsLabel,fixed providerInfo:{string} ttl:int token,fixed,hidden userId:@user userPrincipal:@principal`,
  podSecurityAdmissionConfigurationTemplate: `configuration:podSecurityAdmissionConfigurationTemplateSpec
    description name:dnsLabel,fixed`,
  podSecurityAdmissionConfigurationTemplateSpec: `defaults:podSecurityAdmissionConfigurationTemplateDefaults
    exemptions:podSecurityAdmissionConfigurationTemplateExemptions`,
  podSecurityAdmissionConfigurationTemplateDefaults: `audit audit-version enforce enforce-version warn
    warn-version`,
  podSecurityAdmissionConfigurationTemplateExemptions: `namespaces:[string] runtimeClasses:[string]
    usernames:[string]`,
};
