AWSTemplateFormatVersion: "2010-09-09"
Description: Lets every account of an organization use the Steady types that its management account has installed

Parameters:
  OrganizationId:
    Type: String
    AllowedPattern: o-[a-z0-9]{10,32}

Resources:
  ClusterPolicy:
    Type: AWS::CloudFormation::TypePolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeArn: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:type/resource/Steady-ECS-Cluster
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: "*"
            Action: cloudformation:DescribeType
            Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:type/resource/Steady-ECS-Cluster
            Condition:
              StringEquals:
                aws:PrincipalOrgID: !Ref OrganizationId

  ServicePolicy:
    Type: AWS::CloudFormation::TypePolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TypeArn: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:type/resource/Steady-ECS-Service
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: "*"
            Action: cloudformation:DescribeType
            Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:type/resource/Steady-ECS-Service
            Condition:
              StringEquals:
                aws:PrincipalOrgID: !Ref OrganizationId
