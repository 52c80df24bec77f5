- case: A migration in the only container
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
  expect: fine
- case: A container that does not exist
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {ContainerName: web}
  expect: error
  resource: Service
  says: has only app
- case: A container named by a parameter
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Parameters.Runner: {Type: String}
    Service.PreDeployTask: {ContainerName: !Ref Runner}
  expect: unknown
- case: A container that is not essential
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Definition.ContainerDefinitions.1: {Name: agent, Image: "agent:1", Essential: false}
    Service.PreDeployTask: {ContainerName: agent}
  expect: error
  resource: Service
  says: not essential
- case: Two essential containers and no name
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Definition.ContainerDefinitions.1: {Name: proxy, Image: "nginx:1"}
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
  expect: error
  resource: Service
  says: several essential containers
- case: The same with every default
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Definition.ContainerDefinitions.1: {Name: proxy, Image: "nginx:1"}
    Service.PreDeployTask: {}
  expect: error
  resource: Service
  says: several essential containers
- case: Two essential containers and a name
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Definition.ContainerDefinitions.1: {Name: proxy, Image: "nginx:1"}
    Service.PreDeployTask: {ContainerName: app}
  expect: fine
- case: Two essential containers and no task
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Definition.ContainerDefinitions.1: {Name: proxy, Image: "nginx:1"}
    Service.PreDeployTask: !Ref AWS::NoValue
  expect: fine
- case: A daemon
  rule: invalid-pre-deploy-task
  base: ec2
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
  expect: error
  resource: Service
  says: DAEMON service cannot have a PreDeployTask
- case: CodeDeploy
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    Service.DeploymentController: {Type: CODE_DEPLOY}
  expect: error
  resource: Service
  says: CODE_DEPLOY deployment controller
- case: A command over the limit
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask:
      Command: [&ten !Join [xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, [a, b, c, d, e, f, g, h, i, j, k]], *ten, *ten, *ten, *ten, *ten, *ten, *ten, *ten]
  expect: error
  resource: Service
  says: its limit is 8192
- case: A variable of Steady's own
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Environment: [{Name: STEADY_PRE_DEPLOY, Value: "1"}]}
  expect: error
  resource: Service
  says: Steady sets itself
- case: A container that ECS would restart
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    container.RestartPolicy: {Enabled: true}
  expect: error
  resource: Service
  says: again if it took over 300 s
- case: A time-out that comes before any restart
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TimeoutSeconds: 240}
    container.RestartPolicy: {Enabled: true}
  expect: fine
- case: A task definition of its own
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TaskDefinition: !Ref Tools}
    Definition.ContainerDefinitions.1: {Name: proxy, Image: "nginx:1"}
    Tools: {Type: AWS::ECS::TaskDefinition, Properties: {NetworkMode: awsvpc, Cpu: 256, Memory: 512, ContainerDefinitions: [{Name: tools, Image: "tools:1", Memory: 128}]}}
  expect: fine
- case: A task definition from elsewhere
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TaskDefinition: "tools:3", ContainerName: tools}
  expect: unknown
- case: One of its own that Fargate cannot run
  rule: not-on-fargate
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TaskDefinition: !Ref Tools}
    Tools: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [{Name: tools, Image: "tools:1", Memory: 128}]}}
  expect: error
  resource: Tools
  says: awsvpc
- case: One of its own that needs a volume
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TaskDefinition: !Ref Tools}
    Tools: {Type: AWS::ECS::TaskDefinition, Properties: {NetworkMode: awsvpc, Cpu: 256, Memory: 512, ContainerDefinitions: [{Name: tools, Image: "tools:1", Memory: 128}], Volumes: [{Name: data, ConfiguredAtLaunch: true}]}}
  expect: error
  resource: Service
  says: does not configure it
- case: One of its own that may not read a secret
  rule: secret-denied
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {TaskDefinition: !Ref Tools}
    Other: {Type: AWS::SecretsManager::Secret}
    Tools: {Type: AWS::ECS::TaskDefinition, Properties: {NetworkMode: awsvpc, Cpu: 256, Memory: 512, ExecutionRoleArn: !GetAtt ExecutionRole.Arn,
      ContainerDefinitions: [{Name: tools, Image: "tools:1", Secrets: [{Name: A, ValueFrom: !Ref Other}]}]}}
  expect: error
  resource: ExecutionRole
  says: secretsmanager:GetSecretValue
- case: A count of zero does not excuse what the task needs
  rule: secret-denied
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    Service.DesiredCount: 0
    ExecutionRole.Policies: null
  expect: error
  resource: ExecutionRole
  says: secretsmanager:GetSecretValue
- case: Service Connect
  rule: pre-deploy-without-service-connect
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    Service.ServiceConnectConfiguration: {Enabled: true, Namespace: shop}
  expect: warning
  resource: Service
  says: do not resolve
- case: Service Connect switched off
  rule: pre-deploy-without-service-connect
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Service.PreDeployTask: {Command: [./manage.py, migrate]}
    Service.ServiceConnectConfiguration: {Enabled: false, Namespace: shop}
  expect: fine
- case: A task under a condition that is not known
  rule: invalid-pre-deploy-task
  base: fargate
  set:
    Resources.Service.Type: Steady::ECS::Service
    Parameters.Stage: {Type: String}
    Conditions.Migrates: !Equals [!Ref Stage, live]
    Service.PreDeployTask: !If [Migrates, {ContainerName: web}, !Ref AWS::NoValue]
  expect: unknown
