/** Types that Rancher takes over from Kubernetes. */
export const KUBERNETES_SHAPES = {
  affinity: 'nodeAffinity:nodeAffinity podAffinity:podAffinity podAntiAffinity:podAntiAffinity',
  nodeAffinity: `preferredDuringSchedulingIgnoredDuringExecution:[preferredSchedulingTerm]
    requiredDuringSchedulingIgnoredDuringExecution:nodeSelector`,
  preferredSchedulingTerm: 'preference:nodeSelectorTerm weight:int',
  nodeSelectorTerm: 'matchExpressions:[nodeSelectorRequirement] matchFields:[nodeSelectorRequirement]',
  nodeSelectorRequirement: 'key operator values:[string]',
  nodeSelector: 'nodeSelectorTerms:[nodeSelectorTerm]',
  podAffinity: `preferredDuringSchedulingIgnoredDuringExecution:[weightedPodAffinityTerm]
    requiredDuringSchedulingIgnoredDuringExecution:[podAffinityTerm]`,
  weightedPodAffinityTerm: 'podAffinityTerm:podAffinityTerm weight:int',
  podAffinityTerm: `labelSelector:labelSelector matchLabelKeys:[string] mismatchLabelKeys:[string]
    namespaceSelector:labelSelector namespaces:[string] topologyKey`,
  labelSelector: 'matchExpressions:[labelSelectorRequirement] matchLabels:{string}',
  labelSelectorRequirement: 'key operator values:[string]',
  podAntiAffinity: `preferredDuringSchedulingIgnoredDuringExecution:[weightedPodAffinityTerm]
    requiredDuringSchedulingIgnoredDuringExecution:[podAffinityTerm]`,
  toleration: 'effect key operator tolerationSeconds:int? value',
  taint: `effect:NoSchedule|PreferNoSchedule|NoExecute,required key,required timeAdded:date,readonly
    value,required`,
  envVar: 'name value valueFrom:envVarSource',
  envVarSource: `configMapKeyRef:configMapKeySelector fieldRef:objectFieldSelector
    resourceFieldRef:resourceFieldSelector secretKeyRef:secretKeySelector`,
  configMapKeySelector: 'key name optional:bool?',
  objectFieldSelector: 'apiVersion fieldPath',
  resourceFieldSelector: 'containerName divisor resource',
  secretKeySelector: 'key name optional:bool?',
  resourceRequirements: 'claims:[resourceClaim] limits:{string} requests:{string}',
  resourceClaim: 'name request',
  info: 'buildDate compiler gitCommit gitTreeState gitVersion goVersion major minor platform',
  encryptionConfiguration: 'apiVersion kind resources:[resourceConfiguration]',
  resourceConfiguration: 'providers:[providerConfiguration] resources:[string]',
  providerConfiguration: `aescbc:aesConfiguration aesgcm:aesConfiguration identity:identityConfiguration
    kms:kmsConfiguration secretbox:secretboxConfiguration`,
  aesConfiguration: 'keys:[key]',
  key: 'name secret:password',
  identityConfiguration: '',
  kmsConfiguration: 'apiVersion cachesize:int? endpoint name timeout:duration',
  duration: '',
  secretboxConfiguration: 'keys:[key]',
};
