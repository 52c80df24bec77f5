// Stacks that `steady check` must pass. They are model-labelled: none was deployed.
const { NestedStack, Stack, Stage } = require("aws-cdk-lib");
const ec2 = require("aws-cdk-lib/aws-ec2");
const ecs = require("aws-cdk-lib/aws-ecs");
const kms = require("aws-cdk-lib/aws-kms");
const patterns = require("aws-cdk-lib/aws-ecs-patterns");
const s3 = require("aws-cdk-lib/aws-s3");
const secretsmanager = require("aws-cdk-lib/aws-secretsmanager");
const ssm = require("aws-cdk-lib/aws-ssm");
const {
  app,
  env,
  nginx,
  ecrImage,
  PUBLIC,
  ISOLATED,
  clusterStack,
  addInterfaceEndpoints,
  addCapacityProvider,
  addContainer,
  webService,
  fargateWorker,
  ec2Worker,
  mountFileSystem,
} = require("./support");

webService(clusterStack("PublicFargate", { vpc: PUBLIC }), { assignPublicIp: true });
webService(clusterStack("PrivateWithNat", { env, vpc: { maxAzs: 3 } }), {
  desiredCount: 2,
  circuitBreaker: { rollback: true },
});
webService({ stack: new Stack(app, "PatternDefaults") });
fargateWorker(clusterStack("DualStack", { vpc: { ipProtocol: ec2.IpProtocol.DUAL_STACK } }));

{
  const { stack, cluster } = clusterStack("NetworkLoadBalancer");
  const { service, loadBalancer } = new patterns.NetworkLoadBalancedFargateService(stack, "Web", {
    cluster,
    taskImageOptions: { image: nginx() },
  });
  service.connections.allowFrom(loadBalancer, ec2.Port.tcp(80));
}

for (const [name, stackEnv] of [
  ["IsolatedWithEndpoints", undefined],
  ["IsolatedWithEndpointsInRegion", env],
]) {
  const base = clusterStack(name, { env: stackEnv, vpc: ISOLATED });
  addInterfaceEndpoints(base.vpc, "ECR", "ECR_DOCKER", "CLOUDWATCH_LOGS", "SECRETS_MANAGER");
  base.vpc.addGatewayEndpoint("S3", { service: ec2.GatewayVpcEndpointAwsService.S3 });
  const secrets = { TOKEN: ecs.Secret.fromSecretsManager(new secretsmanager.Secret(base.stack, "Token")) };
  webService(base, { publicLoadBalancer: false }, { image: ecrImage(base.stack), secrets });
}

{
  const base = clusterStack("Ec2Bridge");
  const { autoScalingGroup, capacityProviderStrategies } = addCapacityProvider(base);
  const { loadBalancer } = new patterns.ApplicationLoadBalancedEc2Service(base.stack, "Web", {
    cluster: base.cluster,
    capacityProviderStrategies,
    memoryLimitMiB: 1024,
    taskImageOptions: { image: ecrImage(base.stack) },
  });
  autoScalingGroup.connections.allowFrom(loadBalancer, ec2.Port.tcpRange(32768, 65535));
}

{
  const base = clusterStack("Ec2Awsvpc", { env });
  const { capacityProviderStrategies } = addCapacityProvider(base);
  const taskDefinition = new ecs.Ec2TaskDefinition(base.stack, "Task", { networkMode: ecs.NetworkMode.AWS_VPC });
  addContainer(taskDefinition, { memoryReservationMiB: 512, portMappings: [{ containerPort: 80 }] });
  new patterns.ApplicationLoadBalancedEc2Service(base.stack, "Web", {
    cluster: base.cluster,
    capacityProviderStrategies,
    taskDefinition,
    desiredCount: 3,
  });
}

{
  const base = clusterStack("Ec2Bottlerocket");
  const { capacityProviderStrategies } = addCapacityProvider(
    base,
    { machineImage: new ecs.BottleRocketImage() },
    { machineImageType: ecs.MachineImageType.BOTTLEROCKET },
  );
  ec2Worker(base, { capacityProviderStrategies });
}

