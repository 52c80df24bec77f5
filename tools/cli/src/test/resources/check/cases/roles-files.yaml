- case: Nothing allows reading the file
  rule: env-file-denied
  base: fargate
  set:
    Settings: {Type: "AWS::S3::Bucket"}
    container.EnvironmentFiles: [{Type: s3, Value: !Sub "${Settings.Arn}/shop.env"}]
  expect: error
  resource: ExecutionRole
  says: "s3:GetObject"
- case: The bucket's location is not allowed
  rule: env-file-denied
  base: fargate
  set:
    Settings: {Type: "AWS::S3::Bucket"}
    container.EnvironmentFiles: [{Type: s3, Value: !Sub "${Settings.Arn}/shop.env"}]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${Settings.Arn}/*"}
  expect: error
  resource: ExecutionRole
  says: "s3:GetBucketLocation on Settings"
- case: Both actions are allowed
  rule: env-file-denied
  base: fargate
  set:
    Settings: {Type: "AWS::S3::Bucket"}
    container.EnvironmentFiles: [{Type: s3, Value: !Sub "${Settings.Arn}/shop.env"}]
    ExecutionRole.Policies.0.PolicyDocument.Statement.1: {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${Settings.Arn}/*"}
    ExecutionRole.Policies.0.PolicyDocument.Statement.2: {Effect: Allow, Action: "s3:GetBucketLocation", Resource: !GetAtt Settings.Arn}
  expect: fine
- case: The bucket's policy allows both
  rule: env-file-denied
  base: fargate
  set:
    Settings: {Type: "AWS::S3::Bucket"}
    container.EnvironmentFiles: [{Type: s3, Value: !Sub "${Settings.Arn}/shop.env"}]
    SettingsPolicy:
      Type: AWS::S3::BucketPolicy
      Properties:
        Bucket: !Ref Settings
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "s3:Get*", Resource: [!GetAtt Settings.Arn, !Sub "${Settings.Arn}/*"], Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: A bucket that is made elsewhere may have a policy
  rule: env-file-denied
  base: fargate
  set:
    container.EnvironmentFiles: [{Type: s3, Value: "arn:aws:s3:::shared/shop.env"}]
  expect: warning
  resource: ExecutionRole
  says: "shared/shop.env"
- case: The template sets the policy of a bucket that is made elsewhere
  rule: env-file-denied
  base: fargate
  set:
    container.EnvironmentFiles: [{Type: s3, Value: "arn:aws:s3:::shared/shop.env"}]
    SettingsPolicy:
      Type: AWS::S3::BucketPolicy
      Properties:
        Bucket: shared
        PolicyDocument:
          Statement:
            - {Effect: Allow, Action: "s3:Get*", Resource: "arn:aws:s3:::shared*", Principal: {AWS: !GetAtt ExecutionRole.Arn}}
  expect: fine
- case: The file is a parameter
  rule: env-file-denied
  base: fargate
  set:
    Parameters.Given: {Type: String}
    container.EnvironmentFiles: [{Type: s3, Value: !Ref Given}]
  expect: unknown
