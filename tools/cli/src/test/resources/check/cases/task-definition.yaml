- case: A sound task definition has no invalid value
  rule: invalid-value
  base: fargate
  expect: fine
- case: A container without an image
  rule: invalid-value
  base: fargate
  set:
    container.Image: null
  expect: error
  resource: Definition
  says: lacks Image
- case: Too little ephemeral storage
  rule: invalid-value
  base: fargate
  set:
    Definition.EphemeralStorage: {SizeInGiB: 20}
  expect: error
  resource: Definition
  says: from 21 to 200
- case: A health check that runs too often
  rule: invalid-value
  base: fargate
  set:
    container.HealthCheck: {Command: [CMD, "true"], Interval: 2}
  expect: error
  resource: Definition
  says: Interval is 2
- case: A family with a dot
  rule: invalid-value
  base: fargate
  set:
    Definition.Family: shop.web
  expect: error
  resource: Definition
  says: Family may have only
- case: A family with an unknown part
  rule: invalid-value
  base: fargate
  set:
    Definition.Family: !Sub ${Outside}-web
  expect: fine
- case: A protocol in upper case
  rule: invalid-value
  base: fargate
  set:
    container.PortMappings.0.Protocol: TCP
  expect: fine

- case: A container is essential by default
  rule: no-essential-container
  base: fargate
  expect: fine
- case: The only container is not essential
  rule: no-essential-container
  base: fargate
  set:
    container.Essential: false
  expect: error
  resource: Definition
  says: no essential container
- case: Whether the only container is essential is not known
  rule: no-essential-container
  base: fargate
  set:
    container.Essential: !Ref Outside
  expect: unknown

- case: Containers with names of their own
  rule: duplicate-name
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
  expect: fine
- case: Two containers with one name
  rule: duplicate-name
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: app, Image: "busybox:1"}
  expect: error
  resource: Definition
  says: Two containers
- case: Two port mappings with one name
  rule: duplicate-name
  base: fargate
  set:
    container.PortMappings: [{ContainerPort: 3000, Name: web}, {ContainerPort: 3001, Name: web}]
  expect: error
  resource: Definition
  says: Two port mappings
- case: Two secrets with one name
  rule: duplicate-name
  base: fargate
  set:
    container.Secrets.1: {Name: PASSWORD, ValueFrom: !Ref Password}
  expect: error
  resource: Definition
  says: two secrets
- case: A secret with the name of a variable
  rule: duplicate-name
  base: fargate
  set:
    container.Environment: [{Name: PASSWORD, Value: x}]
  expect: error
  resource: Definition
  says: both a secret and

- case: Hard limits may add up to more than the task has
  rule: invalid-size
  base: fargate
  set:
    container.Memory: 512
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
  expect: fine
- case: A container without memory in a task without memory
  rule: invalid-size
  base: ec2
  set:
    container.Memory: null
  expect: error
  resource: Definition
  says: has no Memory
- case: A reservation above the limit
  rule: invalid-size
  base: ec2
  set:
    container.MemoryReservation: 2048
  expect: error
  resource: Definition
  says: MemoryReservation of 2048
- case: A limit above the task's memory in GB
  rule: invalid-size
  base: fargate
  set:
    Definition.Memory: 1 GB
    container.Memory: 1025
  expect: error
  resource: Definition
  says: above the task
- case: A limit in a task whose memory is not known
  rule: invalid-size
  base: fargate
  set:
    Definition.Memory: !Ref Outside
    container.Memory: 4096
  expect: unknown
- case: A container with the same unknown memory as its task
  rule: invalid-size
  base: fargate
  set:
    Definition.Memory: !Ref Outside
    container.Memory: !Ref Outside
  expect: fine
- case: CPU units that add up to more than the task has
  rule: invalid-size
  base: fargate
  set:
    container.Cpu: 200
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, Cpu: 100}
  expect: error
  resource: Definition
  says: adds up to 300
- case: Reservations that add up to more than the task has
  rule: invalid-size
  base: fargate
  set:
    container.MemoryReservation: 500
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, MemoryReservation: 32}
  expect: error
  resource: Definition
  says: adds up to 532
- case: A soft limit above the hard one
  rule: invalid-size
  base: fargate
  set:
    container.Ulimits: [{Name: nofile, SoftLimit: 9000, HardLimit: 4096}]
  expect: error
  resource: Definition
  says: SoftLimit of 9000
- case: A hard limit of none
  rule: invalid-size
  base: ec2
  set:
    container.Ulimits: [{Name: memlock, SoftLimit: 64, HardLimit: -1}]
  expect: fine