{
  const { stack, cluster } = clusterStack("Ec2AddCapacity", { env });
  cluster.addCapacity("Instances", { instanceType: new ec2.InstanceType("t3.medium"), minCapacity: 2 });
  new patterns.ApplicationLoadBalancedEc2Service(stack, "Web", {
    cluster,
    desiredCount: 2,
    memoryLimitMiB: 1024,
    taskImageOptions: { image: nginx() },
  });
}

{
  const base = clusterStack("Efs");
  const { service } = webService(base);
  const fileSystem = mountFileSystem(base, service);
  fileSystem.connections.allowDefaultPortFrom(service);
  fileSystem.grantReadWrite(service.taskDefinition.taskRole);
}

for (const [name, stackEnv] of [
  ["Secrets", undefined],
  ["SecretsInRegion", env],
]) {
  const base = clusterStack(name, { env: stackEnv });
  const { stack } = base;
  const database = new secretsmanager.Secret(stack, "Database", {
    encryptionKey: new kms.Key(stack, "Key"),
    generateSecretString: { secretStringTemplate: '{"username":"shop"}', generateStringKey: "password" },
  });
  const secrets = {
    DATABASE: ecs.Secret.fromSecretsManager(database),
    PASSWORD: ecs.Secret.fromSecretsManager(database, "password"),
    API_KEY: ecs.Secret.fromSecretsManager(secretsmanager.Secret.fromSecretNameV2(stack, "ApiKey", "shop/api"), "key"),
    COLOUR: ecs.Secret.fromSsmParameter(new ssm.StringParameter(stack, "Colour", { stringValue: "green" })),
    LICENCE: ecs.Secret.fromSsmParameter(
      ssm.StringParameter.fromSecureStringParameterAttributes(stack, "Licence", { parameterName: "/shop/licence" }),
    ),
  };
  const credentials = new secretsmanager.Secret(stack, "RegistryLogin");
  webService(base, {}, { image: ecs.ContainerImage.fromRegistry("ghcr.io/example/shop:2", { credentials }), secrets });
}

{
  const base = clusterStack("EnvironmentFiles");
  const bucket = new s3.Bucket(base.stack, "Settings", { enforceSSL: true });
  const service = fargateWorker(base, {}, { environmentFiles: [ecs.EnvironmentFile.fromBucket(bucket, "shop.env")] });
  bucket.grantRead(service.taskDefinition.obtainExecutionRole());
}

{
  const { stack, cluster } = clusterStack("QueueProcessing", { env });
  new patterns.QueueProcessingFargateService(stack, "Jobs", {
    cluster,
    image: ecrImage(stack),
    enableExecuteCommand: true,
  });
}

{
  const base = clusterStack("LimitedEgress");
  const group = new ec2.SecurityGroup(base.stack, "Tasks", { vpc: base.vpc, allowAllOutbound: false });
  group.addEgressRule(ec2.Peer.anyIpv4(), ec2.Port.HTTPS);
  webService(base, { securityGroups: [group] }, { image: ecrImage(base.stack) });
}

// Stacks refer to each other with Fn::GetStackOutput when references are weak, and Fn::ImportValue when strong.
for (const [name, references] of [
  ["Production", "weak"],
  ["Staging", "strong"],
]) {
  const stage = new Stage(app, name, { env });
  stage.node.setContext("@aws-cdk/core:defaultCrossStackReferences", references);
  const { cluster } = clusterStack("Platform", { scope: stage });
  const data = new Stack(stage, "Data");
  const token = new secretsmanager.Secret(data, "Token");
  const stack = new Stack(stage, "Shop");
  webService(
    { stack, cluster },
    {},
    { image: ecrImage(stack), secrets: { TOKEN: ecs.Secret.fromSecretsManager(token) } },
  );
}

{
  const parent = new Stack(app, "Nested");
  const vpc = new ec2.Vpc(new NestedStack(parent, "Network"), "Vpc", { natGateways: 1 });
  const cluster = new ecs.Cluster(parent, "Cluster", { vpc });
  webService({ stack: new NestedStack(parent, "Shop"), cluster });
}

app.synth();
