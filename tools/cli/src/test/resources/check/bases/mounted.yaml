# The Fargate service with an EFS volume.
base: fargate
set:
  Files: {Type: "AWS::EFS::FileSystem"}
  FilesGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Mount targets
      VpcId: !Ref Vpc
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 2049, ToPort: 2049, SourceSecurityGroupId: !Ref TaskGroup}]
  MountA:
    Type: AWS::EFS::MountTarget
    Properties: {FileSystemId: !Ref Files, SubnetId: !Ref PrivateA, SecurityGroups: [!Ref FilesGroup]}
  MountB:
    Type: AWS::EFS::MountTarget
    Properties: {FileSystemId: !Ref Files, SubnetId: !Ref PrivateB, SecurityGroups: [!Ref FilesGroup]}
  Definition.Volumes: [{Name: files, EFSVolumeConfiguration: {FilesystemId: !Ref Files}}]
  container.MountPoints: [{SourceVolume: files, ContainerPath: /files}]