- case: A fraction of a vCPU without its unit
  rule: invalid-size
  base: fargate
  set:
    Definition.Cpu: "0.25"
  expect: error
  resource: Definition
  says: is not a size
- case: A unit that the manual does not give
  rule: invalid-size
  base: fargate
  set:
    Definition.Memory: 512 MB
  expect: warning
  resource: Definition
  says: is not a size

- case: Another host port in bridge mode
  rule: invalid-port-mapping
  base: ec2
  set:
    container.PortMappings.0.HostPort: 40000
  expect: fine
- case: The same host port in awsvpc mode
  rule: invalid-port-mapping
  base: fargate
  set:
    container.PortMappings.0.HostPort: 3000
  expect: fine
- case: Another host port in awsvpc mode
  rule: invalid-port-mapping
  base: fargate
  set:
    container.PortMappings.0.HostPort: 80
  expect: error
  resource: Definition
  says: HostPort 80
- case: A host port that is not known
  rule: invalid-port-mapping
  base: fargate
  set:
    container.PortMappings.0.HostPort: !Ref Outside
  expect: unknown
- case: Two containers on one port in awsvpc mode
  rule: invalid-port-mapping
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, PortMappings: [{ContainerPort: 3000}]}
  expect: error
  resource: Definition
  says: takes host port 3000/tcp
- case: One port for TCP and for UDP
  rule: invalid-port-mapping
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, PortMappings: [{ContainerPort: 3000, Protocol: udp}]}
  expect: fine
- case: Two containers on one port behind dynamic host ports
  rule: invalid-port-mapping
  base: ec2
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, PortMappings: [{ContainerPort: 3000}]}
  expect: fine

- case: A link in bridge mode
  rule: not-in-awsvpc-mode
  base: ec2
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
    container.Links: ["side:cache"]
  expect: fine
- case: A link in awsvpc mode
  rule: not-in-awsvpc-mode
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
    container.Links: [side]
  expect: error
  resource: Definition
  says: sets Links
- case: A host name in awsvpc mode
  rule: not-in-awsvpc-mode
  base: fargate
  set:
    container.Hostname: shop
  expect: error
  resource: Definition
  says: sets Hostname
- case: Networking that is not disabled
  rule: not-in-awsvpc-mode
  base: fargate
  set:
    container.DisableNetworking: false
  expect: fine

- case: An instance pulls and logs with its own role
  rule: no-execution-role
  base: ec2
  expect: fine
- case: A public image without logs on Fargate
  rule: no-execution-role
  base: fargate
  set:
    Definition.ExecutionRoleArn: null
    container.Secrets: null
    container.LogConfiguration: null
    container.Image: "nginx:1"
  expect: fine
- case: A secret on an instance
  rule: no-execution-role
  base: ec2
  set:
    container.Secrets: [{Name: KEY, ValueFrom: /shop/key}]
  expect: error
  resource: Definition
  says: has Secrets
- case: An image in ECR on Fargate
  rule: no-execution-role
  base: fargate
  set:
    Definition.ExecutionRoleArn: null
    container.Secrets: null
    container.LogConfiguration: null
  expect: error
  resource: Definition
  says: image in ECR
- case: Logs on Fargate, which only the service asks for
  rule: no-execution-role
  base: fargate
  set:
    Definition.ExecutionRoleArn: null
    container.Secrets: null
    Definition.RequiresCompatibilities: null
    container.Image: "nginx:1"
  expect: error
  resource: Definition
  says: awslogs
- case: A role under an undecided condition
  rule: no-execution-role
  base: fargate
  set:
    Definition.ExecutionRoleArn: !If [Undecided, !GetAtt ExecutionRole.Arn, !Ref "AWS::NoValue"]
  expect: unknown

- case: An instance needs no stream prefix
  rule: invalid-log-configuration
  base: ec2
  expect: fine
- case: Fargate needs a stream prefix
  rule: invalid-log-configuration
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-stream-prefix: null
  expect: error
  resource: Definition
  says: awslogs-stream-prefix
- case: The awslogs driver without a Region
  rule: invalid-log-configuration
  base: ec2
  set:
    container.LogConfiguration.Options.awslogs-region: null
  expect: error
  resource: Definition
  says: awslogs-region
- case: A misspelt option
  rule: invalid-log-configuration
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-create-grop: "true"
  expect: warning
  resource: Definition
  says: unknown option
- case: A log group's ARN in place of its name
  rule: invalid-log-configuration
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: !GetAtt Logs.Arn
  expect: warning
  resource: Definition
  says: gives an ARN
