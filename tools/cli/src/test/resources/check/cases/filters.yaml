- case: Any egress rule replaces the default
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 0.0.0.0/0}]
  expect: error
  resource: TaskGroup
  says: lets TCP port 443 out

- case: A separate egress rule does too
  rule: no-route-to-registry
  base: fargate
  set:
    Out: {Type: "AWS::EC2::SecurityGroupEgress", Properties: {GroupId: !Ref TaskGroup, IpProtocol: udp, FromPort: 0, ToPort: 65535, CidrIp: 0.0.0.0/0}}
  expect: error
  resource: TaskGroup
  says: lets TCP port 443 out

- case: An empty list of egress rules leaves the default
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: []
  expect: fine

- case: HTTPS out is enough
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: "6", FromPort: 400, ToPort: 500, CidrIp: 0.0.0.0/0}]
  expect: fine

- case: The rules of two groups add up
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 0.0.0.0/0}]
    awsvpc.SecurityGroups.1: !Ref BalancerGroup
  expect: fine

- case: A second group that is not here may let it out
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 0.0.0.0/0}]
    awsvpc.SecurityGroups.1: sg-0a1b2c
  expect: unknown

- case: A closed group blocks any subnet
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 0.0.0.0/0}]
    awsvpc.Subnets: !Ref OutsideList
  expect: error
  resource: TaskGroup
  says: lets TCP port 443 out

- case: A rule for IPv6 does not let IPv4 out
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIpv6: "::/0"}]
  expect: error
  resource: TaskGroup
  says: lets TCP port 443 out

- case: Egress to the VPC alone blocks layers
  rule: no-route-to-registry
  base: isolated
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.8.0.0/16}]
  expect: error
  resource: TaskGroup
  says: public even behind a gateway endpoint

- case: Egress to the VPC alone blocks layers, whatever its block
  rule: no-route-to-registry
  base: isolated
  set:
    Vpc.CidrBlock: !Ref Outside
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !Ref Outside}]
  expect: error
  resource: TaskGroup
  says: public even behind a gateway endpoint

- case: A prefix list may be S3's
  rule: no-route-to-registry
  base: isolated
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, DestinationSecurityGroupId: !Ref EndpointGroup}, {IpProtocol: tcp, FromPort: 443, ToPort: 443, DestinationPrefixListId: pl-6da54004}]
  expect: unknown

- case: Some public addresses may be the right ones
  rule: no-route-to-registry
  base: fargate
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 52.0.0.0/8}]
  expect: unknown

- case: An ACL with just the needed entries works
  rule: no-route-to-registry
  base: filtered
  expect: fine

- case: An ACL must let HTTPS out
  rule: no-route-to-registry
  base: filtered
  set:
    HttpsOut: ~
  expect: error
  resource: Acl
  says: port 443 out

- case: An ACL must let replies in
  rule: no-route-to-registry
  base: filtered
  set:
    RepliesIn: ~
  expect: error
  resource: Acl
  says: ports 32768-60999 in

- case: Some of the reply ports are open
  rule: no-route-to-registry
  base: filtered
  set:
    RepliesIn.PortRange.From: 49152
  expect: unknown

- case: The lowest number decides
  rule: no-route-to-registry
  base: filtered
  set:
    Deny: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, Egress: true, RuleNumber: 90, RuleAction: deny, Protocol: -1, CidrBlock: 0.0.0.0/0}}
  expect: error
  resource: Acl
  says: port 443 out

- case: A deny after the allows changes nothing
  rule: no-route-to-registry
  base: filtered
  set:
    Deny: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, Egress: true, RuleNumber: 1000, RuleAction: deny, Protocol: -1, CidrBlock: 0.0.0.0/0}}
  expect: fine

- case: A deny with an unknown number may come first
  rule: no-route-to-registry
  base: filtered
  set:
    Deny: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, Egress: true, RuleNumber: !Ref Outside, RuleAction: deny, Protocol: -1, CidrBlock: 0.0.0.0/0}}
  expect: unknown

- case: The NAT gateway's subnet is filtered too
  rule: no-route-to-registry
  base: fargate
  set:
    Closed: {Type: "AWS::EC2::NetworkAcl", Properties: {VpcId: !Ref Vpc}}
    ClosedA: {Type: "AWS::EC2::SubnetNetworkAclAssociation", Properties: {SubnetId: !Ref PublicA, NetworkAclId: !Ref Closed}}
  expect: error
  resource: Closed
  says: port 443 in from Service
