/** The configuration of an RKE1 cluster and of its services. */
export const RKE_SHAPES = {
  rancherKubernetesEngineConfig: `addonJobTimeout:int=45 addons addonsInclude:[string] authentication:authnConfig
    authorization:authzConfig bastionHost:bastionHost criDockerdStreamServerAddress criDockerdStreamServerPort
    cloudProvider:cloudProvider clusterName dns:dnsConfig enableCriDockerd:bool?=false ignoreDockerVersion:bool?=true
    ingress:ingressConfig monitoring:monitoringConfig network:networkConfig nodes:[rkeConfigNode] prefixPath
    privateRegistries:[privateRegistry] restore:restoreConfig rotateCertificates:rotateCertificates
    rotateEncryptionKey:bool sshAgentAuth:bool sshCertPath,readonly sshKeyPath,readonly services:rkeConfigServices
    upgradeStrategy:nodeUpgradeStrategy kubernetesVersion winPrefixPath`,
  authnConfig: 'sans:[string] strategy=x509 webhook:authWebhookConfig',
  authWebhookConfig: 'cacheTimeout configFile',
  authzConfig: 'mode options:{string}',
  bastionHost: `address ignoreProxyEnvVars:bool port sshAgentAuth:bool sshCert sshCertPath sshKey:password
    sshKeyPath user`,
  monitoringConfig: `metricsServerPriorityClassName nodeSelector:{string} options:{string} provider=metrics-server
    replicas:int?=1 tolerations:[toleration] updateStrategy:deploymentStrategy`,
  rkeConfigNode: `address dockerSocket hostnameOverride internalAddress labels:{string} nodeId:@node port
    role:[etcd|worker|controlplane] sshAgentAuth:bool sshCert sshCertPath sshKey:password sshKeyPath taints:[rkeTaint]
    user`,
  rkeTaint: 'effect key timeAdded:date value',
  privateRegistry: 'ecrCredentialPlugin:ecrCredentialPlugin isDefault:bool password:password url user',
  ecrCredentialPlugin: 'awsAccessKeyId awsSecretAccessKey awsAccessToken',
  restoreConfig: 'restore:bool snapshotName',
  rotateCertificates: `caCertificates:bool
    services:etcd|kubelet|kube-apiserver|kube-proxy|kube-scheduler|kube-controller-manager`,
  rkeConfigServices: `etcd:etcdService kubeApi:kubeAPIService kubeController:kubeControllerService
    kubelet:kubeletService kubeproxy:kubeproxyService scheduler:schedulerService`,
  etcdService: `backupConfig:backupConfig caCert cert creation=12h externalUrls:[string]
    extraArgs:{string}={"election-timeout":"5000","heartbeat-interval":"500"} extraArgsArray:{[string]}
    extraBinds:[string] extraEnv:[string] gid:int image key path retention=72h snapshot:bool?=false uid:int
    winExtraArgs:{string} winExtraArgsArray:{[string]} winExtraBinds:[string] winExtraEnv:[string]`,
  backupConfig: `enabled:bool?=true intervalHours:int=12 retention:int=6 s3BackupConfig:s3BackupConfig
    safeTimestamp:bool timeout:int=300`,
  s3BackupConfig: 'accessKey bucketName customCa endpoint folder region secretKey:password',
  kubeAPIService: `admissionConfiguration:{json} alwaysPullImages:bool auditLog:auditLog
    eventRateLimit:eventRateLimit extraArgs:{string} extraArgsArray:{[string]} extraBinds:[string] extraEnv:[string]
    image podSecurityConfiguration secretsEncryptionConfig:secretsEncryptionConfig serviceClusterIpRange
    serviceNodePortRange=30000-32767 winExtraArgs:{string} winExtraArgsArray:{[string]} winExtraBinds:[string]
    winExtraEnv:[string]`,
  auditLog: 'configuration:auditLogConfig enabled:bool',
  auditLogConfig: 'format maxAge:int maxBackup:int maxSize:int path policy:{json}',
  eventRateLimit: 'configuration:{json} enabled:bool',
  secretsEncryptionConfig: 'customConfig:encryptionConfiguration enabled:bool',
  kubeControllerService: `clusterCidr extraArgs:{string} extraArgsArray:{[string]} extraBinds:[string]
    extraEnv:[string] image serviceClusterIpRange winExtraArgs:{string} winExtraArgsArray:{[string]}
    winExtraBinds:[string] winExtraEnv:[string]`,
  kubeletService: `clusterDnsServer clusterDomain extraArgs:{string} extraArgsArray:{[string]} extraBinds:[string]
    extraEnv:[string] failSwapOn:bool generateServingCertificate:bool image infraContainerImage winExtraArgs:{string}
    winExtraArgsArray:{[string]} winExtraBinds:[string] winExtraEnv:[string]`,
  kubeproxyService: `extraArgs:{string} extraArgsArray:{[string]} extraBinds:[string] extraEnv:[string] image
    winExtraArgs:{string} winExtraArgsArray:{[string]} winExtraBinds:[string] winExtraEnv:[string]`,
  schedulerService: `extraArgs:{string} extraArgsArray:{[string]} extraBinds:[string] extraEnv:[string] image
    winExtraArgs:{string} winExtraArgsArray:{[string]} winExtraBinds:[string] winExtraEnv:[string]`,
  nodeUpgradeStrategy: `drain:bool? nodeDrainInput:nodeDrainInput maxUnavailableControlplane,1..=1
    maxUnavailableWorker,1..=10%`,
  nodeDrainInput: `deleteLocalData:bool force:bool gracePeriod:int=-1 ignoreDaemonSets:bool?=true
    timeout:int,1..10800=120`,
};
