# The Fargate service with no way to the internet, and an endpoint for each thing that it needs.
base: fargate
set:
  PrivateRoute: ~
  EndpointGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Endpoints
      VpcId: !Ref Vpc
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !GetAtt Vpc.CidrBlock}]
  EcrApi:
    Type: AWS::EC2::VPCEndpoint
    Properties: {ServiceName: !Sub "com.amazonaws.${AWS::Region}.ecr.api", VpcId: !Ref Vpc, VpcEndpointType: Interface, PrivateDnsEnabled: true, SubnetIds: [!Ref PrivateA], SecurityGroupIds: [!Ref EndpointGroup]}
  EcrDkr:
    Type: AWS::EC2::VPCEndpoint
    Properties: {ServiceName: !Sub "com.amazonaws.${AWS::Region}.ecr.dkr", VpcId: !Ref Vpc, VpcEndpointType: Interface, PrivateDnsEnabled: true, SubnetIds: [!Ref PrivateA], SecurityGroupIds: [!Ref EndpointGroup]}
  LogsEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Properties: {ServiceName: !Sub "com.amazonaws.${AWS::Region}.logs", VpcId: !Ref Vpc, VpcEndpointType: Interface, PrivateDnsEnabled: true, SubnetIds: [!Ref PrivateA], SecurityGroupIds: [!Ref EndpointGroup]}
  SecretsEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Properties: {ServiceName: !Sub "com.amazonaws.${AWS::Region}.secretsmanager", VpcId: !Ref Vpc, VpcEndpointType: Interface, PrivateDnsEnabled: true, SubnetIds: [!Ref PrivateA], SecurityGroupIds: [!Ref EndpointGroup]}
  S3:
    Type: AWS::EC2::VPCEndpoint
    Properties: {ServiceName: !Sub "com.amazonaws.${AWS::Region}.s3", VpcId: !Ref Vpc, RouteTableIds: [!Ref PrivateRoutes]}
