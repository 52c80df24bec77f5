# The Fargate service, with a network ACL on its subnets that lets through just what it needs.
base: fargate
set:
  Acl: {Type: "AWS::EC2::NetworkAcl", Properties: {VpcId: !Ref Vpc}}
  AclA: {Type: "AWS::EC2::SubnetNetworkAclAssociation", Properties: {SubnetId: !Ref PrivateA, NetworkAclId: !Ref Acl}}
  AclB: {Type: "AWS::EC2::SubnetNetworkAclAssociation", Properties: {SubnetId: !Ref PrivateB, NetworkAclId: !Ref Acl}}
  HttpsOut:
    Type: AWS::EC2::NetworkAclEntry
    Properties: {NetworkAclId: !Ref Acl, Egress: true, RuleNumber: 100, RuleAction: allow, Protocol: 6, CidrBlock: 0.0.0.0/0, PortRange: {From: 443, To: 443}}
  RepliesIn:
    Type: AWS::EC2::NetworkAclEntry
    Properties: {NetworkAclId: !Ref Acl, RuleNumber: 100, RuleAction: allow, Protocol: 6, CidrBlock: 0.0.0.0/0, PortRange: {From: 32768, To: 65535}}
  RequestsIn:
    Type: AWS::EC2::NetworkAclEntry
    Properties: {NetworkAclId: !Ref Acl, RuleNumber: 110, RuleAction: allow, Protocol: 6, CidrBlock: 10.8.0.0/23, PortRange: {From: 3000, To: 3000}}
  RepliesOut:
    Type: AWS::EC2::NetworkAclEntry
    Properties: {NetworkAclId: !Ref Acl, Egress: true, RuleNumber: 110, RuleAction: allow, Protocol: 6, CidrBlock: 10.8.0.0/23, PortRange: {From: 1024, To: 65535}}
