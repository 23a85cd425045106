/** What node templates and cloud credentials hold for each driver. Drivers take numbers as text. */
export const DRIVER_SHAPES = {
  vmwarevsphereConfig: `boot2dockerUrl= cfgparam:[string] cloneFrom= cloudConfig= cloudinit= contentLibrary=
    cpuCount=2 creationType=legacy customAttribute:[string] datacenter= datastore= datastoreCluster= diskSize=20480
    folder= gracefulShutdownTimeout=0 hostsystem= memorySize=2048 network:[string] os=linux password:password= pool=
    sshPassword=tcuser sshPort=22 sshUser=docker sshUserGroup=staff tag:[string] username= vappIpallocationpolicy=
    vappIpprotocol= vappProperty:[string] vappTransport= vcenter= vcenterPort=443`,
  vmwarevspherecredentialConfig: `username,required= vcenter,required= vcenterPort,required=443
    password:password,required=`,
  amazonec2Config: `accessKey= ami= blockDurationMinutes=0 deviceName= encryptEbsVolume:bool?=false endpoint=
    httpEndpoint= httpTokens= iamInstanceProfile= insecureTransport:bool?=false instanceType=t2.micro keypairName=
    kmsKey= monitoring:bool?=false openPort:[string] privateAddressOnly:bool?=false region=us-east-1
    requestSpotInstance:bool?=false retries=5 rootSize=16 secretKey:password= securityGroup:[string]=["rancher-nodes"]
    securityGroupReadonly:bool?=false sessionToken= spotPrice=0.50 sshKeyContents:password= sshUser=ubuntu subnetId=
    tags= useEbsOptimizedInstance:bool?=false usePrivateAddress:bool?=false userdata= volumeType=gp2 vpcId= zone=a`,
  amazonec2credentialConfig: 'accessKey,required= secretKey:password,required= defaultRegion=',
  azureConfig: `acceleratedNetworking:bool?=false availabilitySet=docker-machine availabilityZone= clientId=
    clientSecret:password= customData= diskSize=30 dns= dockerPort=2376 enablePublicIpStandardSku:bool?=false
    environment=AzurePublicCloud faultDomainCount=3 image=canonical:ubuntu-24_04-lts:server-gen1:latest location=westus
    managedDisks:bool?=false noPublicIp:bool?=false nsg= openPort:[string] plan= privateIpAddress=
    resourceGroup=docker-machine size=Standard_D2_v2 sshUser=docker-user staticPublicIp:bool?=false
    storageType=Standard_LRS subnet=docker-machine subnetPrefix=192.168.0.0/16 subscriptionId= tags= tenantId=
    updateDomainCount=5 usePrivateIp:bool?=false vnet=docker-machine-vnet`,
  azurecredentialConfig: `clientId,required= subscriptionId,required= tenantId=
    environment,required=AzurePublicCloud clientSecret:password,required=`,
  digitaloceanConfig: `accessToken:password= backups:bool?=false image=ubuntu-20-04-x64 ipv6:bool?=false
    monitoring:bool?=false privateNetworking:bool?=false region=nyc3 size=s-1vcpu-1gb sshKeyContents:password=
    sshKeyFingerprint= sshPort=22 sshUser=root tags= userdata=`,
  digitaloceancredentialConfig: 'accessToken:password,required=',
  linodeConfig: `authorizedUsers= createPrivateIp:bool?=false dockerPort=2376 image=linode/ubuntu18.04
    instanceType=g6-standard-4 label= region=us-east rootPass:password= sshPort=22 sshUser= stackscript=
    stackscriptData= swapSize=512 tags= token:password= uaPrefix=`,
  linodecredentialConfig: 'token:password,required=',
  openstackConfig: `activeTimeout=200 applicationCredentialId= applicationCredentialName=
    applicationCredentialSecret= authUrl= availabilityZone= bootFromVolume:bool?=false cacert= configDrive:bool?=false
    domainId= domainName= endpointType= flavorId= flavorName= floatingipPool= imageId= imageName= insecure:bool?=false
    ipVersion=4 keypairName= netId= netName= novaNetwork:bool?=false password:password= privateKeyFile:password=
    region= secGroups= sshPort=22 sshUser=root tenantDomainId= tenantDomainName= tenantId= tenantName= userDataFile=
    userDomainId= userDomainName= userId= username= volumeDevicePath= volumeId= volumeName= volumeSize=0 volumeType=`,
  openstackcredentialConfig: 'password:password,required=',
  harvesterConfig: `cloudConfig= clusterId= clusterName= clusterType= cpuCount=2 cpuPinning:bool?=false diskBus=
    diskInfo= diskSize=0 enableEfi:bool?=false enableSecureBoot:bool?=false enableTpm:bool?=false imageName=
    isolateEmulatorThread:bool?=false keyPairName= kubeconfigContent:password= memorySize=4 networkData= networkInfo=
    networkModel= networkName= networkType= sshPassword= sshPort=22 sshPrivateKeyPath= sshUser=root userData= vgpuInfo=
    vmAffinity= vmNamespace=default`,
  harvestercredentialConfig: 'clusterType,required=imported clusterId= kubeconfigContent:password,required=',
  googlecredentialConfig: 'authEncodedJson:password,required=',
  nutanixcredentialConfig: 'endpoint,required= port,required=9440 username,required= password:password,required=',
  s3CredentialConfig: `accessKey,required defaultBucket defaultEndpoint defaultEndpointCA defaultFolder
    defaultRegion defaultSkipSSLVerify secretKey:password,required`,
};
