/** The network, DNS and ingress of an RKE1 cluster. */
export const RKE_NETWORK_SHAPES = {
  networkConfig: `aciNetworkProvider:aciNetworkProvider calicoNetworkProvider:calicoNetworkProvider
    canalNetworkProvider:canalNetworkProvider enableBrNetfilter:bool? flannelNetworkProvider:flannelNetworkProvider
    mtu:int nodeSelector:{string} options:{string} plugin=canal tolerations:[toleration]
    updateStrategy:daemonSetUpdateStrategy weaveNetworkProvider:weaveNetworkProvider`,
  aciNetworkProvider: `aep aciContainersControllerMemoryLimit aciContainersControllerMemoryRequest
    aciContainersHostMemoryLimit aciContainersHostMemoryRequest aciContainersMemoryLimit aciContainersMemoryRequest
    aciMultipod aciMultipodUbuntu addExternalContractToDefaultEpg addExternalSubnetsToRdconfig apicConnectionRetryLimit
    apicHosts:[string] apicRefreshTickerAdjust apicRefreshTime=1200 apicRequestRetryDelay apicSubscriptionDelay
    apicUserCrt apicUserKey apicUserName capic controllerLogLevel dhcpDelay dhcpRenewMaxRetryCount disableHppRendering
    disablePeriodicSnatGlobalInfoSync disableWaitForNetwork dropLogDisableEvents dropLogEnable
    dropLogOpflexRedirectDropLogs durationWaitForNetwork externDynamic enableApicRequestRetryDelay enableEndpointSlice
    enableHppDirect enableOpflexAgentReconnect encapType epRegistry epgResolvePrioritize forceEpUndeclares gbpPodSubnet
    hostAgentLogLevel hppOptimization imagePullPolicy imagePullSecret infraVlan installIstio istioProfile
    kafkaBrokers:[string] kafkaClientCrt kafkaClientKey kubeApiVlan l3out l3outExternalNetworks:[string] mtuHeadRoom
    maxNodesSvcGraph mcastDaemonMemoryLimit mcastDaemonMemoryRequest mcastRangeEnd mcastRangeStart multusDisable
    noPriorityClass noWaitForServiceEpReadiness nodePodIfEnable nodeSnatRedirectExclude:[{string}] nodeSubnet
    ovsMemoryLimit ovsMemoryRequest opflexLogLevel opflexAgentMemoryLimit opflexAgentMemoryRequest
    opflexAgentOpflexAsyncjsonEnabled opflexAgentOvsAsyncjsonEnabled opflexAgentPolicyRetryDelayTimer
    opflexAgentResetWaitDelay opflexAgentStatistics opflexClientSsl opflexDeviceDeleteTimeout
    opflexDeviceReconnectWaitTimeout opflexMode opflexOpensslCompat opflexServerPort opflexStartupEnabled
    opflexStartupPolicyDuration opflexStartupResolveAftConn opflexSwitchSyncDelay opflexSwitchSyncDynamic
    overlayVrfName pbrTrackingNonSnat podSubnetChunkSize proactiveConf runGbpContainer runOpflexServerContainer
    serviceGraphEndpointAddDelay serviceGraphEndpointAddServices:[{string}] nodeSvcSubnet serviceMonitorInterval
    serviceVlan sleepTimeSnatGlobalInfoSync snatContractScope snatNamespace snatPortRangeEnd snatPortRangeStart
    snatPortsPerNode sriovEnable externStatic subnetDomainName systemId taintNotReadyNode tenant token
    tolerationSeconds unknownMacUnicastAction useAciAnywhereCrd useAciCniPriorityClass useClusterRole
    useHostNetnsVolume useOpflexServerVolume usePrivilegedContainer useSystemNodePriorityClass vrfName vrfTenant
    vmmController vmmDomain`,
  calicoNetworkProvider: 'cloudProvider',
  canalNetworkProvider: 'blackholeRoute iface',
  flannelNetworkProvider: 'iface',
  daemonSetUpdateStrategy: 'rollingUpdate:rollingUpdateDaemonSet strategy',
  rollingUpdateDaemonSet: 'maxSurge:intOrString maxUnavailable:intOrString',
  weaveNetworkProvider: 'password:password',
  dnsConfig: `linearAutoscalerParams:linearAutoscalerParams nodeSelector:{string} nodelocal:nodelocal
    options:{string} provider reversecidrs:[string] stubdomains:{[string]} tolerations:[toleration]
    updateStrategy:deploymentStrategy upstreamnameservers:[string]`,
  linearAutoscalerParams: `coresPerReplica:float,notnull=128 max:int min:int=1 nodesPerReplica:float,notnull=4
    preventSinglePointFailure:bool=true`,
  nodelocal: 'ipAddress nodeLocalDnsPriorityClassName nodeSelector:{string} updateStrategy:daemonSetUpdateStrategy',
  deploymentStrategy: 'rollingUpdate:rollingUpdateDeployment strategy',
  rollingUpdateDeployment: 'maxSurge:intOrString maxUnavailable:intOrString',
  ingressConfig: `dnsPolicy defaultBackend:bool?=true defaultHttpBackendPriorityClassName
    defaultIngressClass:bool?=true extraArgs:{string} extraEnvs:[json] extraVolumeMounts:[json] extraVolumes:[json]
    httpPort:int httpsPort:int networkMode nginxIngressControllerPriorityClassName nodeSelector:{string}
    options:{string} provider=nginx tolerations:[toleration] updateStrategy:daemonSetUpdateStrategy`,
};
