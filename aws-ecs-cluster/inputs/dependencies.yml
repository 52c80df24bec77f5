AWSTemplateFormatVersion: "2010-09-09"
Description: What the contract tests of Steady::ECS::Cluster refer to. The inputs name its exports.

Resources:
  Key:
    Type: AWS::KMS::Key
    Properties:
      PendingWindowInDays: 7
      KeyPolicy:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {AWS: !Sub "arn:${AWS::Partition}:iam::${AWS::AccountId}:root"}
            Action: kms:*
            Resource: "*"
          - Effect: Allow
            Principal: {Service: fargate.amazonaws.com}
            Action: [kms:CreateGrant, kms:GenerateDataKeyWithoutPlaintext]
            Resource: "*"
            Condition:
              StringEquals:
                kms:EncryptionContext:aws:ecs:clusterAccount: !Ref AWS::AccountId

  Bucket:
    Type: AWS::S3::Bucket

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 1}

  FirstNamespace:
    Type: AWS::ServiceDiscovery::HttpNamespace
    Properties: {Name: steady-contract-first}

  SecondNamespace:
    Type: AWS::ServiceDiscovery::HttpNamespace
    Properties: {Name: steady-contract-second}

Outputs:
  Key: {Value: !GetAtt Key.Arn, Export: {Name: SteadyClusterKey}}
  FirstNamespace: {Value: !GetAtt FirstNamespace.Arn, Export: {Name: SteadyClusterFirstNamespace}}
  SecondNamespace: {Value: !GetAtt SecondNamespace.Arn, Export: {Name: SteadyClusterSecondNamespace}}
  Bucket: {Value: !Ref Bucket, Export: {Name: SteadyClusterBucket}}
  Logs: {Value: !Ref Logs, Export: {Name: SteadyClusterLogs}}
