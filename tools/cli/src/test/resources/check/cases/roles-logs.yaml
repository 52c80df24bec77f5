- case: The instance role logs
  rule: logs-denied
  base: ec2
  expect: fine
- case: The instance role may not log
  rule: logs-denied
  base: ec2
  set:
    InstanceRole.ManagedPolicyArns: null
    InstanceRole.Policies:
      - PolicyName: agent
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "ecs:*", Resource: "*"}
  expect: error
  resource: InstanceRole
  says: "logs:CreateLogStream"
- case: Nothing allows logging
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
  expect: error
  resource: ExecutionRole
  says: "logs:CreateLogStream and logs:PutLogEvents on the streams of Logs"
- case: The group's Arn covers its streams
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !GetAtt Logs.Arn}
  expect: fine
- case: The streams are allowed by their prefix
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !Sub "arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${Logs}:log-stream:app/*"}
  expect: fine
- case: The group's ARN lacks its wildcard
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !Sub "arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${Logs}"}
  expect: error
  resource: ExecutionRole
  says: "logs:CreateLogStream"
- case: A task starts without PutLogEvents
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "logs:CreateLogStream", Resource: "*"}
  expect: warning
  resource: ExecutionRole
  says: "logs:PutLogEvents"
- case: A task that does not block may start without logs
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    container.LogConfiguration.Options.mode: non-blocking
  expect: warning
  resource: ExecutionRole
  says: "logs:CreateLogStream"
- case: The managed execution policy creates no group
  rule: logs-denied
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: shop
    container.LogConfiguration.Options.awslogs-create-group: "true"
  expect: warning
  resource: ExecutionRole
  says: "logs:CreateLogGroup"
- case: The role may create the group
  rule: logs-denied
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: shop
    container.LogConfiguration.Options.awslogs-create-group: "true"
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "logs:CreateLogGroup", Resource: !Sub "arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:shop:*"}
  expect: fine
- case: A group that the template makes is not created again
  rule: logs-denied
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-create-group: "true"
  expect: fine
- case: A resource policy of Logs may allow it
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    LogsPolicy:
      Type: AWS::Logs::ResourcePolicy
      Properties:
        PolicyName: writers
        PolicyDocument: "{}"
  expect: unknown
- case: The log driver is a parameter
  rule: logs-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
    Parameters.Given: {Type: String}
    container.LogConfiguration.LogDriver: !Ref Given
  expect: unknown
- case: The template makes the log group
  rule: log-group-not-found
  base: fargate
  expect: fine
- case: The driver makes the log group
  rule: log-group-not-found
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: shop
    container.LogConfiguration.Options.awslogs-create-group: "true"
  expect: fine
- case: The log group may exist
  rule: log-group-not-found
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: shop
  expect: unknown
- case: The log group is given by its ARN
  rule: log-group-not-found
  base: fargate
  set:
    container.LogConfiguration.Options.awslogs-group: !GetAtt Logs.Arn
  expect: warning
  resource: Definition
  says: "is an ARN"
- case: On EC2 a container with no logging mode may start although its logs are denied
  rule: logs-denied
  base: ec2
  set:
    container.LogConfiguration.Options.mode: null
    InstanceRole.ManagedPolicyArns: null
    InstanceRole.Policies:
      - PolicyName: agent
        PolicyDocument: {Statement: [{Effect: Allow, Action: ["ecs:*", "ecr:*"], Resource: "*"}]}
  expect: warning
  resource: InstanceRole
  says: "logs:CreateLogStream"
