- case: The instances join the cluster
  rule: no-instances
  base: ec2
  expect: fine
- case: Fargate needs none
  rule: no-instances
  base: fargate
  expect: fine
- case: There are no instances
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
  expect: error
  resource: Service
  says: no instance
- case: A daemon deploys without any
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
    Service.SchedulingStrategy: DAEMON
    Service.DesiredCount: null
  expect: warning
  resource: Service
  says: no instance
- case: Others may join a named cluster
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
    Cluster.ClusterName: shop
  expect: unknown
- case: The cluster is outside
  rule: no-instances
  base: ec2
  set:
    Service.Cluster: !Ref Outside
  expect: unknown
- case: A Spot Fleet may join
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
    Fleet: {Type: AWS::EC2::SpotFleet}
  expect: unknown
- case: Managed Instances cannot be seen
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
    Managed:
      Type: AWS::ECS::CapacityProvider
      Properties: {ClusterName: !Ref Cluster, ManagedInstancesProvider: {InfrastructureRoleArn: !Ref Outside}}
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Managed, Weight: 1}]
  expect: unknown
- case: External instances cannot be seen
  rule: no-instances
  base: ec2
  set:
    Instances: null
    Service.DependsOn: [Listener]
    Service.LaunchType: EXTERNAL
    Service.LoadBalancers: null
  expect: unknown
- case: The user data names another cluster
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: |
        echo ECS_CLUSTER=blue >> /etc/ecs/ecs.config
  expect: error
  resource: Launch
  says: ECS_CLUSTER to blue
- case: The cluster has that name
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: |
        echo ECS_CLUSTER=blue >> /etc/ecs/ecs.config
    Cluster.ClusterName: blue
  expect: fine
- case: The cluster has another name, which others may use
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: |
        echo ECS_CLUSTER=blue >> /etc/ecs/ecs.config
    Cluster.ClusterName: green
  expect: warning
  resource: Launch
  says: ECS_CLUSTER to blue
- case: There is no user data
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: null
  expect: error
  resource: Launch
  says: does not set ECS_CLUSTER
- case: The image is given by a dynamic reference
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: null
    Launch.LaunchTemplateData.ImageId: "{{resolve:ssm:/aws/service/ecs/optimized-ami/amazon-linux-2/recommended/image_id}}"
  expect: error
  resource: Launch
  says: does not set ECS_CLUSTER
- case: A capacity provider does not make instances join
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: null
    Cluster.ClusterName: shop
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
  resource: Launch
  says: does not set ECS_CLUSTER
- case: The line is a comment
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        # echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config
  expect: error
  resource: Launch
  says: does not set ECS_CLUSTER
- case: The cluster is named default
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: null
    Cluster.ClusterName: default
  expect: fine
- case: The user data gives the ARN
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo 'ECS_CLUSTER=${Cluster.Arn}' >> /etc/ecs/ecs.config
  expect: fine
- case: Bottlerocket's settings name the cluster
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        [settings.ecs]
        cluster = "${Cluster}"
  expect: fine
- case: PowerShell names the cluster
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        <powershell>Initialize-ECSAgent -Cluster '${Cluster}' -EnableTaskIAMRole</powershell>
  expect: fine
- case: A file of cfn-init names the cluster
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        /opt/aws/bin/cfn-init --stack ${AWS::StackName} --resource Launch
    Launch.Metadata:
      AWS::CloudFormation::Init:
        config: {files: {/etc/ecs/ecs.config: {content: !Sub "ECS_CLUSTER=${Cluster}"}}}
  expect: fine
- case: The metadata of cfn-init is elsewhere
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        /opt/aws/bin/cfn-init --stack ${AWS::StackName} --resource Launch
  expect: unknown
- case: A shell variable holds the name
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        NAME=${Cluster}
        echo ECS_CLUSTER=$NAME >> /etc/ecs/ecs.config
  expect: unknown
- case: A parameter holds the name
  rule: no-instances
  base: ec2
  set:
    Cluster.ClusterName: shop
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo ECS_CLUSTER=${Outside} >> /etc/ecs/ecs.config
  expect: unknown
- case: A parameter holds commands
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        ${Outside}
  expect: unknown
- case: A parameter holds a line of the settings
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo "${Outside}" >> /etc/ecs/ecs.config
  expect: unknown
- case: The settings are copied from elsewhere
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: |
        cp /mnt/shared/agent /etc/ecs/ecs.config
  expect: unknown
- case: A parameter holds all the user data
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: !Ref Outside
  expect: unknown
- case: A custom image may name it
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData: null
    Launch.LaunchTemplateData.ImageId: ami-0123456789abcdef0
  expect: unknown
- case: A downloaded script may name it
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: |
        aws s3 cp s3://setup/join - | bash
  expect: unknown
