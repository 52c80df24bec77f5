- case: The cluster lists the provider
  rule: provider-not-on-cluster
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE_SPOT, Weight: 1}]
  expect: fine
- case: The name is misspelt
  rule: provider-not-on-cluster
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATESPOT, Weight: 1}]
  expect: error
  resource: Service
  says: capacity provider FARGATESPOT
- case: A cluster does not list a provider of Fargate
  rule: provider-not-on-cluster
  base: fargate
  set:
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE_SPOT, Weight: 1}]
  expect: warning
  resource: Service
  says: The cluster has none
- case: An association gives the cluster the provider
  rule: provider-not-on-cluster
  base: ec2
  set:
    Provider:
      Type: AWS::ECS::CapacityProvider
      Properties:
        AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Instances, ManagedScaling: {Status: ENABLED}}
    Providers:
      Type: AWS::ECS::ClusterCapacityProviderAssociations
      Properties:
        Cluster: !Ref Cluster
        CapacityProviders: [!Ref Provider]
        DefaultCapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
  expect: fine
- case: Nothing gives the cluster the provider
  rule: provider-not-on-cluster
  base: ec2
  set:
    Provider:
      Type: AWS::ECS::CapacityProvider
      Properties:
        AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Instances, ManagedScaling: {Status: ENABLED}}
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
  expect: error
  resource: Service
  says: does not have
- case: The name is a parameter
  rule: provider-not-on-cluster
  base: fargate
  set:
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Outside, Weight: 1}]
  expect: unknown
- case: The cluster is outside
  rule: provider-not-on-cluster
  base: ec2
  set:
    Service.Cluster: !Ref Outside
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: pool, Weight: 1}]
  expect: unknown
- case: A custom resource may add the provider
  rule: provider-not-on-cluster
  base: ec2
  set:
    Setup: {Type: Custom::Setup, Properties: {Cluster: !Ref Cluster}}
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: pool, Weight: 1}]
  expect: unknown
- case: A provider of Managed Instances names its cluster
  rule: provider-not-on-cluster
  base: ec2
  set:
    Managed:
      Type: AWS::ECS::CapacityProvider
      Properties: {ClusterName: !Ref Cluster, ManagedInstancesProvider: {InfrastructureRoleArn: !Ref Outside}}
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Managed, Weight: 1}]
  expect: fine
- case: Nothing says where the tasks run
  rule: no-capacity-chosen
  base: fargate
  set:
    Service.LaunchType: null
  expect: error
  resource: Service
  says: no LaunchType
- case: The cluster's default strategy does
  rule: no-capacity-chosen
  base: fargate
  set:
    Service.LaunchType: null
    Cluster.CapacityProviders: [FARGATE, FARGATE_SPOT]
    Cluster.DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]
  expect: fine
- case: An association's default strategy does
  rule: no-capacity-chosen
  base: ec2
  set:
    Service.LaunchType: null
    Provider:
      Type: AWS::ECS::CapacityProvider
      Properties:
        AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Instances, ManagedScaling: {Status: ENABLED}}
    Providers:
      Type: AWS::ECS::ClusterCapacityProviderAssociations
      Properties:
        Cluster: !Ref Cluster
        CapacityProviders: [!Ref Provider]
        DefaultCapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
  expect: fine
- case: The cluster has instances
  rule: no-capacity-chosen
  base: ec2
  set:
    Service.LaunchType: null
  expect: fine
- case: The cluster is outside
  rule: no-capacity-chosen
  base: fargate
  set:
    Service.LaunchType: null
    Service.Cluster: !Ref Outside
  expect: unknown
- case: Instances may join a named cluster
  rule: no-capacity-chosen
  base: ec2
  set:
    Service.LaunchType: null
    Cluster.ClusterName: shop
    Instances: null
    Service.DependsOn: [Listener]
  expect: unknown
- case: A task for Fargate alone is unlikely to wait for them
  rule: no-capacity-chosen
  base: fargate
  set:
    Service.LaunchType: null
    Cluster.ClusterName: shop
  expect: warning
  resource: Service
  says: no LaunchType
- case: Task sets choose their own capacity
  rule: no-capacity-chosen
  base: fargate
  set:
    Service.LaunchType: null
    Service.DeploymentController: {Type: EXTERNAL}
    Service.TaskDefinition: null
    Service.LoadBalancers: null
    Service.NetworkConfiguration: null
  expect: fine
