// Stacks with one mistake each, which `steady check` must find. They are model-labelled: none was deployed.
const { NestedStack, Stack, Stage } = require("aws-cdk-lib");
const ec2 = require("aws-cdk-lib/aws-ec2");
const ecs = require("aws-cdk-lib/aws-ecs");
const patterns = require("aws-cdk-lib/aws-ecs-patterns");
const s3 = require("aws-cdk-lib/aws-s3");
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
  webService,
  fargateWorker,
  ec2Worker,
  mountFileSystem,
} = require("./support");

webService(clusterStack("PublicWithoutAddress", { vpc: PUBLIC }));

{
  const base = clusterStack("IsolatedWithoutEndpoints", { vpc: ISOLATED });
  fargateWorker(base, {}, { image: ecrImage(base.stack) });
}

{
  const base = clusterStack("IsolatedWithoutS3", { env, vpc: ISOLATED });
  addInterfaceEndpoints(base.vpc, "ECR", "ECR_DOCKER", "CLOUDWATCH_LOGS");
  fargateWorker(base, {}, { image: ecrImage(base.stack) });
}

{
  const base = clusterStack("NoEgress");
  fargateWorker(base, {
    securityGroups: [new ec2.SecurityGroup(base.stack, "Tasks", { vpc: base.vpc, allowAllOutbound: false })],
  });
}

{
  const base = clusterStack("EfsPortClosed");
  const service = fargateWorker(base);
  mountFileSystem(base, service).grantReadWrite(service.taskDefinition.taskRole);
}

{
  const base = clusterStack("EfsNotGranted", { env });
  const service = fargateWorker(base);
  mountFileSystem(base, service).connections.allowDefaultPortFrom(service);
}

{
  const base = clusterStack("EnvironmentFileGrantedToTaskRole");
  const bucket = new s3.Bucket(base.stack, "Settings");
  const service = fargateWorker(base, {}, { environmentFiles: [ecs.EnvironmentFile.fromBucket(bucket, "shop.env")] });
  bucket.grantRead(service.taskDefinition.taskRole);
}

{
  // fromRegistry grants nothing, so the execution role may not pull from ECR.
  const base = clusterStack("EcrImageByName", { env });
  const taskDefinition = new ecs.FargateTaskDefinition(base.stack, "Task");
  taskDefinition.addContainer("app", {
    image: ecs.ContainerImage.fromRegistry(`${env.account}.dkr.ecr.${env.region}.amazonaws.com/shop:2`),
    logging: ecs.LogDrivers.awsLogs({ streamPrefix: "app" }),
  });
  new ecs.FargateService(base.stack, "Worker", { cluster: base.cluster, taskDefinition });
}

// The pattern opens only the container's port.
webService(clusterStack("HealthPortClosed")).targetGroup.configureHealthCheck({ port: "8081" });

{
  // Unlike the Application Load Balancer's pattern, this one does not open the tasks' security group.
  const { stack, cluster } = clusterStack("NetworkLoadBalancerShutOut");
  new patterns.NetworkLoadBalancedFargateService(stack, "Web", { cluster, taskImageOptions: { image: nginx() } });
}

{
  // An m5.large has 8192 MiB, and offers less to tasks.
  const base = clusterStack("NominalMemory");
  const { capacityProviderStrategies } = addCapacityProvider(base);
  ec2Worker(base, { capacityProviderStrategies }, { memoryLimitMiB: 8192 });
}

{
  const base = clusterStack("HostPortTaken", { env });
  base.cluster.addCapacity("Instances", { instanceType: new ec2.InstanceType("t3.medium") });
  ec2Worker(base, { desiredCount: 2 }, { portMappings: [{ containerPort: 80, hostPort: 80 }] });
}

// Stacks refer to each other with Fn::GetStackOutput when references are weak, and Fn::ImportValue when strong.
for (const [name, references] of [
  ["OutputsWithoutNat", "weak"],
  ["ExportsWithoutNat", "strong"],
]) {
  const stage = new Stage(app, name, { env });
  stage.node.setContext("@aws-cdk/core:defaultCrossStackReferences", references);
  const { cluster } = clusterStack("Platform", { scope: stage, vpc: ISOLATED });
  fargateWorker({ stack: new Stack(stage, "Shop"), cluster });
}

{
  const { stack, cluster } = clusterStack("NestedWithoutAddress", { vpc: PUBLIC });
  fargateWorker({ stack: new NestedStack(stack, "Shop"), cluster });
}

app.synth();
