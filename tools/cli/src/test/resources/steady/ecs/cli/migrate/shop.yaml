AWSTemplateFormatVersion: 2010-09-09
Description: A stack whose other resources and exports refer to its cluster and services in every way
Transform: AWS::LanguageExtensions
Parameters:
  Image: {Type: String, Default: "nginx:1.27"}
  Count: {Type: Number, Default: 2}
  Stage: {Type: String, Default: prod}
Conditions:
  WantsCanary: !Equals [!Ref Stage, test]
Resources:
  Cluster:
    Type: AWS::ECS::Cluster
  TaskDefinition:
    Type: AWS::ECS::TaskDefinition
    Properties:
      ContainerDefinitions:
        - Name: web
          Image: !Ref Image
          Memory: 256
          Environment:
            - {Name: CLUSTER, Value: !Ref Cluster}
            - {Name: VERSION, Value: 1.10}
            - {Name: DEBUG, Value: "no"}
  Web:
    Type: AWS::ECS::Service
    Properties:
      Cluster: !GetAtt Cluster.Arn
      TaskDefinition: !Ref TaskDefinition
      DesiredCount: !Ref Count
  Fn::ForEach::Extras:
    - Name
    - [Canary]
    - ${Name}:
        Type: AWS::ECS::Service
        Condition: WantsCanary
        Properties:
          Cluster: !Ref Cluster
          TaskDefinition: !Ref TaskDefinition
  Scaling:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties:
      ServiceNamespace: ecs
      ScalableDimension: ecs:service:DesiredCount
      ResourceId: !Sub service/${Cluster}/${Web.Name}
      MinCapacity: 1
      MaxCapacity: 4
  Tracking:
    Type: AWS::ApplicationAutoScaling::ScalingPolicy
    Properties:
      PolicyName: cpu
      PolicyType: TargetTrackingScaling
      ScalingTargetId: !Ref Scaling
      TargetTrackingScalingPolicyConfiguration:
        TargetValue: 60
        PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}
  Note:
    Type: AWS::SSM::Parameter
    DependsOn: [Web, Scaling]
    Properties:
      Type: String
      Value: !Sub
        - |
          ${!Cluster} is ${Arn}
          ${Web}
        - {Arn: !GetAtt [Cluster, Arn], Web: not the service}
Outputs:
  Web:
    Value: !Ref Web
    Export: {Name: !Sub "${AWS::StackName}-web"}
  Canary:
    Condition: WantsCanary
    Value: !GetAtt Canary.ServiceArn
