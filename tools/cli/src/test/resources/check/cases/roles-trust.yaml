- case: The execution role trusts tasks
  rule: role-not-assumable
  base: fargate
  expect: fine
- case: The execution role trusts the ECS service instead
  rule: role-not-assumable
  base: fargate
  set:
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: ecs.amazonaws.com
  expect: error
  resource: ExecutionRole
  says: "ecs-tasks.amazonaws.com"
- case: The task role trusts EC2
  rule: role-not-assumable
  base: fargate
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
  expect: error
  resource: TaskRole
  says: "task role TaskRole"
- case: A role that is given by its name is judged too
  rule: role-not-assumable
  base: fargate
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}
    Definition.TaskRoleArn: !Ref TaskRole
  expect: error
  resource: TaskRole
  says: "sts:AssumeRole"
- case: A task role needs no permission
  rule: role-not-assumable
  base: fargate
  set:
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
  expect: fine
- case: Other principals beside tasks do no harm
  rule: role-not-assumable
  base: fargate
  set:
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: [ec2.amazonaws.com, !Sub "ecs-tasks.${AWS::URLSuffix}"]
  expect: fine
- case: Conditions on the source account and ARN hold
  rule: role-not-assumable
  base: fargate
  set:
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Condition:
      StringEquals: {"aws:SourceAccount": !Ref "AWS::AccountId"}
      ArnLike: {"aws:SourceArn": !Sub "arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:*"}
  expect: fine
- case: A condition names another source account
  rule: role-not-assumable
  base: fargate
  account: "111122223333"
  region: eu-west-1
  set:
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Condition: {StringEquals: {"aws:SourceAccount": "444455556666"}}
  expect: error
  resource: ExecutionRole
  says: "trust policy"
- case: A condition names an account that may be this one
  rule: role-not-assumable
  base: fargate
  set:
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Condition: {StringEquals: {"aws:SourceAccount": "444455556666"}}
  expect: unknown
- case: The trusted principal is a parameter
  rule: role-not-assumable
  base: fargate
  set:
    Parameters.Given: {Type: String}
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: !Ref Given
  expect: unknown
- case: The role is made elsewhere
  rule: role-not-assumable
  base: fargate
  set:
    Definition.ExecutionRoleArn: !Sub "arn:aws:iam::${AWS::AccountId}:role/shared"
  expect: unknown
- case: A role with a fixed name may not be the one that is made here
  rule: role-not-assumable
  base: fargate
  set:
    Parameters.Given: {Type: String}
    Conditions.Wanted: !Equals [!Ref Given, "yes"]
    Definition.ExecutionRoleArn: !Sub "arn:aws:iam::${AWS::AccountId}:role/shared"
    ExecutionRole.RoleName: shared
    ExecutionRole.Condition: Wanted
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: ecs.amazonaws.com
  expect: unknown
- case: A custom resource may rewrite the trust policy
  rule: role-not-assumable
  base: fargate
  set:
    Grants:
      Type: Custom::Grants
      Properties:
        ServiceToken: "arn:aws:lambda:eu-west-1:111122223333:function:grant"
        Role: !Ref ExecutionRole
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: ecs.amazonaws.com
  expect: unknown
- case: The task definition is made elsewhere
  rule: role-not-assumable
  base: fargate
  set:
    Service.TaskDefinition: shop:4
  expect: unknown
- case: A service without tasks deploys with a role that cannot be assumed
  rule: role-not-assumable
  base: fargate
  set:
    Service.DesiredCount: 0
    ExecutionRole.AssumeRolePolicyDocument.Statement.0.Principal.Service: ecs.amazonaws.com
  expect: warning
  resource: ExecutionRole
  says: "trust policy"
