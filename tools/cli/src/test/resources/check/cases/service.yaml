- case: A capacity provider as the launch type
  rule: invalid-value
  base: fargate
  set:
    Service.LaunchType: FARGATE_SPOT
  expect: error
  resource: Service
  says: LaunchType cannot be
- case: A minimum above 100 percent
  rule: invalid-value
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 150, MaximumPercent: 200}
  expect: error
  resource: Service
  says: MinimumHealthyPercent is 150
- case: A weight above the limit
  rule: invalid-value
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1001}]
  expect: error
  resource: Service
  says: from 0 to 1000
- case: A security group's name in place of its id
  rule: invalid-value
  base: fargate
  set:
    awsvpc.SecurityGroups: [default]
  expect: error
  resource: Service
  says: not a security group
- case: A load balancer in place of its target group
  rule: invalid-value
  base: fargate
  set:
    Service.LoadBalancers.0.TargetGroupArn: !Ref Balancer
  expect: error
  resource: Service
  says: not a target group
- case: Subnets that are not known
  rule: invalid-value
  base: fargate
  set:
    awsvpc.Subnets: !Ref OutsideList
  expect: fine
- case: A tag with a comma
  rule: invalid-value
  base: fargate
  set:
    Service.Tags: [{Key: teams, Value: "web,api"}]
  expect: error
  resource: Service
  says: Tags.Value may have only
- case: A bucket's ARN in a cluster
  rule: invalid-value
  base: fargate
  set:
    Cluster.Configuration: {ExecuteCommandConfiguration: {Logging: OVERRIDE, LogConfiguration: {S3BucketName: "arn:aws:s3:::logs"}}}
  expect: warning
  resource: Cluster
  says: S3BucketName
- case: No task definition
  rule: invalid-value
  base: fargate
  set:
    Service.TaskDefinition: null
  expect: error
  resource: Service
  says: no TaskDefinition
- case: No task definition under the EXTERNAL controller
  rule: invalid-value
  base: fargate
  set:
    Resources.Service.Properties: {Cluster: !Ref Cluster, DeploymentController: {Type: EXTERNAL}}
  expect: fine

- case: An image with an unknown tag
  rule: image-malformed
  base: fargate
  set:
    container.Image: !Sub ${Repository.RepositoryUri}:${Outside}
  expect: fine
- case: Upper case in a host and a tag
  rule: image-malformed
  base: fargate
  set:
    container.Image: Registry.example.com/shop:V1
  expect: fine
- case: An image that is not known
  rule: image-malformed
  base: fargate
  set:
    container.Image: !Ref Outside
  expect: unknown
- case: An empty tag
  rule: image-malformed
  base: fargate
  set:
    container.Image: !Sub "${Repository.RepositoryUri}:"
  expect: error
  resource: Definition
  says: not a valid image reference
- case: A variable that is not substituted
  rule: image-malformed
  base: fargate
  set:
    container.Image: shop:${Tag}
  expect: error
  resource: Definition
  says: not a valid image reference
- case: Upper case in a repository's name
  rule: image-malformed
  base: fargate
  set:
    container.Image: example/Shop:1
  expect: error
  resource: Definition
  says: upper case
- case: A placeholder in a service without tasks
  rule: image-malformed
  base: fargate
  set:
    container.Image: "shop:"
    Service.DesiredCount: 0
  expect: warning
  resource: Definition
  says: not a valid image reference

- case: A load balancer's container and port are there
  rule: not-in-task-definition
  base: fargate
  expect: fine
- case: Another container
  rule: not-in-task-definition
  base: fargate
  set:
    Service.LoadBalancers.0.ContainerName: web
  expect: error
  resource: Service
  says: names container "web"
- case: Another port
  rule: not-in-task-definition
  base: fargate
  set:
    Service.LoadBalancers.0.ContainerPort: 80
  expect: error
  resource: Service
  says: names port 80
- case: The same unknown name and port on both sides
  rule: not-in-task-definition
  base: fargate
  set:
    container.Name: !Ref Outside
    container.PortMappings.0.ContainerPort: !Ref Outside
    Service.LoadBalancers.0.ContainerName: !Ref Outside
    Service.LoadBalancers.0.ContainerPort: !Ref Outside
  expect: fine
- case: A port that is not known
  rule: not-in-task-definition
  base: fargate
  set:
    container.PortMappings.0.ContainerPort: !Ref Outside
  expect: unknown
- case: A task definition that is not known
  rule: not-in-task-definition
  base: fargate
  set:
    Service.TaskDefinition: !Ref Outside
  expect: unknown
