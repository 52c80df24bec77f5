- case: The tasks fit
  rule: no-room-on-instances
  base: ec2
  expect: fine
- case: A task wants all of an instance's nominal memory
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
  expect: error
  resource: Definition
  says: m5.large in Instances has less than 8192 MiB
- case: It wants nearly all
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 7900
  expect: unknown
- case: Its reservation is lower than its limit
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 16384
    container.MemoryReservation: 512
  expect: fine
- case: The task's own memory counts before its containers'
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.Memory: 8 GB
  expect: error
  resource: Definition
  says: 8192 MiB of memory
- case: Its containers add up
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.ContainerDefinitions.1: {Name: cache, Image: redis, Memory: 7168}
  expect: error
  resource: Definition
  says: 8192 MiB of memory
- case: The agent keeps memory back
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 6144
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config
        echo ECS_RESERVED_MEMORY=2048 >> /etc/ecs/ecs.config
  expect: error
  resource: Definition
  says: less than 6144 MiB
- case: One of the mixed types is large enough
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Instances.LaunchTemplate: null
    Instances.MixedInstancesPolicy:
      LaunchTemplate:
        LaunchTemplateSpecification: {LaunchTemplateId: !Ref Launch, Version: "1"}
        Overrides: [{InstanceType: m5.large}, {InstanceType: m5.2xlarge}]
  expect: fine
- case: None of the mixed types is
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Instances.LaunchTemplate: null
    Instances.MixedInstancesPolicy:
      LaunchTemplate:
        LaunchTemplateSpecification: {LaunchTemplateId: !Ref Launch, Version: "1"}
        Overrides: [{InstanceType: c5.large}, {InstanceType: t3.small}]
  expect: error
  resource: Definition
  says: t3.small
- case: Requirements choose the type
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Instances.LaunchTemplate: null
    Instances.MixedInstancesPolicy:
      LaunchTemplate:
        LaunchTemplateSpecification: {LaunchTemplateId: !Ref Launch, Version: "1"}
        Overrides: [{InstanceRequirements: {VCpuCount: {Min: 2}, MemoryMiB: {Min: 4096}}}]
  expect: unknown
- case: The type is not in the table
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Launch.LaunchTemplateData.InstanceType: m99.large
  expect: unknown
- case: The memory is a parameter
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: !Ref Outside
  expect: unknown
- case: Larger instances may join
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Fleet: {Type: AWS::EC2::EC2Fleet}
  expect: unknown
- case: A larger instance joins too
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Large:
      Type: AWS::EC2::Instance
      Properties: {SubnetId: !Ref PrivateA, InstanceType: m5.4xlarge, LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: "1"}}
  expect: fine
- case: It is not in the service's capacity provider
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 8192
    Large:
      Type: AWS::EC2::Instance
      Properties: {SubnetId: !Ref PrivateA, InstanceType: m5.4xlarge, LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: "1"}}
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
  expect: error
  resource: Definition
  says: 8192 MiB of memory
- case: Each task fits, but not all of them
  rule: no-room-on-instances
  base: ec2
  set:
    container.Memory: 4096
    Service.DesiredCount: 3
  expect: error
  resource: Service
  says: hold at most 2
- case: A task wants more CPU than an instance has
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.Cpu: 4 vCPU
  expect: error
  resource: Definition
  says: 4096 CPU units
- case: It wants all the CPU
  rule: no-room-on-instances
  base: ec2
  set:
    container.Cpu: 2048
  expect: fine
- case: A fixed host port allows one task on each instance
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
  expect: error
  resource: Service
  says: host port 40000
- case: So does host mode
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.NetworkMode: host
    container.PortMappings: [{ContainerPort: 40000}]
    Service.LoadBalancers: null
    Service.DesiredCount: 3
  expect: error
  resource: Service
  says: host port 40000
- case: Dynamic host ports allow more
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 0}]
    Service.DesiredCount: 3
  expect: fine
- case: A daemon runs one task on each instance
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
  expect: fine
- case: Nothing takes the group to its MaxSize
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
    Instances.MaxSize: 4
  expect: error
  resource: Service
  says: hold at most 2
- case: Managed scaling does
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
    Instances.MaxSize: 4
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
- case: A scaling policy may
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
    Instances.MaxSize: 4
    Scaling: {Type: AWS::AutoScaling::ScalingPolicy, Properties: {AutoScalingGroupName: !Ref Instances}}
  expect: unknown
- case: A scaling policy cannot pass MaxSize
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
    Scaling: {Type: AWS::AutoScaling::ScalingPolicy, Properties: {AutoScalingGroupName: !Ref Instances}}
  expect: error
  resource: Service
  says: hold at most 2
- case: A scheduled action may raise MaxSize
  rule: no-room-on-instances
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DesiredCount: 3
    Morning: {Type: AWS::AutoScaling::ScheduledAction, Properties: {AutoScalingGroupName: !Ref Instances, MaxSize: 9}}
  expect: unknown
- case: Each awsvpc task has a network interface
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PrivateA, !Ref PrivateB]}
    Service.DesiredCount: 4
  expect: fine
- case: Trunking may give an instance more
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PrivateA, !Ref PrivateB]}
    Service.DesiredCount: 5
  expect: unknown
- case: A burstable type has no trunking
  rule: no-room-on-instances
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PrivateA, !Ref PrivateB]}
    Service.DesiredCount: 5
    Launch.LaunchTemplateData.InstanceType: t3.large
  expect: error
  resource: Service
  says: network interface
- case: Every instance holds the port, and no task may stop
  rule: no-room-for-update
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
  expect: warning
  resource: Service
  says: updates will hang
- case: One task may stop first
  rule: no-room-for-update
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 50}
  expect: fine
- case: The percentage rounds up to every task
  rule: no-room-for-update
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Service.DeploymentConfiguration: {MinimumHealthyPercent: 75}
  expect: warning
  resource: Service
  says: updates will hang
- case: There is a spare instance
  rule: no-room-for-update
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Instances.MaxSize: 3
    Instances.DesiredCapacity: 3
  expect: fine
- case: A scaling policy may add one
  rule: no-room-for-update
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 40000}]
    Instances.MaxSize: 4
    Scaling: {Type: AWS::AutoScaling::ScalingPolicy, Properties: {AutoScalingGroupName: !Ref Instances}}
  expect: unknown
- case: No instance is in a zone of the service's subnets
  rule: constraint-unmet
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PrivateB]}
    Instances.VPCZoneIdentifier: [!Ref PrivateA]
  expect: error
  resource: Service
  says: instances in PrivateA
- case: Some are not
  rule: constraint-unmet
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PrivateB]}
  expect: warning
  resource: Service
  says: instances in PrivateA
- case: They are in another subnet of the same zone
  rule: constraint-unmet
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref PublicA]}
    Instances.VPCZoneIdentifier: [!Ref PrivateA]
  expect: fine
- case: The service's subnet is outside
  rule: constraint-unmet
  base: ec2
  set:
    Definition.NetworkMode: awsvpc
    Service.LoadBalancers: null
    awsvpc: {Subnets: [!Ref Outside]}
    Instances.VPCZoneIdentifier: [!Ref PrivateA]
  expect: unknown
- case: There are more tasks than distinct instances
  rule: constraint-unmet
  base: ec2
  set:
    Service.PlacementConstraints: [{Type: distinctInstance}]
    Service.DesiredCount: 3
  expect: error
  resource: Service
  says: distinctInstance
- case: There are as many
  rule: constraint-unmet
  base: ec2
  set:
    Service.PlacementConstraints: [{Type: distinctInstance}]
  expect: fine
