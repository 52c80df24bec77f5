- case: The role may read the secret
  rule: secret-denied
  base: fargate
  expect: fine
- case: Nothing allows reading the secret
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue on Password"
- case: Only the task role may read the secret
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    TaskRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument:
          Statement:
            - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ecs-tasks.amazonaws.com}}
        Policies:
          - PolicyName: own
            PolicyDocument:
              Statement:
                - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
    Definition.TaskRoleArn: !GetAtt TaskRole.Arn
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: The secret's policy names the role
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !Ref Password
        ResourcePolicy:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: The secret's policy names only the account
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !Ref Password
        ResourcePolicy:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*", Principal: {AWS: !Sub "arn:aws:iam::${AWS::AccountId}:root"}}
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: The secret's policy denies everyone else
  rule: secret-denied
  base: fargate
  set:
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !Ref Password
        ResourcePolicy:
          Statement:
            - {Effect: Deny, Action: "secretsmanager:GetSecretValue", Resource: "*", Principal: "*", Condition: {ArnNotLike: {"aws:PrincipalArn": "arn:aws:iam::*:role/admin"}}}
  expect: error
  resource: SecretPolicy
  says: "on Password to execution role ExecutionRole"
- case: The secret's policy denies only plain HTTP
  rule: secret-denied
  base: fargate
  set:
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !Ref Password
        ResourcePolicy:
          Statement:
            - {Effect: Deny, Action: "secretsmanager:GetSecretValue", Resource: "*", Principal: "*", Condition: {Bool: {"aws:SecureTransport": false}}}
  expect: fine
- case: A JSON key is no part of the ARN
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "${Password}:user::"
  expect: fine
- case: The policy gives the secret's bare name
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:shop/db"}
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue"
- case: Six question marks match the suffix
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:shop/db-??????"}
  expect: fine
- case: ValueFrom may leave out the suffix
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:shop/db"
  expect: fine
- case: A secret that is made elsewhere may have a policy
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db"
  expect: warning
  resource: ExecutionRole
  says: "secret:other/db-??????"
- case: A wildcard covers a secret that is made elsewhere
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db"
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db-*"}
  expect: fine
- case: A written suffix may be the secret's
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db"
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db-a1B2c3"}
  expect: unknown
- case: The template sets the policy of a secret that is made elsewhere
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies: null
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db-a1B2c3"
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db-a1B2c3"
        ResourcePolicy:
          Statement:
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: The secret is a parameter of the template
  rule: secret-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    ExecutionRole.Policies: null
    container.Secrets.0.ValueFrom: !Ref Given
  expect: unknown
- case: Registry credentials are read by the execution role
  rule: secret-denied
  base: fargate
  set:
    Login:
      Type: AWS::SecretsManager::Secret
    container.RepositoryCredentials: {CredentialsParameter: !Ref Login}
  expect: error
  resource: ExecutionRole
  says: "on Login"
- case: Registry credentials may be given by the secret's name
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    container.RepositoryCredentials: {CredentialsParameter: shop/db}
  expect: fine
- case: A log driver's secret is read by the execution role
  rule: secret-denied
  base: fargate
  set:
    container.LogConfiguration.SecretOptions: [{Name: token, ValueFrom: /shop/token}]
  expect: error
  resource: ExecutionRole
  says: "ssm:GetParameters"
- case: A parameter's name gets one slash
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: /shop/colour
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "ssm:GetParameters", Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/shop/colour"}
  expect: fine
- case: A parameter's ARN is taken as it is
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/shop/colour"
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "ssm:GetParameter*", Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/shop/colour"}
  expect: fine
- case: GetParameter is not GetParameters
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: /shop/colour
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "ssm:GetParameter", Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/shop/colour"}
  expect: error
  resource: ExecutionRole
  says: "ssm:GetParameters"
- case: The policy has two slashes
  rule: secret-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: /shop/colour
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "ssm:Get*", Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter//shop/colour"}
  expect: error
  resource: ExecutionRole
  says: "parameter/shop/colour"