- case: A registry for another container
  rule: not-in-task-definition
  base: ec2
  set:
    Service.ServiceRegistries: [{RegistryArn: !Ref Outside, ContainerName: web, ContainerPort: 3000}]
  expect: error
  resource: Service
  says: ServiceRegistries names container
- case: Service Connect on a named port
  rule: not-in-task-definition
  base: fargate
  set:
    container.PortMappings.0.Name: web
    Service.ServiceConnectConfiguration: {Enabled: true, Namespace: shop, Services: [{PortName: web}]}
  expect: fine
- case: Service Connect on a port without that name
  rule: not-in-task-definition
  base: fargate
  set:
    Service.ServiceConnectConfiguration: {Enabled: true, Namespace: shop, Services: [{PortName: web}]}
  expect: error
  resource: Service
  says: no port mapping

- case: Bridge mode without a network configuration
  rule: network-mode-mismatch
  base: ec2
  expect: fine
- case: The awsvpc mode without one
  rule: network-mode-mismatch
  base: fargate
  set:
    Service.NetworkConfiguration: null
  expect: error
  resource: Service
  says: needs a NetworkConfiguration
- case: Fargate without one, whatever the task definition
  rule: network-mode-mismatch
  base: fargate
  set:
    Service.NetworkConfiguration: null
    Service.TaskDefinition: !Ref Outside
  expect: error
  resource: Service
  says: needs a NetworkConfiguration
- case: Bridge mode with one
  rule: network-mode-mismatch
  base: ec2
  set:
    Service.NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [!Ref PrivateA]}}
  expect: error
  resource: Service
  says: is for the awsvpc network mode
- case: Task sets bring their own
  rule: network-mode-mismatch
  base: fargate
  set:
    Resources.Service.Properties: {Cluster: !Ref Cluster, TaskDefinition: !Ref Definition, DeploymentController: {Type: EXTERNAL}}
  expect: fine
- case: A public address on Fargate
  rule: network-mode-mismatch
  base: fargate
  set:
    awsvpc.AssignPublicIp: ENABLED
  expect: fine
- case: A public address on an instance
  rule: network-mode-mismatch
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    Service.NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [!Ref PrivateA], AssignPublicIp: ENABLED}}
  expect: error
  resource: Service
  says: AssignPublicIp
- case: A registry without a container in bridge mode
  rule: network-mode-mismatch
  base: ec2
  set:
    Service.ServiceRegistries: [{RegistryArn: !Ref Outside}]
  expect: error
  resource: Service
  says: needs a ContainerName

- case: ECS Exec with a task role
  rule: no-task-role
  base: fargate
  set:
    Service.EnableExecuteCommand: true
    Definition.TaskRoleArn: !GetAtt ExecutionRole.Arn
  expect: fine
- case: ECS Exec on an instance
  rule: no-task-role
  base: ec2
  set:
    Service.EnableExecuteCommand: true
  expect: fine
- case: ECS Exec on Fargate without a task role
  rule: no-task-role
  base: fargate
  set:
    Service.EnableExecuteCommand: true
  expect: error
  resource: Definition
  says: needs a task role

- case: Fargate beside Fargate Spot
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE, Base: 1}, {CapacityProvider: FARGATE_SPOT, Weight: 3}]
  expect: fine
- case: A launch type and a strategy
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE]
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]
  expect: error
  resource: Service
  says: both a LaunchType
- case: Either, under an undecided condition
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE]
    Service.LaunchType: !If [Undecided, FARGATE, !Ref "AWS::NoValue"]
    Service.CapacityProviderStrategy: !If [Undecided, !Ref "AWS::NoValue", [{CapacityProvider: FARGATE, Weight: 1}]]
  expect: unknown
- case: Two bases
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE, Base: 1}, {CapacityProvider: FARGATE_SPOT, Base: 1, Weight: 1}]
  expect: error
  resource: Service
  says: more than one provider
- case: No weight
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE}, {CapacityProvider: FARGATE_SPOT}]
  expect: error
  resource: Service
  says: Weight above 0
- case: One provider twice
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}, {CapacityProvider: FARGATE, Weight: 2}]
  expect: error
  resource: Service
  says: FARGATE twice
- case: A default strategy that mixes kinds
  rule: invalid-capacity-strategy
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, instances]
    Cluster.DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}, {CapacityProvider: instances, Weight: 1}]
  expect: error
  resource: Cluster
  says: mixes Fargate

- case: A daemon on instances
  rule: invalid-daemon
  base: ec2
  set:
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 0, MaximumPercent: 100}
  expect: fine
