- case: Tasks with their own interface are registered by address
  rule: wrong-target-type
  base: fargate
  expect: fine

- case: The default target type does not suit awsvpc
  rule: wrong-target-type
  base: fargate
  set:
    Targets.TargetType: ~
  expect: error
  resource: Targets
  says: target type instance

- case: Bridge mode needs instance targets
  rule: wrong-target-type
  base: ec2
  set:
    Targets.TargetType: ip
  expect: error
  resource: Targets
  says: target type ip

- case: The target type is a parameter
  rule: wrong-target-type
  base: fargate
  set:
    Targets.TargetType: !Ref Outside
  expect: unknown

- case: The service waits for its listener
  rule: target-group-not-associated
  base: fargate
  expect: fine

- case: Nothing forwards to the target group
  rule: target-group-not-associated
  base: fargate
  set:
    Listener.DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
  expect: error
  resource: Targets
  says: No listener or rule

- case: Waiting for the load balancer is not enough
  rule: target-group-not-associated
  base: fargate
  set:
    Service.DependsOn: Balancer
  expect: error
  resource: Listener
  says: does not wait for Listener

- case: A chain of references counts as waiting
  rule: target-group-not-associated
  base: fargate
  set:
    Service.DependsOn: ~
    container.Environment: [{Name: LISTENER, Value: !Sub "${Listener}"}]
  expect: fine

- case: Waiting for the listener is not waiting for its rule
  rule: target-group-not-associated
  base: fargate
  set:
    Listener.DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
    Rule: {Type: "AWS::ElasticLoadBalancingV2::ListenerRule", Properties: {ListenerArn: !Ref Listener, Priority: 1, Actions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: !Ref Targets}]}}]}}
  expect: error
  resource: Rule
  says: does not wait for Rule

- case: A rule on an existing load balancer may win the race
  rule: target-group-not-associated
  base: fargate
  set:
    Listener.DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
    Rule: {Type: "AWS::ElasticLoadBalancingV2::ListenerRule", Properties: {ListenerArn: !Ref Outside, Priority: 1, Actions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: !Ref Targets}]}}]}}
  expect: warning
  resource: Rule
  says: does not wait for Rule

- case: A service that waits for a database comes after the listener anyway
  rule: target-group-not-associated
  base: fargate
  set:
    Service.DependsOn: ~
    Database: {Type: "AWS::RDS::DBInstance"}
    container.Environment: [{Name: DATABASE, Value: !GetAtt Database.Endpoint.Address}]
  expect: warning
  resource: Listener
  says: does not wait for Listener

- case: The listener may exist
  rule: target-group-not-associated
  base: fargate
  set:
    Listener.Condition: Undecided
  expect: unknown

- case: The tasks admit the load balancer
  rule: target-unhealthy
  base: fargate
  expect: fine

- case: The tasks admit another port
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0.FromPort: 80
    TaskGroup.SecurityGroupIngress.0.ToPort: 80
  expect: error
  resource: TaskGroup
  says: admits TCP port 3000 from Balancer

- case: The tasks admit another group
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0.SourceSecurityGroupId: !GetAtt Vpc.DefaultSecurityGroup
  expect: error
  resource: TaskGroup
  says: admits TCP port 3000

- case: A block that covers the load balancer's subnets will do
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 10.8.0.0/23}
  expect: fine

- case: A block of other subnets will not
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 10.8.2.0/23}
  expect: error
  resource: TaskGroup
  says: admits TCP port 3000

- case: A block that covers part of a subnet may
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 10.8.0.0/26}
  expect: unknown

- case: The VPC's block covers a subnet whose own is unknown
  rule: target-unhealthy
  base: fargate
  set:
    PublicA.CidrBlock: !Ref Outside
    PublicB.CidrBlock: !Select [1, !Cidr [!Ref Outside, 2, 8]]
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 10.8.0.0/16}
  expect: fine

- case: A shared group that admits itself will do
  rule: target-unhealthy
  base: fargate
  set:
    awsvpc.SecurityGroups: [!Ref BalancerGroup]
    Self: {Type: "AWS::EC2::SecurityGroupIngress", Properties: {GroupId: !Ref BalancerGroup, IpProtocol: "-1", SourceSecurityGroupId: !Ref BalancerGroup}}
  expect: fine

- case: A shared group does not admit itself unasked
  rule: target-unhealthy
  base: fargate
  set:
    awsvpc.SecurityGroups: [!Ref BalancerGroup]
  expect: error
  resource: BalancerGroup
  says: admits TCP port 3000

- case: The same unknown port is the same port
  rule: target-unhealthy
  base: fargate
  set:
    container.PortMappings.0.ContainerPort: !Ref Outside
    Service.LoadBalancers.0.ContainerPort: !Ref Outside
    TaskGroup.SecurityGroupIngress.0.FromPort: !Ref Outside
    TaskGroup.SecurityGroupIngress.0.ToPort: !Ref Outside
  expect: fine

