const COMMON = `accessMode:required|restricted|unrestricted,required,notnull allowedPrincipalIds:[@principal]
  enabled:bool logoutAllSupported:bool status:json type,fixed`;

const DIRECTORY = `${COMMON} certificate connectionTimeout:int,required=5000 groupSearchBase groupSearchFilter
  servers:[string],required serviceAccountPassword:password,required starttls:bool userLoginFilter userSearchFilter`;

const LDAP = `${DIRECTORY} groupDNAttribute,notnull=entryDN groupMemberMappingAttribute,required,notnull=member
  groupMemberUserAttribute,notnull=entryDN groupNameAttribute,required,notnull=cn
  groupObjectClass,required,notnull=groupOfNames groupSearchAttribute,required,notnull=cn port:int,required=389
  searchUsingServiceAccount:bool serviceAccountDistinguishedName,required tls:bool,required userDisabledBitMask:int
  userEnabledAttribute userLoginAttribute,required,notnull=uid userMemberAttribute,required,notnull=memberOf
  userNameAttribute,required,notnull=cn userObjectClass,required,notnull=inetOrgPerson
  userSearchAttribute,required,notnull=uid|sn|givenName userSearchBase,required,notnull`;

const GITHUB = `${COMMON} clientId,required clientSecret:password,required hostname,required=github.com
  tls:bool,required=true`;

/** The fields of each kind of login provider. */
export const AUTH_FIELDS = {
  common: COMMON,
  activeDirectory: `${DIRECTORY} defaultLoginDomain groupDNAttribute,required=distinguishedName
    groupMemberMappingAttribute,required=member groupMemberUserAttribute,required=distinguishedName
    groupNameAttribute,required=name groupObjectClass,required=group groupSearchAttribute,required=sAMAccountName
    nestedGroupMembershipEnabled:bool?=false port:int=389 serviceAccountUsername,required tls:bool
    userDisabledBitMask:int=2 userEnabledAttribute,required=userAccountControl
    userLoginAttribute,required=sAMAccountName userNameAttribute,required=name userObjectClass,required=person
    userSearchAttribute,required=sAMAccountName|sn|givenName userSearchBase,required`,
  ldap: `${LDAP} nestedGroupMembershipEnabled:bool`,
  freeIpa: `${LDAP} groupDNAttribute,notnull=entrydn groupMemberUserAttribute,notnull=entrydn
    groupObjectClass,required,notnull=groupofnames userNameAttribute,required,notnull=givenName
    userObjectClass,required,notnull=inetorgperson`,
  azureAd: `${COMMON} applicationId,required,notnull applicationSecret:password,required authEndpoint,required,notnull
    deviceAuthEndpoint endpoint,required,notnull=https://login.microsoftonline.com/ graphEndpoint,required,notnull
    groupMembershipFilter rancherUrl,required,notnull tenantId,required,notnull tokenEndpoint,required,notnull`,
  github: GITHUB,
  githubApp: `${GITHUB} appId,required installationId privateKey:password,required`,
  saml: `${COMMON} displayNameField,required entityID groupsField,required idpMetadataContent,required
    logoutAllEnabled:bool logoutAllForced:bool rancherApiHost,required spCert,required spKey:password,required
    uidField,required userNameField,required`,
  oidc: `${COMMON} acrValue authEndpoint certificate clientId,required clientSecret:password,required
    groupSearchEnabled:bool? groupsClaim issuer,required,notnull jwksUrl privateKey:password
    rancherUrl,required,notnull scope tokenEndpoint userInfoEndpoint`,
  laterOidc: 'emailClaim endSessionEndpoint logoutAllEnabled:bool logoutAllForced:bool nameClaim',
};