- case: A daemon on Fargate
  rule: invalid-daemon
  base: fargate
  set:
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
  expect: error
  resource: Service
  says: run on Fargate
- case: A daemon under CodeDeploy
  rule: invalid-daemon
  base: ec2
  set:
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
    Service.DeploymentController: {Type: CODE_DEPLOY}
  expect: error
  resource: Service
  says: CODE_DEPLOY
- case: A daemon with room for more tasks
  rule: invalid-daemon
  base: ec2
  set:
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 50, MaximumPercent: 200}
  expect: error
  resource: Service
  says: MaximumPercent above 100
- case: A daemon with a placement strategy
  rule: invalid-daemon
  base: ec2
  set:
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
    Service.PlacementStrategies: [{Type: random}]
  expect: error
  resource: Service
  says: PlacementStrategies
- case: A daemon with a count
  rule: invalid-daemon
  base: ec2
  set:
    Service.SchedulingStrategy: DAEMON
  expect: warning
  resource: Service
  says: DesiredCount

- case: Room to stop a task
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 50, MaximumPercent: 100}
  expect: fine
- case: Both percentages at 100
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 100, MaximumPercent: 100}
  expect: error
  resource: Service
  says: both 100
- case: Rounding leaves no room
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 75, MaximumPercent: 125}
  expect: warning
  resource: Service
  says: at a count of 2
- case: A maximum that is not known
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 100, MaximumPercent: !Ref Outside}
  expect: unknown
- case: CodeDeploy does not roll
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 100, MaximumPercent: 100}
    Service.DeploymentController: {Type: CODE_DEPLOY}
  expect: fine
- case: A blue/green deployment does not roll
  rule: no-room-to-roll
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 100, MaximumPercent: 100}
    Service.DeploymentConfiguration.Strategy: BLUE_GREEN
    Service.LoadBalancers: null
  expect: fine

- case: A role for a load balancer in bridge mode
  rule: conflicting-settings
  base: ec2
  set:
    Service.Role: ecsServiceRole
  expect: fine
- case: The service-linked role in awsvpc mode
  rule: conflicting-settings
  base: fargate
  set:
    Service.Role: !Sub arn:aws:iam::${AWS::AccountId}:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS
  expect: fine
- case: Another role in awsvpc mode
  rule: conflicting-settings
  base: fargate
  set:
    Service.Role: !Ref ExecutionRole
  expect: error
  resource: Service
  says: awsvpc network mode cannot have a Role
- case: A role without a load balancer
  rule: conflicting-settings
  base: ec2
  set:
    Service.Role: ecsServiceRole
    Service.LoadBalancers: null
  expect: error
  resource: Service
  says: without a load balancer
- case: A target group and a load balancer's name
  rule: conflicting-settings
  base: ec2
  set:
    Service.LoadBalancers.0.LoadBalancerName: shop
  expect: error
  resource: Service
  says: both a TargetGroupArn
- case: A platform version on instances
  rule: conflicting-settings
  base: ec2
  set:
    Service.PlatformVersion: 1.4.0
  expect: error
  resource: Service
  says: PlatformVersion
- case: Rebalancing without room for more tasks
  rule: conflicting-settings
  base: fargate
  set:
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 50, MaximumPercent: 100}
    Service.AvailabilityZoneRebalancing: ENABLED
  expect: error
  resource: Service
  says: MaximumPercent of 100
- case: Packing by memory
  rule: conflicting-settings
  base: ec2
  set:
    Service.PlacementStrategies: [{Type: binpack, Field: MEMORY}]
  expect: fine
- case: Packing by zone
  rule: conflicting-settings
  base: ec2
  set:
    Service.PlacementStrategies: [{Type: binpack, Field: "attribute:ecs.availability-zone"}]
  expect: error
  resource: Service
  says: binpack
- case: Distinct instances with an expression
  rule: conflicting-settings
  base: ec2
  set:
    Service.PlacementConstraints: [{Type: distinctInstance, Expression: "attribute:ecs.os-type == linux"}]
  expect: error
  resource: Service
  says: distinctInstance
- case: Linear steps in a rolling deployment
  rule: conflicting-settings
  base: fargate
  set:
    Service.DeploymentConfiguration: {LinearConfiguration: {StepPercent: 20}}
  expect: error
  resource: Service
  says: only for the LINEAR
- case: A circuit breaker under CodeDeploy
  rule: conflicting-settings
  base: fargate
  set:
    Service.DeploymentController: {Type: CODE_DEPLOY}
    Service.DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}
  expect: warning
  resource: Service
  says: DeploymentCircuitBreaker
