- case: The managed execution policy pulls
  rule: image-denied
  base: fargate
  expect: fine
- case: Nothing allows the pull
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
  expect: error
  resource: ExecutionRole
  says: "ecr:GetAuthorizationToken on *, and ecr:BatchGetImage and ecr:GetDownloadUrlForLayer on Repository"
- case: The three actions are enough
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    ExecutionRole.Policies.0.PolicyDocument.Statement.2: {Effect: Allow, Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"], Resource: !GetAtt Repository.Arn}
  expect: fine
- case: The token is allowed only on the repository
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:*", Resource: !GetAtt Repository.Arn}
  expect: error
  resource: ExecutionRole
  says: "ecr:GetAuthorizationToken on *"
- case: The pull is allowed on another repository
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    ExecutionRole.Policies.0.PolicyDocument.Statement.2: {Effect: Allow, Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"], Resource: !Sub "arn:${AWS::Partition}:ecr:${AWS::Region}:${AWS::AccountId}:repository/other"}
  expect: error
  resource: ExecutionRole
  says: "ecr:BatchGetImage"
- case: The repository's policy allows the pull
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    Repository.RepositoryPolicyText:
      Statement:
        - {Effect: Allow, Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"], Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: The repository's policy cannot give the token
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    Repository.RepositoryPolicyText:
      Statement:
        - {Effect: Allow, Action: "ecr:*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: error
  resource: ExecutionRole
  says: "ecr:GetAuthorizationToken"
- case: A repository that is made elsewhere may allow the pull
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    container.Image: !Sub "${AWS::AccountId}.dkr.ecr.${AWS::Region}.amazonaws.com/team/shop:7"
  expect: warning
  resource: ExecutionRole
  says: "repository/team/shop"
- case: A repository that is made elsewhere cannot give the token
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    container.Image: !Sub "${AWS::AccountId}.dkr.ecr.${AWS::Region}.amazonaws.com/team/shop:7"
  expect: error
  resource: ExecutionRole
  says: "ecr:GetAuthorizationToken"
- case: A digest is no part of the name
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    ExecutionRole.Policies.0.PolicyDocument.Statement.2: {Effect: Allow, Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"], Resource: !Sub "arn:${AWS::Partition}:ecr:${AWS::Region}:${AWS::AccountId}:repository/team/shop"}
    container.Image: !Sub "${AWS::AccountId}.dkr.ecr.${AWS::Region}.amazonaws.com/team/shop@sha256:abababababababababababababababababababababababababababababababab"
  expect: fine
- case: Another account's repository must agree
  rule: image-denied
  base: fargate
  account: "111122223333"
  region: eu-west-1
  set:
    container.Image: 444455556666.dkr.ecr.eu-west-1.amazonaws.com/shop:7
  expect: unknown
- case: Another account's repository cannot allow the pull alone
  rule: image-denied
  base: fargate
  account: "111122223333"
  region: eu-west-1
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
    container.Image: 444455556666.dkr.ecr.eu-west-1.amazonaws.com/shop:7
  expect: error
  resource: ExecutionRole
  says: "444455556666"
- case: A public image needs nothing
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    container.Image: public.ecr.aws/nginx/nginx:1.27
  expect: fine
- case: An unknown image may be public
  rule: image-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    container.Image: !Ref Given
  expect: unknown
- case: An unknown image can be pulled from any repository
  rule: image-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    container.Image: !Ref Given
  expect: fine
- case: Only a container that is not essential needs the pull
  rule: image-denied
  base: fargate
  set:
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"]
    container.Image: nginx
    Definition.ContainerDefinitions.1: {Name: extra, Essential: false, Image: !Sub "${Repository.RepositoryUri}:7"}
  expect: warning
  resource: ExecutionRole
  says: "ecr:BatchGetImage"
- case: The instance role pulls
  rule: image-denied
  base: ec2
  expect: fine
- case: The instance role may not pull
  rule: image-denied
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
  says: "instance role InstanceRole"
- case: The instance profile is made elsewhere
  rule: image-denied
  base: ec2
  set:
    Launch.LaunchTemplateData.IamInstanceProfile: {Name: shared}
  expect: unknown
