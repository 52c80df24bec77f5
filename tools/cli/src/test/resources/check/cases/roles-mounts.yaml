- case: A file system without a policy admits everyone
  rule: efs-denied
  base: mounted
  expect: fine
- case: The policy admits everyone through a mount target
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*", Condition: {Bool: {"elasticfilesystem:AccessedViaMountTarget": "true"}}}
  expect: fine
- case: The policy does not allow mounting
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
  expect: error
  resource: Files
  says: "elasticfilesystem:ClientMount on Files"
- case: Without IAM the task role does not count
  rule: efs-denied
  base: mounted
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: {AWS: !GetAtt TaskRole.Arn}}
  expect: error
  resource: Files
  says: "without IAM authorization"
- case: With IAM the policy may name the task role
  rule: efs-denied
  base: mounted
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: ENABLED}
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: {AWS: !GetAtt TaskRole.Arn}}
  expect: fine
- case: With IAM the task role's policy is enough
  rule: efs-denied
  base: mounted
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
        Policies:
          - PolicyName: own
            PolicyDocument:
              Statement:
                - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Resource: !GetAtt Files.Arn}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: ENABLED}
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
  expect: fine
- case: With IAM neither policy allows mounting
  rule: efs-denied
  base: mounted
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: ENABLED}
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
  expect: error
  resource: TaskRole
  says: "elasticfilesystem:ClientMount"
- case: The policy denies a mount without encryption
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*"}
        - {Effect: Deny, Action: "*", Principal: "*", Condition: {Bool: {"aws:SecureTransport": "false"}}}
  expect: error
  resource: Files
  says: "without encryption"
  fix: "Set TransitEncryption: ENABLED on the volume in Definition."
- case: The mount is encrypted
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*"}
        - {Effect: Deny, Action: "*", Principal: "*", Condition: {Bool: {"aws:SecureTransport": "false"}}}
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
  expect: fine
- case: The encryption is a parameter
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*"}
        - {Effect: Deny, Action: "*", Principal: "*", Condition: {Bool: {"aws:SecureTransport": "false"}}}
    Parameters.Given: {Type: String}
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: !Ref Given
  expect: unknown
- case: The volume uses the access point that the policy asks for
  rule: efs-denied
  base: mounted
  set:
    Point:
      Type: AWS::EFS::AccessPoint
      Properties:
        FileSystemId: !Ref Files
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*", Condition: {ArnLike: {"elasticfilesystem:AccessPointArn": !Sub "arn:${AWS::Partition}:elasticfilesystem:${AWS::Region}:${AWS::AccountId}:access-point/*"}}}
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {AccessPointId: !Ref Point}
  expect: fine
- case: The volume lacks the access point that the policy asks for
  rule: efs-denied
  base: mounted
  set:
    Point:
      Type: AWS::EFS::AccessPoint
      Properties:
        FileSystemId: !Ref Files
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Principal: "*", Condition: {ArnLike: {"elasticfilesystem:AccessPointArn": !Sub "arn:${AWS::Partition}:elasticfilesystem:${AWS::Region}:${AWS::AccountId}:access-point/*"}}}
  expect: error
  resource: Files
  says: "elasticfilesystem:ClientMount"
- case: No container mounts the volume
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
    container.MountPoints: null
  expect: warning
  resource: Files
  says: "elasticfilesystem:ClientMount"
- case: The authorization is a parameter
  rule: efs-denied
  base: mounted
  set:
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
    Parameters.Given: {Type: String}
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: !Ref Given}
  expect: unknown
- case: The file system is made elsewhere
  rule: efs-denied
  base: mounted
  set:
    Definition.Volumes.0.EFSVolumeConfiguration.FilesystemId: fs-0123456789abcdef0
  expect: unknown
- case: The task role may mount only through another access point
  rule: efs-denied
  base: mounted
  set:
    Point:
      Type: AWS::EFS::AccessPoint
      Properties:
        FileSystemId: !Ref Files
    OtherPoint:
      Type: AWS::EFS::AccessPoint
      Properties:
        FileSystemId: !Ref Files
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
        Policies:
          - PolicyName: own
            PolicyDocument:
              Statement:
                - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Resource: "*", Condition: {StringEquals: {"elasticfilesystem:AccessPointArn": !GetAtt OtherPoint.Arn}}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: ENABLED, AccessPointId: !Ref Point}
  expect: error
  resource: TaskRole
  says: "elasticfilesystem:ClientMount"
- case: The task role may mount through the volume's access point
  rule: efs-denied
  base: mounted
  set:
    Point:
      Type: AWS::EFS::AccessPoint
      Properties:
        FileSystemId: !Ref Files
    Files.FileSystemPolicy:
      Statement:
        - {Effect: Allow, Action: "elasticfilesystem:ClientWrite", Principal: "*"}
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
        Policies:
          - PolicyName: own
            PolicyDocument:
              Statement:
                - {Effect: Allow, Action: "elasticfilesystem:ClientMount", Resource: "*", Condition: {StringEquals: {"elasticfilesystem:AccessPointArn": !GetAtt Point.Arn}}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
    Definition.Volumes.0.EFSVolumeConfiguration.TransitEncryption: ENABLED
    Definition.Volumes.0.EFSVolumeConfiguration.AuthorizationConfig: {IAM: ENABLED, AccessPointId: !Ref Point}
  expect: fine
