AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: The handlers of both Steady types as Lambda functions, for sam local.

Globals:
  Function:
    # The runtime is chosen in .rpdk-config. A test fails if this differs.
    Runtime: java17
    MemorySize: 256
    # CloudFormation allows an invocation 60 seconds. The rest is for the container to start.
    Timeout: 180
    Environment:
      Variables:
        # sam local passes on only the variables named here. This one keeps the handlers away from AWS
        # until you set it, in your shell or with --env-vars, to an address that the container can reach.
        AWS_ENDPOINT_URL: http://127.0.0.1:9

Resources:
  ClusterFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: steady.ecs.cluster.EntryPoint::handleRequest
      CodeUri: aws-ecs-cluster/target/steady-ecs-cluster-1.0.0.jar

  ServiceFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: steady.ecs.service.EntryPoint::handleRequest
      CodeUri: aws-ecs-service/target/steady-ecs-service-1.0.0.jar
