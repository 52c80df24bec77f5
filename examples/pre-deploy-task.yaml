AWSTemplateFormatVersion: "2010-09-09"
Description: A service that migrates its database before each release. Schema versions 1 and 2 apply, and 3 fails

Parameters:
  Subnets:
    Type: List<AWS::EC2::Subnet::Id>
  SchemaVersion:
    Type: Number
    Default: 1
    Description: Stands for a new image, since it changes the task definition too

Resources:
  Cluster:
    Type: Steady::ECS::Cluster

  TaskDefinition:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: 256
      Memory: 512
      ContainerDefinitions:
        - Name: web
          Image: busybox:1.37
          Command: [httpd, -f, -p, "8080"]
          Environment:
            - Name: SCHEMA_VERSION
              Value: !Ref SchemaVersion
          # As process 1, httpd would ignore SIGTERM, and every stop would take the whole stop timeout.
          LinuxParameters:
            InitProcessEnabled: true

  Service:
    Type: Steady::ECS::Service
    Properties:
      Cluster: !Ref Cluster
      TaskDefinition: !Ref TaskDefinition
      LaunchType: FARGATE
      DesiredCount: 1
      NetworkConfiguration:
        AwsvpcConfiguration:
          Subnets: !Ref Subnets
      PreDeployTask:
        TimeoutSeconds: 300
        # This script has no database. A real service has something like [./manage.py, migrate] here.
        Command:
          - sh
          - -c
          - |
            echo "Migrating to version $SCHEMA_VERSION"
            if [ "$SCHEMA_VERSION" -ge 3 ]; then
              echo 'Error: column "email" already exists' >&2
              exit 1
            fi