- case: FireLens without a router
  rule: invalid-log-configuration
  base: fargate
  set:
    container.LogConfiguration: {LogDriver: awsfirelens}
  expect: error
  resource: Definition
  says: FirelensConfiguration
- case: FireLens with a router
  rule: invalid-log-configuration
  base: fargate
  set:
    container.LogConfiguration: {LogDriver: awsfirelens}
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, FirelensConfiguration: {Type: fluentbit}}
  expect: fine

- case: Waiting for a container that is not essential to finish
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, Essential: false}
    container.DependsOn: [{ContainerName: side, Condition: SUCCESS}]
  expect: fine
- case: Waiting for an essential container to finish
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
    container.DependsOn: [{ContainerName: side, Condition: COMPLETE}]
  expect: error
  resource: Definition
  says: is essential
- case: Waiting for a health check
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, HealthCheck: {Command: [CMD, "true"]}}
    container.DependsOn: [{ContainerName: side, Condition: HEALTHY}]
  expect: fine
- case: Waiting for a health check that is not there
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64}
    container.DependsOn: [{ContainerName: side, Condition: HEALTHY}]
  expect: error
  resource: Definition
  says: no HealthCheck
- case: Waiting for a container that is not there
  rule: invalid-dependency
  base: fargate
  set:
    container.DependsOn: [{ContainerName: side, Condition: START}]
  expect: error
  resource: Definition
  says: depends on container "side"
- case: Waiting for a container that may be there
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: !If [Undecided, {Name: side, Image: "busybox:1"}, !Ref "AWS::NoValue"]
    container.DependsOn: [{ContainerName: side, Condition: START}]
  expect: unknown
- case: Containers that wait for each other
  rule: invalid-dependency
  base: fargate
  set:
    Definition.ContainerDefinitions.1: {Name: side, Image: "busybox:1", Memory: 64, DependsOn: [{ContainerName: app, Condition: START}]}
    container.DependsOn: [{ContainerName: side, Condition: START}]
  expect: error
  resource: Definition
  says: cycle
- case: Volumes from a container that is not there
  rule: invalid-dependency
  base: fargate
  set:
    container.VolumesFrom: [{SourceContainer: side}]
  expect: error
  resource: Definition
  says: takes volumes from
- case: A link to a container that is not there
  rule: invalid-dependency
  base: ec2
  set:
    container.Links: ["side:cache"]
  expect: error
  resource: Definition
  says: links to container "side"

- case: A mount of a defined volume
  rule: undefined-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data}]
    container.MountPoints: [{SourceVolume: data, ContainerPath: /data}]
  expect: fine
- case: A mount of an undefined volume
  rule: undefined-volume
  base: fargate
  set:
    container.MountPoints: [{SourceVolume: data, ContainerPath: /data}]
  expect: error
  resource: Definition
  says: mounts volume "data"
- case: A volume that the service does not configure
  rule: undefined-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, ConfiguredAtLaunch: true}]
  expect: error
  resource: Service
  says: does not configure it
- case: A configuration without its volume
  rule: undefined-volume
  base: fargate
  set:
    Service.VolumeConfigurations: [{Name: data, ManagedEBSVolume: {RoleArn: !Ref Outside, SizeInGiB: 10}}]
  expect: error
  resource: Service
  says: no such volume
- case: A volume that the service configures
  rule: undefined-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, ConfiguredAtLaunch: true}]
    Service.VolumeConfigurations: [{Name: data, ManagedEBSVolume: {RoleArn: !Ref Outside, SizeInGiB: 10}}]
  expect: fine

- case: An access point with encryption
  rule: invalid-efs-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, EFSVolumeConfiguration: {FilesystemId: fs-0123456789abcdef0, TransitEncryption: ENABLED, RootDirectory: /, AuthorizationConfig: {AccessPointId: fsap-01}}}]
  expect: fine
- case: An access point without encryption
  rule: invalid-efs-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, EFSVolumeConfiguration: {FilesystemId: fs-0123456789abcdef0, AuthorizationConfig: {AccessPointId: fsap-01}}}]
  expect: error
  resource: Definition
  says: access point without
- case: IAM authorization without encryption
  rule: invalid-efs-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, EFSVolumeConfiguration: {FilesystemId: fs-0123456789abcdef0, TransitEncryption: DISABLED, AuthorizationConfig: {IAM: ENABLED}}}]
  expect: error
  resource: Definition
  says: IAM authorization without
