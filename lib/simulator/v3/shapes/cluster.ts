/** A cluster and its parts. */
export const CLUSTER_SHAPES = {
  cluster: `aadClientCertSecret,readonly aadClientSecret,readonly aksConfig:aksClusterConfigSpec
    aksStatus:json,readonly apiEndpoint,readonly agentEnvVars:[envVar] agentFeatures:{bool},readonly
    agentImage,readonly agentImageOverride allocatable:{string},readonly appliedAgentEnvVars:[envVar],readonly
    appliedClusterAgentDeploymentCustomization:agentDeploymentCustomization,readonly
    appliedEnableNetworkPolicy:bool,readonly appliedSpec:clusterSpec,readonly authImage,readonly caCert,readonly
    capabilities:json,readonly capacity:{string},readonly certificatesExpiration:{certExpiration},readonly
    clusterAgentDeploymentCustomization:agentDeploymentCustomization clusterSecrets:clusterSecrets,readonly
    answers:answer clusterTemplateId:@clusterTemplate,readonly questions:[question],readonly
    clusterTemplateRevisionId:@clusterTemplateRevision componentStatuses:json,readonly
    conditions:[clusterCondition],readonly currentCisRunName,readonly defaultClusterRoleForProjectMembers:@roleTemplate
    defaultPodSecurityAdmissionConfigurationTemplateName description desiredAgentImage desiredAuthImage
    dockerRootDir=/var/lib/docker driver,readonly eksConfig:eksClusterConfigSpec eksStatus:json,readonly
    enableNetworkPolicy:bool?=false failedSpec:clusterSpec,readonly
    fleetAgentDeploymentCustomization:agentDeploymentCustomization fleetWorkspaceName gkeConfig:gkeClusterConfigSpec
    gkeStatus:json,readonly importedConfig:importedConfig internal:bool,readonly istioEnabled:bool,readonly
    k3sConfig:k3sConfig limits:{string},readonly linuxWorkerCount:int,readonly
    localClusterAuthEndpoint:localClusterAuthEndpoint name:dnsLabel,required nodeCount:int,readonly
    nodeVersion:int,readonly openStackSecret,readonly privateRegistrySecret,readonly provider,readonly
    rancherKubernetesEngineConfig:rancherKubernetesEngineConfig requested:{string},readonly rke2Config:rke2Config
    s3CredentialSecret,readonly serviceAccountTokenSecret,readonly version:info,readonly virtualCenterSecret,readonly
    vsphereSecret,readonly weavePasswordSecret,readonly windowsPreferedCluster:bool,fixed
    windowsWorkerCount:int,readonly`,
  agentDeploymentCustomization: `appendTolerations:[toleration] overrideAffinity:affinity
    overrideResourceRequirements:resourceRequirements schedulingCustomization:agentSchedulingCustomization`,
  agentSchedulingCustomization: 'podDisruptionBudget:podDisruptionBudgetSpec priorityClass:priorityClassSpec',
  podDisruptionBudgetSpec: 'maxUnavailable minAvailable',
  priorityClassSpec: 'preemptionPolicy value:int',
  clusterSpec: `aksConfig:aksClusterConfigSpec agentEnvVars:[envVar] agentImageOverride
    amazonElasticContainerServiceConfig:{json} azureKubernetesServiceConfig:{json}
    clusterAgentDeploymentCustomization:agentDeploymentCustomization clusterSecrets:clusterSecrets,readonly
    answers:answer clusterTemplateId:@clusterTemplate,readonly questions:[question],readonly
    clusterTemplateRevisionId:@clusterTemplateRevision defaultClusterRoleForProjectMembers:@roleTemplate
    defaultPodSecurityAdmissionConfigurationTemplateName description desiredAgentImage desiredAuthImage
    displayName,required dockerRootDir=/var/lib/docker eksConfig:eksClusterConfigSpec enableNetworkPolicy:bool?=false
    fleetAgentDeploymentCustomization:agentDeploymentCustomization fleetWorkspaceName gkeConfig:gkeClusterConfigSpec
    genericEngineConfig:{json} googleKubernetesEngineConfig:{json} importedConfig:importedConfig internal:bool,readonly
    k3sConfig:k3sConfig localClusterAuthEndpoint:localClusterAuthEndpoint
    rancherKubernetesEngineConfig:rancherKubernetesEngineConfig rke2Config:rke2Config windowsPreferedCluster:bool,fixed`,
  clusterSecrets: `aadClientCertSecret,readonly aadClientSecret,readonly aciAPICUserKeySecret,readonly
    aciKafkaClientKeySecret,readonly aciTokenSecret,readonly bastionHostSSHKeySecret,readonly
    kubeletExtraEnvSecret,readonly openStackSecret,readonly privateRegistryECRSecret,readonly
    privateRegistrySecret,readonly privateRegistryURL,readonly s3CredentialSecret,readonly
    secretsEncryptionProvidersSecret,readonly virtualCenterSecret,readonly vsphereSecret,readonly
    weavePasswordSecret,readonly`,
  answer: 'clusterId:@cluster projectId:@project values:{string} valuesSetString:{string}',
  question: `default description group invalidChars label max:int maxLength:int min:int minLength:int
    options:[string] required:bool satisfies showIf showSubquestionIf subquestions:[subQuestion] type validChars
    variable`,
  subQuestion: `default description group invalidChars label max:int maxLength:int min:int minLength:int
    options:[string] required:bool satisfies showIf type validChars variable`,
  importedConfig: 'kubeConfig:password privateRegistryURL',
  k3sConfig: 'k3supgradeStrategy:clusterUpgradeStrategy kubernetesVersion',
  clusterUpgradeStrategy: `drainServerNodes:bool drainWorkerNodes:bool serverConcurrency:int,1..
    workerConcurrency:int,1..`,
  localClusterAuthEndpoint: 'caCerts enabled:bool fqdn',
  rke2Config: 'rke2upgradeStrategy:clusterUpgradeStrategy kubernetesVersion',
  certExpiration: 'expirationDate',
  clusterCondition: 'lastTransitionTime lastUpdateTime message reason status type',
};
