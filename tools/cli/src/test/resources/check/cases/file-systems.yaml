- case: Each zone has a mount target that admits the tasks
  rule: efs-mount-failed
  base: mounted
  expect: fine

- case: The mount targets' group is closed
  rule: efs-mount-failed
  base: mounted
  set:
    FilesGroup.SecurityGroupIngress: ~
  expect: error
  resource: FilesGroup
  says: port 2049

- case: The tasks' group lets only HTTPS out
  rule: efs-mount-failed
  base: mounted
  set:
    TaskGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}]
  expect: error
  resource: TaskGroup
  says: port 2049 out

- case: There is no mount target
  rule: efs-mount-failed
  base: mounted
  set:
    MountA: ~
    MountB: ~
  expect: error
  resource: Files
  says: no mount target

- case: One zone has none
  rule: efs-mount-failed
  base: mounted
  set:
    MountB: ~
  expect: warning
  resource: Files
  says: in subnet PrivateB.

- case: Another subnet of the same zone will do
  rule: efs-mount-failed
  base: mounted
  set:
    MountB.SubnetId: !Ref PublicB
  expect: fine

- case: The name needs DNS hostnames
  rule: efs-mount-failed
  base: mounted
  set:
    Vpc.EnableDnsHostnames: false
  expect: error
  resource: Vpc
  says: EnableDnsHostnames off

- case: The file system is not here
  rule: efs-mount-failed
  base: mounted
  set:
    Definition.Volumes.0.EFSVolumeConfiguration.FilesystemId: fs-0a1b2c3d
  expect: unknown

- case: A volume that nothing mounts is not judged
  rule: efs-mount-failed
  base: mounted
  set:
    container.MountPoints: ~
    MountA: ~
    MountB: ~
  expect: fine

- case: There is no mount target at all, and the subnets are parameters
  rule: efs-mount-failed
  base: fargate
  set:
    Parameters.Subnets: {Type: "List<AWS::EC2::Subnet::Id>"}
    awsvpc.Subnets: !Ref Subnets
    Files: {Type: "AWS::EFS::FileSystem"}
    Definition.Volumes: [{Name: data, EFSVolumeConfiguration: {FilesystemId: !Ref Files}}]
    container.MountPoints: [{SourceVolume: data, ContainerPath: /data}]
  expect: error
  resource: Files
  says: no mount target