- case: A reference to Secrets Manager needs the secret too
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    container.Secrets.0.ValueFrom: /aws/reference/secretsmanager/shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "ssm:GetParameters", Resource: "*"}
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue on Password"
- case: A reference to Secrets Manager has both permissions
  rule: secret-denied
  base: fargate
  set:
    Password.Name: shop/db
    container.Secrets.0.ValueFrom: /aws/reference/secretsmanager/shop/db
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "ssm:GetParameters", Resource: "*"}
  expect: fine
- case: A partial ARN looks complete
  rule: secret-not-found
  base: fargate
  set:
    Password.Name: shop-secret
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:shop-secret"
  expect: error
  resource: Definition
  says: "hyphen and six characters"
- case: The complete ARN of such a secret is found
  rule: secret-not-found
  base: fargate
  set:
    Password.Name: shop-secret
  expect: fine
- case: A partial ARN of another name is found
  rule: secret-not-found
  base: fargate
  set:
    Password.Name: shop-db
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:shop-db"
  expect: fine
- case: A secret that is named by its attachment to a database may be read
  rule: secret-denied
  base: fargate
  set:
    DatabaseSecret: &attachment
      Type: AWS::SecretsManager::SecretTargetAttachment
      Properties: {SecretId: !Ref Password, TargetId: orders, TargetType: "AWS::RDS::DBInstance"}
    Definition.ContainerDefinitions.0.Secrets: &attached [{Name: PASSWORD, ValueFrom: !Sub "${DatabaseSecret}:password::"}]
  expect: fine
- case: Nothing allows reading a secret that is named by its attachment
  rule: secret-denied
  base: fargate
  set:
    DatabaseSecret: *attachment
    Definition.ContainerDefinitions.0.Secrets: *attached
    ExecutionRole.Policies: null
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue on Password"
- case: The task definition's family comes from Parameter Store
  rule: secret-denied
  base: fargate
  set:
    Definition.Family: "{{resolve:ssm:/shop/family}}"
    ExecutionRole.Policies: null
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue on Password"
- case: Only another secret than the one that RDS manages may be read
  rule: secret-denied
  base: fargate
  set:
    Database: &managed {Type: "AWS::RDS::DBInstance", Properties: {ManageMasterUserPassword: true}}
    container.Secrets.0.ValueFrom: !GetAtt Database.MasterUserSecret.SecretArn
  expect: error
  resource: ExecutionRole
  says: "on the master user secret of Database"
- case: A wildcard covers the secrets that RDS manages
  rule: secret-denied
  base: fargate
  set:
    Database: *managed
    container.Secrets.0.ValueFrom: !GetAtt Database.MasterUserSecret.SecretArn
    ExecutionRole.Policies.0.PolicyDocument.Statement.0.Resource: "arn:aws:secretsmanager:*:*:secret:rds!db-*"
  expect: fine
- case: The policy of a secret that RDS manages names the role
  rule: secret-denied
  base: fargate
  set:
    Database: *managed
    container.Secrets.0.ValueFrom: !GetAtt Database.MasterUserSecret.SecretArn
    SecretPolicy:
      Type: AWS::SecretsManager::ResourcePolicy
      Properties:
        SecretId: !GetAtt Database.MasterUserSecret.SecretArn
        ResourcePolicy:
          Statement: {Effect: Allow, Action: "secretsmanager:*", Resource: "*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: The policy allows every secret but this one
  rule: secret-denied
  base: fargate
  set:
    ExecutionRole.Policies.0.PolicyDocument.Statement: [{Effect: Allow, Action: "secretsmanager:*", NotResource: !Ref Password}]
  expect: error
  resource: ExecutionRole
  says: "secretsmanager:GetSecretValue on Password"
  fix: "Allow secretsmanager:GetSecretValue on the ARN of Password in a policy of the role."
