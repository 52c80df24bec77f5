# Written by "steady register --dry-run". It works as a stack or a StackSet:
#
#   aws s3 cp --recursive . s3://BUCKET/steady/<<Release>>/
#   aws cloudformation deploy --stack-name steady --template-file install.yaml \
#     --capabilities CAPABILITY_IAM --parameter-overrides PackageBucket=BUCKET
#
# To upgrade, run the same two commands in the folder of a later release. "deploy" keeps the parameters' values.
# Everything that the types need is retained, so deleting the stack breaks no stack that uses them.
AWSTemplateFormatVersion: "2010-09-09"
Description: Registers Steady::ECS::Cluster and Steady::ECS::Service, release <<Release>>

Parameters:
  PackageBucket:
    Type: String
    Description: The S3 bucket that holds the two packages.
    AllowedPattern: "[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]"
  PackagePrefix:
    Type: String
    Description: The folder in that bucket that holds a folder for each release. It is empty or ends with a slash.
    Default: steady/
    AllowedPattern: "([^/]+/)*"
  ClusterPrefix:
    Type: String
    Description: The types may use only the clusters whose names begin with this. Empty for any cluster.
    Default: <<ClusterPrefix>>
    AllowedPattern: <<ClusterPrefixPattern>>
  PermissionsBoundary:
    Type: String
    Description: The roles' permissions boundary, by ARN, or by its name in each account. Empty for none.
    Default: <<PermissionsBoundary>>
    AllowedPattern: <<PermissionsBoundaryPattern>>
  PassRolePath:
    Type: String
    Description: Services may use only the IAM roles under this path, such as /ecs/.
    Default: <<PassRolePath>>
    AllowedPattern: <<PassRolePathPattern>>
  AllowLogReading:
    Type: String
    Description: Whether failure messages may quote containers' logs, where a service sets Convergence.LogLines.
    Default: <<AllowLogReading>>
    AllowedValues: ["true", "false"]
  AllowRunTask:
    Type: String
    Description: Whether services may run their PreDeployTask.
    Default: <<AllowRunTask>>
    AllowedValues: ["true", "false"]
  AllowLiveChecks:
    Type: String
    Description: Whether the service's handlers may read networks, roles, load balancers and the rest of a stack.
    Default: <<AllowLiveChecks>>
    AllowedValues: ["true", "false"]
  ExecutionRoleArn:
    Type: String
    Description: A role of your own for both types, to which the limits above do not apply. Empty to create their roles.
    Default: <<ExecutionRoleArn>>
    AllowedPattern: <<ExecutionRoleArnPattern>>
  LogGroupSuffix:
    Type: String
    Description: The end of the two log groups' names. Change it if steady-ecs-service-logs exists already.
    Default: logs
    AllowedPattern: "[A-Za-z0-9_-]{1,100}"
  LogRetentionDays:
    Type: Number
    Description: How long the handlers' logs are kept.
    Default: 90
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653]

Conditions:
  CreatesRoles: !Equals [!Ref ExecutionRoleArn, ""]
  HasClusterPrefix: !Not [!Equals [!Ref ClusterPrefix, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
  BoundaryIsArn: !Not [!Equals [!Select [0, !Split [":", !Ref PermissionsBoundary]], !Ref PermissionsBoundary]]
  AllowsLogReading: !Equals [!Ref AllowLogReading, "true"]
  AllowsRunTask: !Equals [!Ref AllowRunTask, "true"]
  AllowsLiveChecks: !Equals [!Ref AllowLiveChecks, "true"]

Resources:
  # Deleting the default version would deregister the type. An upgrade keeps the earlier version too, since an operation
  # that began on it may still be running.
  ClusterVersion:
    Type: AWS::CloudFormation::ResourceVersion
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeName: Steady::ECS::Cluster
      SchemaHandlerPackage: !Sub s3://${PackageBucket}/${PackagePrefix}<<Release>>/steady-ecs-cluster.zip
      ExecutionRoleArn: !If [CreatesRoles, !GetAtt ClusterRole.Arn, !Ref ExecutionRoleArn]
      LoggingConfig:
        LogGroupName: !Ref ClusterLogGroup
        LogRoleArn: !GetAtt LogRole.Arn

  ServiceVersion:
    Type: AWS::CloudFormation::ResourceVersion
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeName: Steady::ECS::Service
      SchemaHandlerPackage: !Sub s3://${PackageBucket}/${PackagePrefix}<<Release>>/steady-ecs-service.zip
      ExecutionRoleArn: !If [CreatesRoles, !GetAtt ServiceRole.Arn, !Ref ExecutionRoleArn]
      LoggingConfig:
        LogGroupName: !Ref ServiceLogGroup
        LogRoleArn: !GetAtt LogRole.Arn

  # Neither default moves until both versions are registered.
  ClusterDefaultVersion:
    Type: AWS::CloudFormation::ResourceDefaultVersion
    DependsOn: ServiceVersion
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeVersionArn: !Ref ClusterVersion

  ServiceDefaultVersion:
    Type: AWS::CloudFormation::ResourceDefaultVersion
    DependsOn: ClusterVersion
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeVersionArn: !Ref ServiceVersion

  # A first install that fails removes these, since their names would block the next try.
  ClusterLogGroup:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      LogGroupName: !Sub steady-ecs-cluster-${LogGroupSuffix}
      RetentionInDays: !Ref LogRetentionDays

  ServiceLogGroup:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      LogGroupName: !Sub steady-ecs-service-${LogGroupSuffix}
      RetentionInDays: !Ref LogRetentionDays

  # The roles have no names, so that the stacks of several Regions do not collide.
  LogRole:
    Type: AWS::IAM::Role
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Path: <<RolePath>>
      MaxSessionDuration: 43200
      <<Boundary>>
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal:
              Service: resources.cloudformation.amazonaws.com
            Condition:
              # AWS documents this key for an execution role only.
              StringEqualsIfExists:
                aws:SourceAccount: !Ref AWS::AccountId
      Policies:
        - PolicyName: DeliverLogsAndMetrics
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogGroup", "logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:steady-ecs-*
              - Effect: Allow
                Action: ["logs:DescribeLogGroups", "cloudwatch:PutMetricData"]
                Resource: "*"

  ClusterRole:
    Type: AWS::IAM::Role
    Condition: CreatesRoles
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Path: <<RolePath>>
      <<clusterRole>>

  ServiceRole:
    Type: AWS::IAM::Role
    Condition: CreatesRoles
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Path: <<RolePath>>
      <<serviceRole>>

Outputs:
  Release:
    Value: "<<Release>>"
  ClusterTypeArn:
    Value: !GetAtt ClusterVersion.TypeArn
  ClusterLogGroupName:
    Value: !Ref ClusterLogGroup
  ServiceTypeArn:
    Value: !GetAtt ServiceVersion.TypeArn
  ServiceLogGroupName:
    Value: !Ref ServiceLogGroup