- case: A rule may be left out by an undecided condition
  rule: target-unhealthy
  base: fargate
  set:
    TaskGroup.SecurityGroupIngress.0: !If [Undecided, {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 0.0.0.0/0}, !Ref "AWS::NoValue"]
  expect: unknown

- case: The load balancer's group must let the check out
  rule: target-unhealthy
  base: fargate
  set:
    BalancerGroup.SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}]
  expect: error
  resource: BalancerGroup
  says: lets TCP port 3000 out

- case: An ACL lets the check through
  rule: target-unhealthy
  base: filtered
  expect: fine

- case: An ACL must let its replies out
  rule: target-unhealthy
  base: filtered
  set:
    RepliesOut: ~
  expect: error
  resource: Acl
  says: ports 1024-65535 out to Balancer

- case: A group with no rule admits no load balancer, wherever it is
  rule: target-unhealthy
  base: fargate
  set:
    Service.LoadBalancers.0.TargetGroupArn: !Ref Outside
    TaskGroup.SecurityGroupIngress: ~
  expect: error
  resource: TaskGroup
  says: from the load balancer

- case: A target group that is not here is unknown
  rule: target-unhealthy
  base: fargate
  set:
    Service.LoadBalancers.0.TargetGroupArn: !Ref Outside
  expect: unknown

- case: IPv6 targets are not modelled
  rule: target-unhealthy
  base: fargate
  set:
    Targets.IpAddressType: ipv6
    TaskGroup.SecurityGroupIngress: ~
  expect: unknown

- case: A Network Load Balancer without groups is admitted by its subnets
  rule: target-unhealthy
  base: fargate
  set:
    Balancer.Type: network
    Balancer.SecurityGroups: ~
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3000, ToPort: 3000, CidrIp: 10.8.0.0/16}
  expect: fine

- case: It is in no group that a rule could name
  rule: target-unhealthy
  base: fargate
  set:
    Balancer.Type: network
    Balancer.SecurityGroups: ~
  expect: error
  resource: TaskGroup
  says: admits TCP port 3000

- case: Instances admit the dynamic ports
  rule: target-unhealthy
  base: ec2
  expect: fine

- case: The container's port is not the dynamic one
  rule: target-unhealthy
  base: ec2
  set:
    InstanceGroup.SecurityGroupIngress.0.FromPort: 3000
    InstanceGroup.SecurityGroupIngress.0.ToPort: 3000
  expect: error
  resource: InstanceGroup
  says: ports 32768-60999

- case: A Classic Load Balancer checks its first listener
  rule: target-unhealthy
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Classic: {Type: "AWS::ElasticLoadBalancing::LoadBalancer", Properties: {Subnets: [!Ref PublicA, !Ref PublicB], SecurityGroups: [!Ref BalancerGroup], Listeners: [{InstancePort: 8080, LoadBalancerPort: 80, Protocol: HTTP}]}}
    Service.LoadBalancers.0: {LoadBalancerName: !Ref Classic, ContainerName: app, ContainerPort: 3000}
  expect: fine

- case: A Classic Load Balancer checks a closed port
  rule: target-unhealthy
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Classic: {Type: "AWS::ElasticLoadBalancing::LoadBalancer", Properties: {Subnets: [!Ref PublicA, !Ref PublicB], SecurityGroups: [!Ref BalancerGroup], Listeners: [{InstancePort: 8080, LoadBalancerPort: 80, Protocol: HTTP}]}}
    Service.LoadBalancers.0: {LoadBalancerName: !Ref Classic, ContainerName: app, ContainerPort: 3000}
    Classic.HealthCheck: {Target: "HTTP:81/health"}
  expect: error
  resource: InstanceGroup
  says: admits TCP port 81

- case: The health check goes to the host port
  rule: health-port-unmapped
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Targets.HealthCheckPort: 8080
  expect: fine

- case: The health check goes to a port that nothing maps
  rule: health-port-unmapped
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Targets.HealthCheckPort: 8081
  expect: error
  resource: Targets
  says: port 8081, which the tasks

- case: A dynamic host port is never a fixed one
  rule: health-port-unmapped
  base: ec2
  set:
    Targets.HealthCheckPort: 40000
  expect: error
  resource: Targets
  says: dynamic host port

- case: A sidecar's mapping answers
  rule: health-port-unmapped
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Targets.HealthCheckPort: 8081
    Definition.ContainerDefinitions.1: {Name: status, Image: busybox, Memory: 64, PortMappings: [{ContainerPort: 80, HostPort: 8081}]}
  expect: fine

- case: Another task's mapping may answer
  rule: health-port-unmapped
  base: ec2
  set:
    container.PortMappings.0.HostPort: 8080
    InstanceGroup.SecurityGroupIngress.0.FromPort: 8000
    Service.DesiredCount: 1
    Targets.HealthCheckPort: 8081
    Other: {Type: "AWS::ECS::TaskDefinition", Properties: {ContainerDefinitions: [{Name: status, Image: busybox, Memory: 64, PortMappings: [{ContainerPort: 80, HostPort: 8081}]}]}}
  expect: warning
  resource: Targets
  says: port 8081

