- case: A separate policy names the role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [!Ref ExecutionRole]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: fine
- case: A role policy names the role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::RolePolicy
      Properties:
        PolicyName: extra
        RoleName: !Ref ExecutionRole
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: fine
- case: A managed policy names the role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::ManagedPolicy
      Properties:
        Roles: [!Ref ExecutionRole]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: fine
- case: The role names a managed policy
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::ManagedPolicy
      Properties:
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
    ExecutionRole.ManagedPolicyArns.1: !Ref Extra
  expect: fine
- case: A policy names another role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [other]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: A policy names an unknown role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Parameters.Given: {Type: String}
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [!Ref Given]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: unknown
- case: A policy that allows may not be made
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Parameters.Given: {Type: String}
    Conditions.Wanted: !Equals [!Ref Given, "yes"]
    Extra:
      Type: AWS::IAM::Policy
      Condition: Wanted
      Properties:
        PolicyName: extra
        Roles: [!Ref ExecutionRole]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: unknown
- case: A policy that denies may not be made
  rule: secret-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    Conditions.Wanted: !Equals [!Ref Given, "yes"]
    Extra:
      Type: AWS::IAM::Policy
      Condition: Wanted
      Properties:
        PolicyName: extra
        Roles: [!Ref ExecutionRole]
        PolicyDocument:
          Statement:
            - {Effect: Deny, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: unknown
- case: An inline policy may be left out
  rule: secret-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    Conditions.Wanted: !Equals [!Ref Given, "yes"]
    ExecutionRole.Policies.0: !If
      - Wanted
      - {PolicyName: secrets, PolicyDocument: {Statement: [{Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}]}}
      - !Ref AWS::NoValue
  expect: unknown
- case: A policy is JSON in a string
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument: '{"Statement": []}'
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: A policy in a string names the secret by a reference
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument: !Sub '{"Statement": {"Effect": "Allow", "Action": "secretsmanager:Get*", "Resource": "${Password}"}}'
  expect: fine
- case: A parameter supplies the statements of a policy in a string
  rule: secret-denied
  base: fargate
  set:
    Parameters.Statements: {Type: String}
    ExecutionRole.Policies.0.PolicyDocument: !Sub '{"Statement": [${Statements}]}'
  expect: unknown
- case: A custom resource is given the role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Grants:
      Type: Custom::Grants
      Properties:
        ServiceToken: "arn:aws:lambda:eu-west-1:111122223333:function:grant"
        Role: !Ref ExecutionRole
  expect: unknown
- case: A listed AWS policy allows it
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy", "arn:aws:iam::aws:policy/SecretsManagerReadWrite"]
  expect: fine
- case: A listed AWS policy does not allow it
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy", "arn:aws:iam::aws:policy/AmazonECS_FullAccess"]
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: An AWS policy is not listed
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy", "arn:aws:iam::aws:policy/ReadOnlyAccess"]
  expect: unknown
- case: A separate policy denies it
  rule: secret-denied
  base: fargate
  set:
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [!Ref ExecutionRole]
        PolicyDocument:
          Statement:
            - {Effect: Deny, Action: "secretsmanager:*", Resource: "*"}
  expect: error
  resource: Extra
  says: "denies"
- case: A role that is made elsewhere is unknown
  rule: secret-denied
  base: fargate
  set:
    Definition.ExecutionRoleArn: !Sub "arn:aws:iam::${AWS::AccountId}:role/shared"
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [shared]
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: unknown
- case: A role that is made elsewhere is denied
  rule: secret-denied
  base: fargate
  set:
    Definition.ExecutionRoleArn: !Sub "arn:aws:iam::${AWS::AccountId}:role/shared"
    Extra:
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: extra
        Roles: [shared]
        PolicyDocument:
          Statement:
            - {Effect: Deny, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: error
  resource: Extra
  says: "role/shared"
- case: The boundary leaves it out
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.PermissionsBoundary: arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy
  expect: error
  resource: ExecutionRole
  says: "permissions boundary"
- case: The boundary allows it
  rule: secret-denied
  base: fargate
  set:
    Extra:
      Type: AWS::IAM::ManagedPolicy
      Properties:
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "*", Resource: "*"}
    ExecutionRole.PermissionsBoundary: !Ref Extra
  expect: fine
- case: The boundary grants nothing
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    Extra:
      Type: AWS::IAM::ManagedPolicy
      Properties:
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "*", Resource: "*"}
    ExecutionRole.PermissionsBoundary: !Ref Extra
  expect: error
  resource: ExecutionRole
  says: "No policy"
- case: The boundary is made elsewhere
  rule: secret-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    ExecutionRole.PermissionsBoundary: !Ref Given
  expect: unknown
- case: NotAction allows the rest
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, NotAction: "iam:*", Resource: "*"}
  expect: fine
- case: NotResource leaves out the secret
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "*", NotResource: !Ref Password}
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: A condition is on a tag
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*", Condition: {StringEquals: {"aws:ResourceTag/team": shop}}}
  expect: unknown
- case: A resource holds a policy variable
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "arn:aws:secretsmanager:*:*:secret:${aws:PrincipalTag/team}/*"}
  expect: unknown
- case: The partition is ignored
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "arn:aws-us-gov:secretsmanager:*:*:secret:shop/*"}
  expect: fine