- case: The launch template is outside
  rule: no-instances
  base: ec2
  set:
    Instances.LaunchTemplate: {LaunchTemplateId: !Ref Outside, Version: "1"}
  expect: unknown
- case: The group may not be deployed
  rule: no-instances
  base: ec2
  set:
    Instances.Condition: Undecided
    Service.DependsOn: [Listener]
  expect: unknown
- case: A launch configuration names the cluster
  rule: no-instances
  base: ec2
  set:
    Launch:
      Type: AWS::AutoScaling::LaunchConfiguration
      Properties:
        SecurityGroups: [!Ref InstanceGroup]
        ImageId: !Ref Ami
        InstanceType: m5.large
        IamInstanceProfile: !Ref Profile
        UserData: {Fn::Base64: !Sub "echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config"}
    Instances.LaunchTemplate: null
    Instances.LaunchConfigurationName: !Ref Launch
  expect: fine
- case: A single instance joins
  rule: no-instances
  base: ec2
  set:
    Instances:
      Type: AWS::EC2::Instance
      Properties:
        SubnetId: !Ref PrivateA
        LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: "1"}
  expect: fine
- case: There is no instance profile
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.IamInstanceProfile: null
  expect: error
  resource: Launch
  says: no instance profile
- case: The instance profile is outside
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.IamInstanceProfile: {Name: !Ref Outside}
  expect: unknown
- case: The role trusts ECS and not EC2
  rule: no-instances
  base: ec2
  set:
    InstanceRole.AssumeRolePolicyDocument.Statement.0.Principal: {Service: ecs.amazonaws.com}
  expect: error
  resource: InstanceRole
  says: does not trust ec2.amazonaws.com
- case: The role lacks the agent's actions
  rule: no-instances
  base: ec2
  set:
    InstanceRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy"]
  expect: error
  resource: InstanceRole
  says: ecs:RegisterContainerInstance
- case: The role allows them for this cluster alone
  rule: no-instances
  base: ec2
  set:
    InstanceRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy"]
    InstanceRole.Policies:
      - PolicyName: agent
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: ["ecs:RegisterContainerInstance", "ecs:Submit*"], Resource: !GetAtt Cluster.Arn}
            - {Effect: Allow, Action: "ecs:Poll", Resource: "*", Condition: {ArnEquals: {"ecs:cluster": !GetAtt Cluster.Arn}}}
            - {Effect: Allow, Action: "ecs:DiscoverPollEndpoint", Resource: "*"}
  expect: fine
- case: The role has a policy from outside
  rule: no-instances
  base: ec2
  set:
    InstanceRole.ManagedPolicyArns: [!Ref Outside]
  expect: unknown
- case: No route leads to ECS
  rule: no-instances
  base: ec2
  set:
    PrivateRoute: null
  expect: error
  resource: PrivateRoutes
  says: cannot reach ECS
- case: A proxy may lead there
  rule: no-instances
  base: ec2
  set:
    PrivateRoute: null
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config
        echo HTTP_PROXY=10.8.0.9:3128 >> /etc/ecs/ecs.config
  expect: unknown
- case: Instances in a public subnet have no public address
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA]
  expect: error
  resource: Launch
  says: cannot reach ECS
- case: Only some instances lack a path
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA, !Ref PrivateB]
  expect: warning
  resource: Launch
  says: cannot reach ECS
- case: The subnet gives them an address
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA]
    PublicA.MapPublicIpOnLaunch: true
  expect: fine
- case: The launch template gives them an address
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA]
    Launch.LaunchTemplateData.SecurityGroupIds: null
    Launch.LaunchTemplateData.NetworkInterfaces: [{DeviceIndex: 0, AssociatePublicIpAddress: true, Groups: [!Ref InstanceGroup]}]
  expect: fine
- case: The launch template declines the subnet's address
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA]
    PublicA.MapPublicIpOnLaunch: true
    Launch.LaunchTemplateData.SecurityGroupIds: null
    Launch.LaunchTemplateData.NetworkInterfaces: [{DeviceIndex: 0, AssociatePublicIpAddress: false, Groups: [!Ref InstanceGroup]}]
  expect: error
  resource: Launch
  says: cannot reach ECS
- case: An instance has an Elastic IP address
  rule: no-instances
  base: ec2
  set:
    Instances:
      Type: AWS::EC2::Instance
      Properties:
        SubnetId: !Ref PublicA
        LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: "1"}
    Address: {Type: AWS::EC2::EIP, Properties: {InstanceId: !Ref Instances}}
  expect: fine
- case: The user data may attach one
  rule: no-instances
  base: ec2
  set:
    Instances.VPCZoneIdentifier: [!Ref PublicA]
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub |
        echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config
        aws ec2 associate-address --allocation-id eipalloc-1
  expect: unknown