- case: In awsvpc a process may listen without a mapping
  rule: health-port-unmapped
  base: fargate
  set:
    Targets.HealthCheckPort: 3001
    TaskGroup.SecurityGroupIngress.0.ToPort: 3001
  expect: warning
  resource: Targets
  says: port 3001

- case: A UDP target is checked on a port of its own
  rule: health-port-unmapped
  base: fargate
  set:
    Balancer.Type: network
    Balancer.SecurityGroups: ~
    Targets.Protocol: UDP
    container.PortMappings.0.Protocol: udp
    Targets.HealthCheckPort: 3001
    TaskGroup.SecurityGroupIngress.0: {IpProtocol: tcp, FromPort: 3001, ToPort: 3001, CidrIp: 0.0.0.0/0}
  expect: fine

- case: Both ports are open
  rule: traffic-port-closed
  base: fargate
  set:
    Targets.HealthCheckPort: 3001
    TaskGroup.SecurityGroupIngress.0.ToPort: 3001
  expect: fine

- case: Only the health check gets through
  rule: traffic-port-closed
  base: fargate
  set:
    Targets.HealthCheckPort: 3001
    TaskGroup.SecurityGroupIngress.0.FromPort: 3001
    TaskGroup.SecurityGroupIngress.0.ToPort: 3001
  expect: warning
  resource: TaskGroup
  says: get no requests

- case: Other subnets of the same zones will do
  rule: zone-not-enabled
  base: fargate
  expect: fine

- case: No task is in a zone of the load balancer
  rule: zone-not-enabled
  base: fargate
  set:
    PrivateA.AvailabilityZone: !Select [2, !GetAZs ""]
    PrivateB.AvailabilityZone: !Select [3, !GetAZs ""]
  expect: error
  resource: Balancer
  says: no subnet in

- case: One of the zones is not enabled
  rule: zone-not-enabled
  base: fargate
  set:
    PrivateB.AvailabilityZone: !Select [2, !GetAZs ""]
  expect: warning
  resource: Balancer
  says: in subnet PrivateB.

- case: Names that end differently are different zones
  rule: zone-not-enabled
  base: fargate
  set:
    PublicA.AvailabilityZone: !Sub "${AWS::Region}a"
    PublicB.AvailabilityZone: !Sub "${AWS::Region}b"
    PrivateA.AvailabilityZone: !Sub "${AWS::Region}c"
    PrivateB.AvailabilityZone: eu-west-1d
  expect: error
  resource: Balancer
  says: no subnet in

- case: Zones in different forms cannot be compared
  rule: zone-not-enabled
  base: fargate
  set:
    PrivateA.AvailabilityZone: eu-west-1c
    PrivateB.AvailabilityZone: ~
    PrivateB.AvailabilityZoneId: euw1-az3
  expect: unknown

- case: The target group is in the same VPC
  rule: target-group-in-other-vpc
  base: fargate
  expect: fine

- case: The target group is in another VPC
  rule: target-group-in-other-vpc
  base: fargate
  set:
    OtherVpc: {Type: "AWS::EC2::VPC", Properties: {CidrBlock: 10.9.0.0/16}}
    Targets.VpcId: !Ref OtherVpc
  expect: error
  resource: Targets
  says: another VPC

- case: The target group's VPC is a parameter
  rule: target-group-in-other-vpc
  base: fargate
  set:
    Targets.VpcId: !Ref Outside
  expect: unknown

- case: The service waits for the listener through a reference in a handle's metadata
  rule: target-group-not-associated
  base: fargate
  set:
    Ready:
      Type: AWS::CloudFormation::WaitConditionHandle
      Metadata: {After: !Ref Listener}
    Service.DependsOn: Ready
  expect: fine

- case: A container port has a host port for each protocol
  rule: target-unhealthy
  base: ec2
  set:
    container.PortMappings: [{ContainerPort: 3000, HostPort: 53, Protocol: udp}, {ContainerPort: 3000, HostPort: 40000}]
  expect: unknown

- case: The user data moves the range of dynamic host ports
  rule: target-unhealthy
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: &movedPorts
      Fn::Base64: !Sub |
        #!/bin/sh
        printf 'ECS_CLUSTER=${Cluster}\nECS_DYNAMIC_HOST_PORT_RANGE=20000-21000\n' >>/etc/ecs/ecs.config
    InstanceGroup.SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 20000, ToPort: 21000, CidrIp: 0.0.0.0/0}]
  expect: unknown

- case: No port that could be in the moved range is open
  rule: target-unhealthy
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: *movedPorts
    InstanceGroup.SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}]
  expect: error
  resource: InstanceGroup
  says: ports 1024-65535
