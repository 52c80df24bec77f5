- case: Endpoints in one zone serve both
  rule: no-route-to-registry
  base: isolated
  expect: fine

- case: Endpoints serve the logs
  rule: no-route-to-logs
  base: isolated
  expect: fine

- case: Endpoints serve the secret
  rule: no-route-to-secrets
  base: isolated
  expect: fine

- case: The S3 endpoint serves an environment file
  rule: no-route-to-env-file
  base: isolated
  set:
    container.EnvironmentFiles: [{Type: s3, Value: "arn:aws:s3:::settings/app.env"}]
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AdministratorAccess"]
  expect: fine

- case: An environment file needs S3
  rule: no-route-to-env-file
  base: isolated
  set:
    container.EnvironmentFiles: [{Type: s3, Value: "arn:aws:s3:::settings/app.env"}]
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AdministratorAccess"]
    S3: ~
  expect: error
  resource: PrivateRoutes
  says: no endpoint for s3

- case: A pull needs ecr.dkr too
  rule: no-route-to-registry
  base: isolated
  set:
    EcrDkr: ~
  expect: error
  resource: PrivateRoutes
  says: no endpoint for ecr.dkr

- case: Layers need S3
  rule: no-route-to-registry
  base: isolated
  set:
    S3: ~
  expect: error
  resource: PrivateRoutes
  says: no endpoint for s3

- case: Layers can come by NAT beside ECR endpoints
  rule: no-route-to-registry
  base: isolated
  set:
    S3: ~
    PrivateRoute: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: !Ref Nat}}
  expect: fine

- case: The S3 endpoint is in another route table
  rule: no-route-to-registry
  base: isolated
  set:
    S3.RouteTableIds: [!Ref PublicRoutes]
  expect: error
  resource: S3
  says: is not in route table PrivateRoutes

- case: An S3 interface endpoint is not modelled
  rule: no-route-to-registry
  base: isolated
  set:
    S3.VpcEndpointType: Interface
    S3.RouteTableIds: ~
    S3.SubnetIds: [!Ref PrivateA]
    S3.SecurityGroupIds: [!Ref EndpointGroup]
  expect: unknown

- case: The S3 endpoint's policy leaves out the layers
  rule: no-route-to-registry
  base: isolated
  set:
    S3.PolicyDocument: {Statement: [{Effect: Allow, Principal: "*", Action: "s3:*", Resource: "arn:aws:s3:::uploads/*"}]}
  expect: error
  resource: S3
  says: starport-layer-bucket

- case: The S3 endpoint's policy names the layers
  rule: no-route-to-registry
  base: isolated
  set:
    S3.PolicyDocument: {Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: !Sub "arn:aws:s3:::prod-${AWS::Region}-starport-layer-bucket/*"}]}
  expect: fine

- case: No endpoint serves Docker Hub
  rule: no-route-to-registry
  base: isolated
  set:
    container.Image: redis:7
  expect: error
  resource: PrivateRoutes
  says: cannot pull redis:7

- case: No endpoint serves ECR Public, whatever the tag
  rule: no-route-to-registry
  base: isolated
  set:
    container.Image: !Sub "public.ecr.aws/nginx/nginx:${Outside}"
  expect: error
  resource: PrivateRoutes
  says: cannot pull public.ecr.aws/nginx/nginx:${Outside}

- case: An unknown host may be a private registry
  rule: no-route-to-registry
  base: isolated
  set:
    container.Image: registry.corp.example/shop:1
  expect: unknown

- case: An image that is a parameter may be in ECR
  rule: no-route-to-registry
  base: isolated
  set:
    container.Image: !Ref Outside
  expect: unknown

- case: A container that is not essential does not stop the task
  rule: no-route-to-registry
  base: isolated
  set:
    Definition.ContainerDefinitions.1: {Name: extra, Image: busybox, Essential: false}
  expect: warning
  resource: PrivateRoutes
  says: cannot pull busybox

- case: A container that an essential one waits for does
  rule: no-route-to-registry
  base: isolated
  set:
    Definition.ContainerDefinitions.1: {Name: extra, Image: busybox, Essential: false}
    container.DependsOn: [{ContainerName: extra, Condition: SUCCESS}]
  expect: error
  resource: PrivateRoutes
  says: cannot pull busybox

- case: Endpoints do not serve another Region
  rule: no-route-to-registry
  base: isolated
  region: eu-west-1
  set:
    container.Image: 111122223333.dkr.ecr.us-west-2.amazonaws.com/shop:1
  expect: error
  resource: PrivateRoutes
  says: ecr.api in us-west-2