- case: Endpoints lead to ECS, without one for telemetry
  rule: no-instances
  base: ec2
  set:
    PrivateRoute: null
    container.Image: !Ref Outside
    container.LogConfiguration: null
    InstanceGroup.SecurityGroupIngress.1: {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.8.0.0/16}
    Ecs:
      Type: AWS::EC2::VPCEndpoint
      Properties:
        VpcId: !Ref Vpc
        VpcEndpointType: Interface
        ServiceName: !Sub com.amazonaws.${AWS::Region}.ecs
        PrivateDnsEnabled: true
        SubnetIds: [!Ref PrivateA]
        SecurityGroupIds: [!Ref InstanceGroup]
    Agent:
      Type: AWS::EC2::VPCEndpoint
      Properties:
        VpcId: !Ref Vpc
        VpcEndpointType: Interface
        ServiceName: !Sub com.amazonaws.${AWS::Region}.ecs-agent
        PrivateDnsEnabled: true
        SubnetIds: [!Ref PrivateA]
        SecurityGroupIds: [!Ref InstanceGroup]
  expect: fine
- case: The agent's endpoint is missing
  rule: no-instances
  base: ec2
  set:
    PrivateRoute: null
    container.Image: !Ref Outside
    container.LogConfiguration: null
    InstanceGroup.SecurityGroupIngress.1: {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.8.0.0/16}
    Ecs:
      Type: AWS::EC2::VPCEndpoint
      Properties:
        VpcId: !Ref Vpc
        VpcEndpointType: Interface
        ServiceName: !Sub com.amazonaws.${AWS::Region}.ecs
        PrivateDnsEnabled: true
        SubnetIds: [!Ref PrivateA]
        SecurityGroupIds: [!Ref InstanceGroup]
  expect: error
  resource: PrivateRoutes
  says: cannot reach ECS
- case: The group is empty
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
  expect: error
  resource: Instances
  says: has no instances
- case: Managed scaling fills it
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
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
- case: Managed scaling is off
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
    Provider:
      Type: AWS::ECS::CapacityProvider
      Properties:
        AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Instances, ManagedScaling: {Status: DISABLED}}
    Providers:
      Type: AWS::ECS::ClusterCapacityProviderAssociations
      Properties:
        Cluster: !Ref Cluster
        CapacityProviders: [!Ref Provider]
        DefaultCapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
    Service.LaunchType: null
    Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
  expect: error
  resource: Instances
  says: has no instances
- case: Managed scaling ignores a service with a launch type
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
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
  expect: error
  resource: Instances
  says: has no instances
- case: Managed scaling keeps spare instances
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
    Provider:
      Type: AWS::ECS::CapacityProvider
      Properties:
        AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Instances, ManagedScaling: {Status: ENABLED, TargetCapacity: 80}}
    Providers:
      Type: AWS::ECS::ClusterCapacityProviderAssociations
      Properties:
        Cluster: !Ref Cluster
        CapacityProviders: [!Ref Provider]
        DefaultCapacityProviderStrategy: [{CapacityProvider: !Ref Provider, Weight: 1}]
  expect: unknown
- case: A scaling policy may fill it
  rule: no-instances
  base: ec2
  set:
    Instances.MinSize: 0
    Scaling: {Type: AWS::AutoScaling::ScalingPolicy, Properties: {AutoScalingGroupName: !Ref Instances}}
  expect: unknown
- case: The user data lacks Fn::Sub
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: "#!/bin/bash\necho ECS_CLUSTER=${Cluster} >>/etc/ecs/ecs.config"
  expect: error
  resource: Launch
  says: "neither Fn::Sub nor the script fills in"
- case: The script sets the variable that names the cluster
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub "#!/bin/bash\nname=${Cluster}\necho ECS_CLUSTER=${!name} >>/etc/ecs/ecs.config"
  expect: unknown
- case: The variable that names the cluster may come from a file
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: "#!/bin/bash\n. /etc/profile\necho ECS_CLUSTER=${Cluster} >>/etc/ecs/ecs.config"
  expect: unknown
- case: The variable that names the cluster may be inherited
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: "#!/bin/bash\necho ECS_CLUSTER=${CLUSTER} >>/etc/ecs/ecs.config"
  expect: unknown
- case: The cluster is written to the wrong file
  rule: no-instances
  base: ec2
  set:
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub "#!/bin/bash\necho ECS_CLUSTER=${Cluster} >>/etc/ecs/ecs.conf"
  expect: error
  resource: Launch
  says: "but not in /etc/ecs/ecs.config"
- case: A parameter names the file that the cluster is written to
  rule: no-instances
  base: ec2
  set:
    Parameters.File: {Type: String}
    Launch.LaunchTemplateData.UserData:
      Fn::Base64: !Sub "#!/bin/bash\necho ECS_CLUSTER=${Cluster} | tee -a ${File}"
  expect: fine
