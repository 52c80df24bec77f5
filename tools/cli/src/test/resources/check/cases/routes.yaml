- case: A NAT gateway leads to the registry
  rule: no-route-to-registry
  base: fargate
  expect: fine

- case: An instance pulls through a NAT gateway
  rule: no-route-to-registry
  base: ec2
  expect: fine

- case: The route table has no way out
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
  expect: error
  resource: PrivateRoutes
  says: no route out (0.0.0.0/0), and the VPC has no endpoint for ecr.api

- case: An instance has no way out
  rule: no-route-to-registry
  base: ec2
  set:
    PrivateRoute: ~
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: Instances with a proxy may need no route
  rule: no-route-to-registry
  base: ec2
  set:
    PrivateRoute: ~
    Launch.LaunchTemplateData.UserData: {"Fn::Base64": !Sub "#!/bin/sh\necho ECS_CLUSTER=${Cluster} >>/etc/ecs/ecs.config\necho HTTP_PROXY=10.8.0.9:3128 >>/etc/ecs/ecs.config"}
  expect: unknown

- case: Without tasks the stack still deploys
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Service.DesiredCount: 0
  expect: warning
  resource: PrivateRoutes
  says: no route out

- case: A service that may not be deployed proves nothing
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Service.Condition: Undecided
  expect: warning
  resource: PrivateRoutes
  says: no route out

- case: A macro may rewrite the template
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Transform: AddRoutes
  expect: warning
  resource: PrivateRoutes
  says: no route out

- case: SAM's transform adds no route
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Transform: AWS::Serverless-2016-10-31
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: An included file may hold the route
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Resources.Fn::Transform: {Name: "AWS::Include", Parameters: {Location: "s3://parts/routes.yaml"}}
  expect: unknown

- case: A loop over an unknown list may make the route
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Transform: AWS::LanguageExtensions
    Resources.Fn::ForEach::Routes: [Name, !Ref OutsideList, {"Route${Name}": {Type: "AWS::EC2::Route"}}]
  expect: unknown

- case: Subnets without an association use the main table
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateARoutes: ~
    PrivateBRoutes: ~
  expect: error
  resource: PrivateA
  says: main route table

- case: Only one subnet has no way out
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateBRoutes: ~
  expect: warning
  resource: PrivateB
  says: in subnet PrivateB.

- case: A custom resource may add a route to the main table
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateARoutes: ~
    PrivateBRoutes: ~
    Editor: {Type: "Custom::Routes", Properties: {ServiceToken: !Ref Outside, Vpc: !Ref Vpc}}
  expect: unknown

- case: A stack that is not here may add a route
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Egress: {Type: "AWS::CloudFormation::Stack", Properties: {TemplateURL: "https://example.com/nat.yaml", Parameters: {Table: !Ref PrivateRoutes}}}
  expect: unknown

- case: A custom resource that is given nothing changes nothing
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Seed: {Type: "Custom::Seed", Properties: {ServiceToken: !Ref Outside}}
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: The route's condition is undecided
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.Condition: Undecided
  expect: unknown

- case: The route's condition is false
  rule: no-route-to-registry
  base: fargate
  set:
    Conditions.Never: !Equals [a, b]
    PrivateRoute.Condition: Never
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: The route's table is a parameter
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.RouteTableId: !Ref Outside
  expect: unknown

- case: The subnets are a parameter
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    awsvpc.Subnets: !Ref OutsideList
  expect: unknown

- case: A VPC that is not here may have endpoints
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    PrivateA.VpcId: !Ref Outside
    PrivateB.VpcId: !Ref Outside
  expect: unknown

- case: Two halves cover every address
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.DestinationCidrBlock: 0.0.0.0/1
    Upper: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 128.0.0.0/1, NatGatewayId: !Ref Nat}}
  expect: fine

- case: One half may hold the address
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.DestinationCidrBlock: 0.0.0.0/1
  expect: unknown

- case: Longer prefixes win over a route that cannot work
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.DestinationCidrBlock: 0.0.0.0/1
    Upper: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 128.0.0.0/1, NatGatewayId: !Ref Nat}}
    Default: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway}}
  expect: fine

- case: A transit gateway leads somewhere unseen
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute.NatGatewayId: ~
    PrivateRoute.TransitGatewayId: tgw-0a1b
  expect: unknown

- case: A route for private addresses is no way out
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 172.16.0.0/12, TransitGatewayId: tgw-0a1b}}
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: A route for a prefix list may lead there
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationPrefixListId: pl-0a1b, NatGatewayId: !Ref Nat}}
  expect: unknown

- case: A public subnet needs a public address
  rule: no-route-to-registry
  base: fargate
  set:
    awsvpc.Subnets: [!Ref PublicA, !Ref PublicB]
    PublicA.MapPublicIpOnLaunch: true
    PublicB.MapPublicIpOnLaunch: true
  expect: error
  resource: Service
  says: no public IP address

- case: A public subnet works with a public address
  rule: no-route-to-registry
  base: fargate
  set:
    awsvpc.Subnets: [!Ref PublicA, !Ref PublicB]
    awsvpc.AssignPublicIp: ENABLED
  expect: fine

- case: A gateway that is a parameter may be a VPN gateway
  rule: no-route-to-registry
  base: fargate
  set:
    awsvpc.Subnets: [!Ref PublicA, !Ref PublicB]
    PublicRoute.GatewayId: !Ref Outside
  expect: unknown

- case: A public address does no harm behind NAT
  rule: no-route-to-registry
  base: fargate
  set:
    awsvpc.AssignPublicIp: ENABLED
  expect: fine

- case: The internet gateway is not attached
  rule: no-route-to-registry
  base: fargate
  set:
    Attachment: ~
  expect: error
  resource: Gateway
  says: not attached

- case: The NAT gateway is in a private subnet
  rule: no-route-to-registry
  base: fargate
  set:
    Nat.SubnetId: !Ref PrivateA
  expect: error
  resource: Nat
  says: no route to an internet gateway

- case: The NAT gateway's subnet has no route
  rule: no-route-to-registry
  base: fargate
  set:
    PublicRoute: ~
  expect: error
  resource: Nat
  says: no route to an internet gateway

- case: The NAT gateway is private
  rule: no-route-to-registry
  base: fargate
  set:
    Nat.ConnectivityType: private
  expect: error
  resource: Nat
  says: is private

- case: A regional NAT gateway has no subnet
  rule: no-route-to-registry
  base: fargate
  set:
    Nat.SubnetId: ~
  expect: unknown

- case: IPv6 is no way to ECR
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Ipv6Route: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: !Ref Outside}}
  expect: error
  resource: PrivateRoutes
  says: no route out

- case: IPv6 may be a way to a public registry
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Ipv6Route: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref PrivateRoutes, DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: !Ref Outside}}
    container.Image: redis:7
  expect: unknown

- case: A subnet with DNS64 is not modelled
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    PrivateA.EnableDns64: true
    PrivateB.Ipv6Native: true
  expect: unknown

- case: An old platform version calls from elsewhere
  rule: no-route-to-registry
  base: fargate
  set:
    PrivateRoute: ~
    Service.PlatformVersion: 1.3.0
  expect: unknown

- case: No name resolves without DNS support
  rule: no-route-to-registry
  base: fargate
  set:
    Vpc.EnableDnsSupport: false
  expect: error
  resource: Vpc
  says: EnableDnsSupport off