- case: The image may be in the Region that is not given
  rule: no-route-to-registry
  base: isolated
  set:
    container.Image: 111122223333.dkr.ecr.us-west-2.amazonaws.com/shop:1
  expect: unknown

- case: An endpoint for another Region is not modelled
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi.ServiceRegion: us-west-2
  expect: unknown

- case: Private DNS is off by default
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi.PrivateDnsEnabled: ~
  expect: error
  resource: EcrApi
  says: private DNS off

- case: An endpoint without private DNS is passed over for NAT
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi.PrivateDnsEnabled: false
    PrivateRoute: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: !Ref Nat}}
  expect: fine

- case: A hosted zone may stand in for private DNS
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi.PrivateDnsEnabled: false
    Zone: {Type: "AWS::Route53::HostedZone", Properties: {Name: !Sub "api.ecr.${AWS::Region}.amazonaws.com", VPCs: [{VPCId: !Ref Vpc, VPCRegion: !Ref "AWS::Region"}]}}
  expect: unknown

- case: A hosted zone for other names does not
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi.PrivateDnsEnabled: false
    Zone: {Type: "AWS::Route53::HostedZone", Properties: {Name: shop.internal, VPCs: [{VPCId: !Ref Vpc, VPCRegion: !Ref "AWS::Region"}]}}
  expect: error
  resource: EcrApi
  says: private DNS off

- case: A resolver rule may lead to shared endpoints
  rule: no-route-to-registry
  base: isolated
  set:
    EcrApi: ~
    Forward: {Type: "AWS::Route53Resolver::ResolverRuleAssociation", Properties: {VPCId: !Ref Vpc, ResolverRuleId: rslvr-rr-1}}
  expect: unknown

- case: Private DNS needs DNS hostnames
  rule: no-route-to-registry
  base: isolated
  set:
    Vpc.EnableDnsHostnames: ~
  expect: error
  resource: Vpc
  says: EnableDnsHostnames off

- case: A closed endpoint is broken even beside NAT
  rule: no-route-to-registry
  base: isolated
  set:
    EndpointGroup.SecurityGroupIngress: ~
    PrivateRoute: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: !Ref Nat}}
  expect: error
  resource: EndpointGroup
  says: admits TCP port 443 from Service

- case: An endpoint without groups has the VPC's default
  rule: no-route-to-logs
  base: isolated
  set:
    LogsEndpoint.SecurityGroupIds: ~
  expect: error
  resource: LogsEndpoint
  says: default security group

- case: The default group admits its own members
  rule: no-route-to-logs
  base: isolated
  set:
    LogsEndpoint.SecurityGroupIds: ~
    awsvpc.SecurityGroups.1: !GetAtt Vpc.DefaultSecurityGroup
  expect: fine

- case: A rule can be added to the default group
  rule: no-route-to-logs
  base: isolated
  set:
    LogsEndpoint.SecurityGroupIds: ~
    Https: {Type: "AWS::EC2::SecurityGroupIngress", Properties: {GroupId: !GetAtt Vpc.DefaultSecurityGroup, IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.0.0.0/8}}
  expect: fine

- case: Logs need an endpoint
  rule: no-route-to-logs
  base: isolated
  set:
    LogsEndpoint: ~
  expect: error
  resource: PrivateRoutes
  says: no endpoint for logs

- case: Non-blocking logs may only be lost
  rule: no-route-to-logs
  base: isolated
  set:
    LogsEndpoint: ~
    container.LogConfiguration.Options.mode: non-blocking
  expect: warning
  resource: PrivateRoutes
  says: no endpoint for logs

- case: A secret needs an endpoint
  rule: no-route-to-secrets
  base: isolated
  set:
    SecretsEndpoint: ~
  expect: error
  resource: PrivateRoutes
  says: no endpoint for secretsmanager

- case: A bare name is a parameter's
  rule: no-route-to-secrets
  base: isolated
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AdministratorAccess"]
    container.Secrets.0.ValueFrom: /shop/password
  expect: error
  resource: PrivateRoutes
  says: no endpoint for ssm

- case: An endpoint's service may be a parameter
  rule: no-route-to-secrets
  base: isolated
  set:
    SecretsEndpoint.ServiceName: !Ref Outside
  expect: unknown
- case: Registry credentials that are given by name come from Secrets Manager
  rule: no-route-to-secrets
  base: isolated
  set:
    Definition.ContainerDefinitions.0.RepositoryCredentials: {CredentialsParameter: registry-login}
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AdministratorAccess"]
  expect: fine

- case: The logs go to Splunk
  rule: no-route-to-logs
  base: isolated
  set:
    container.LogConfiguration: {LogDriver: splunk, Options: {splunk-url: "https://splunk.internal:8088"}}
  expect: unknown