- case: An access point with a root directory
  rule: invalid-efs-volume
  base: fargate
  set:
    Definition.Volumes: [{Name: data, EFSVolumeConfiguration: {FilesystemId: fs-0123456789abcdef0, TransitEncryption: ENABLED, RootDirectory: /shop, AuthorizationConfig: {AccessPointId: fsap-01}}}]
  expect: error
  resource: Definition
  says: RootDirectory /shop

- case: A size with units
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: .5 vCPU
    Definition.Memory: 2GB
  expect: fine
- case: Too little memory for the vCPUs
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: 1 vcpu
    Definition.Memory: 1 GB
  expect: error
  resource: Definition
  says: Memory of 1 GB
- case: Memory between two steps
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: 8192
    Definition.Memory: 17408
  expect: error
  resource: Definition
  says: Memory of 17408
- case: A number of CPU units that Fargate lacks
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: 300
    Definition.Memory: !Ref Outside
  expect: error
  resource: Definition
  says: Cpu of 300
- case: No CPU units
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: null
  expect: error
  resource: Definition
  says: has no Cpu
- case: A size too small for Windows
  rule: fargate-size
  base: fargate
  set:
    Definition.RuntimePlatform: {OperatingSystemFamily: WINDOWS_SERVER_2022_CORE}
  expect: error
  resource: Definition
  says: for Windows
- case: A size above those that are known
  rule: fargate-size
  base: fargate
  set:
    Definition.Cpu: 32768
    Definition.Memory: 60 GB
  expect: unknown
- case: Memory that is not known
  rule: fargate-size
  base: fargate
  set:
    Definition.Memory: !Ref Outside
  expect: unknown
- case: Any size on an instance
  rule: fargate-size
  base: ec2
  set:
    Definition.Cpu: 300
    Definition.Memory: 1100
  expect: fine

- case: A task definition need not say that it suits Fargate
  rule: not-on-fargate
  base: fargate
  set:
    Definition.RequiresCompatibilities: null
  expect: fine
- case: Bridge mode
  rule: not-on-fargate
  base: fargate
  set:
    Definition.NetworkMode: bridge
  expect: error
  resource: Definition
  says: bridge network mode
- case: Another log driver on Fargate Spot, which only the service asks for
  rule: not-on-fargate
  base: fargate
  set:
    Definition.RequiresCompatibilities: null
    Cluster.CapacityProviders: [FARGATE_SPOT]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE_SPOT, Weight: 1}]
    container.LogConfiguration: {LogDriver: syslog}
  expect: error
  resource: Definition
  says: log driver syslog
- case: A privileged container
  rule: not-on-fargate
  base: fargate
  set:
    container.Privileged: true
  expect: error
  resource: Definition
  says: Privileged
- case: A privileged container on an instance
  rule: not-on-fargate
  base: ec2
  set:
    container.Privileged: true
  expect: fine
- case: A privileged container with a launch type that is not known
  rule: not-on-fargate
  base: fargate
  set:
    Definition.RequiresCompatibilities: null
    Service.LaunchType: !Ref Outside
    container.Privileged: true
  expect: unknown
- case: A path on the host
  rule: not-on-fargate
  base: fargate
  set:
    Definition.Volumes: [{Name: data, Host: {SourcePath: /var/data}}]
  expect: error
  resource: Definition
  says: SourcePath
- case: An added capability
  rule: not-on-fargate
  base: fargate
  set:
    container.LinuxParameters: {Capabilities: {Add: [SYS_PTRACE, NET_ADMIN]}}
  expect: error
  resource: Definition
  says: NET_ADMIN
- case: What Fargate does support
  rule: not-on-fargate
  base: fargate
  set:
    Definition.PidMode: task
    Definition.Volumes: [{Name: data, Host: {}}]
    container.StopTimeout: 120
    container.LinuxParameters: {Capabilities: {Add: [SYS_PTRACE]}, Tmpfs: [{ContainerPath: /tmp, Size: 64}]}
  expect: fine
- case: A long stop timeout
  rule: not-on-fargate
  base: fargate
  set:
    container.StopTimeout: 121
  expect: error
  resource: Definition
  says: StopTimeout of 121
- case: A service with a placement strategy
  rule: not-on-fargate
  base: fargate
  set:
    Service.PlacementStrategies: [{Type: spread, Field: "attribute:ecs.availability-zone"}]
  expect: error
  resource: Service
  says: PlacementStrategies
- case: A service with a Classic Load Balancer
  rule: not-on-fargate
  base: fargate
  set:
    Service.LoadBalancers: [{LoadBalancerName: shop, ContainerName: app, ContainerPort: 3000}]
  expect: error
  resource: Service
  says: Classic
