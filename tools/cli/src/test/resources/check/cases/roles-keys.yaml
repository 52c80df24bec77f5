- case: The secret has no key of its own
  rule: kms-denied
  base: fargate
  expect: fine
- case: The secret has AWS's key
  rule: kms-denied
  base: fargate
  set:
    Password.KmsKeyId: alias/aws/secretsmanager
  expect: fine
- case: The role may not decrypt
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
      Properties:
        KeyPolicy:
          Statement:
            - {Effect: Allow, Action: "kms:*", Resource: "*", Principal: {AWS: !Sub "arn:aws:iam::${AWS::AccountId}:root"}}
    Password.KmsKeyId: !Ref Key
  expect: error
  resource: ExecutionRole
  says: "kms:Decrypt on Key"
- case: The key names the account, and the role may decrypt
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
      Properties:
        KeyPolicy:
          Statement:
            - {Effect: Allow, Action: "kms:*", Resource: "*", Principal: {AWS: !Sub "arn:aws:iam::${AWS::AccountId}:root"}}
    Password.KmsKeyId: !GetAtt Key.Arn
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "kms:Decrypt", Resource: !GetAtt Key.Arn}
  expect: fine
- case: A key without a policy names the account
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
    Password.KmsKeyId: !Ref Key
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "kms:Decrypt", Resource: !GetAtt Key.Arn}
  expect: fine
- case: The key's policy alone allows it
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
      Properties:
        KeyPolicy:
          Statement:
            - {Effect: Allow, Action: "kms:Decrypt", Resource: "*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
    Password.KmsKeyId: !Ref Key
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: fine
- case: The key's policy names neither the role nor the account
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
      Properties:
        KeyPolicy:
          Statement:
            - {Effect: Allow, Action: "kms:*", Resource: "*", Principal: {AWS: !Sub "arn:aws:iam::${AWS::AccountId}:role/admin"}}
    Password.KmsKeyId: !Ref Key
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "kms:Decrypt", Resource: !GetAtt Key.Arn}
  expect: error
  resource: Key
  says: "The policy of Key"
- case: The key is found by its alias
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
    Password.KmsKeyId: alias/shop
    Alias:
      Type: AWS::KMS::Alias
      Properties:
        AliasName: alias/shop
        TargetKeyId: !Ref Key
  expect: error
  resource: ExecutionRole
  says: "kms:Decrypt on Key"
- case: An alias's ARN grants nothing
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
    Password.KmsKeyId: !Ref Alias
    Alias:
      Type: AWS::KMS::Alias
      Properties:
        AliasName: alias/shop
        TargetKeyId: !Ref Key
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "kms:Decrypt", Resource: !Sub "arn:${AWS::Partition}:kms:${AWS::Region}:${AWS::AccountId}:alias/shop"}
  expect: error
  resource: ExecutionRole
  says: "kms:Decrypt"
- case: Decrypting is allowed through Secrets Manager
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
      Properties:
        KeyPolicy:
          Statement:
            - {Effect: Allow, Action: "kms:Decrypt", Resource: "*", Principal: "*", Condition: {StringEquals: {"kms:ViaService": !Sub "secretsmanager.${AWS::Region}.amazonaws.com"}}}
    Password.KmsKeyId: !Ref Key
  expect: fine
- case: Decrypting is allowed only through S3
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
    Password.KmsKeyId: !Ref Key
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "kms:Decrypt", Resource: "*", Condition: {StringEquals: {"kms:ViaService": !Sub "s3.${AWS::Region}.amazonaws.com"}}}
  expect: error
  resource: ExecutionRole
  says: "kms:Decrypt"
- case: AWS's read-only policy for secrets decrypts
  rule: kms-denied
  base: fargate
  set:
    Key:
      Type: AWS::KMS::Key
    Password.KmsKeyId: !Ref Key
    ExecutionRole.ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy", "arn:aws:iam::aws:policy/AWSSecretsManagerClientReadOnlyAccess"]
  expect: fine
- case: The key is made elsewhere
  rule: kms-denied
  base: fargate
  set:
    Password.KmsKeyId: !Sub "arn:${AWS::Partition}:kms:${AWS::Region}:${AWS::AccountId}:key/1234abcd"
  expect: unknown
- case: The alias is made elsewhere
  rule: kms-denied
  base: fargate
  set:
    Password.KmsKeyId: alias/shared
  expect: unknown
- case: A secret that is made elsewhere may have a key
  rule: kms-denied
  base: fargate
  set:
    container.Secrets.0.ValueFrom: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:other/db"
    ExecutionRole.Policies.0.PolicyDocument.Statement.0: {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "*"}
  expect: unknown
- case: The key of a password that RDS manages may not be used
  rule: kms-denied
  base: fargate
  set:
    DatabaseKey: {Type: "AWS::KMS::Key"}
    Database:
      Type: AWS::RDS::DBCluster
      Properties: {ManageMasterUserPassword: true, MasterUserSecret: {KmsKeyId: !Ref DatabaseKey}}
    container.Secrets.0.ValueFrom: !Sub "${Database.MasterUserSecret.SecretArn}:password::"
    ExecutionRole.Policies.0.PolicyDocument.Statement.0.Resource: !GetAtt Database.MasterUserSecret.SecretArn
  expect: error
  resource: ExecutionRole
  says: "kms:Decrypt on DatabaseKey"
