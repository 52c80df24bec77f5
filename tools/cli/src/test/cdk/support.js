// What the apps in this folder share. scripts/check-cdk runs them with the aws-cdk-lib of examples/cdk.
const { App, Stack, Validations } = require("aws-cdk-lib");
const autoscaling = require("aws-cdk-lib/aws-autoscaling");
const ec2 = require("aws-cdk-lib/aws-ec2");
const ecr = require("aws-cdk-lib/aws-ecr");
const ecs = require("aws-cdk-lib/aws-ecs");
const efs = require("aws-cdk-lib/aws-efs");
const patterns = require("aws-cdk-lib/aws-ecs-patterns");
const recommendedFlags = require("aws-cdk-lib/recommended-feature-flags.json");

const env = { account: "111122223333", region: "eu-west-1" };
const nginx = () => ecs.ContainerImage.fromRegistry("public.ecr.aws/nginx/nginx:1.27");
const ecrImage = (scope) =>
  ecs.ContainerImage.fromEcrRepository(ecr.Repository.fromRepositoryName(scope, "Repository", "shop"), "2");

// The settings that `cdk init` and `cdk synth` give, and the zones that a look-up would have cached.
const app = new App({
  analyticsReporting: true,
  context: {
    ...recommendedFlags,
    "aws:cdk:enable-path-metadata": true,
    "aws:cdk:enable-asset-metadata": true,
    [`availability-zones:account=${env.account}:region=${env.region}`]: ["eu-west-1a", "eu-west-1b", "eu-west-1c"],
  },
});

for (const warning of ["minHealthyPercent", "shouldUseCircuitBreaker", "ecrImageRequiresPolicy"]) {
  Validations.of(app).acknowledge({ id: `Annotation::@aws-cdk/aws-ecs:${warning}`, reason: "Never deployed" });
}

const onlySubnets = (subnetType) => ({ natGateways: 0, subnetConfiguration: [{ name: "Tasks", subnetType }] });
const PUBLIC = onlySubnets(ec2.SubnetType.PUBLIC);
const ISOLATED = onlySubnets(ec2.SubnetType.PRIVATE_ISOLATED);

/** A stack with a VPC and a cluster. By default the VPC has public and private subnets and one NAT gateway. */
function clusterStack(name, { vpc: vpcProps, scope = app, ...stackProps } = {}) {
  const stack = new Stack(scope, name, stackProps);
  const vpc = new ec2.Vpc(stack, "Vpc", { maxAzs: 2, natGateways: 1, ...vpcProps });
  return { stack, vpc, cluster: new ecs.Cluster(stack, "Cluster", { vpc }) };
}

function addInterfaceEndpoints(vpc, ...names) {
  for (const name of names) {
    vpc.addInterfaceEndpoint(name, { service: ec2.InterfaceVpcEndpointAwsService[name] });
  }
}

function addCapacityProvider({ stack, vpc, cluster }, groupProps, providerProps) {
  const autoScalingGroup = new autoscaling.AutoScalingGroup(stack, "Instances", {
    vpc,
    instanceType: new ec2.InstanceType("m5.large"),
    machineImage: ecs.EcsOptimizedImage.amazonLinux2023(),
    minCapacity: 0,
    maxCapacity: 4,
    ...groupProps,
  });
  const provider = new ecs.AsgCapacityProvider(stack, "Capacity", { autoScalingGroup, ...providerProps });
  cluster.addAsgCapacityProvider(provider);
  return {
    autoScalingGroup,
    capacityProviderStrategies: [{ capacityProvider: provider.capacityProviderName, weight: 1 }],
  };
}

function addContainer(taskDefinition, props) {
  const logging = ecs.LogDrivers.awsLogs({ streamPrefix: "app" });
  return taskDefinition.addContainer("app", { image: nginx(), logging, ...props });
}

/** A Fargate service behind an Application Load Balancer. */
function webService({ stack, cluster }, props, taskImageOptions) {
  return new patterns.ApplicationLoadBalancedFargateService(stack, "Web", {
    cluster,
    taskImageOptions: { image: nginx(), ...taskImageOptions },
    ...props,
  });
}

/** A Fargate service with no load balancer. */
function fargateWorker({ stack, cluster }, props, containerProps) {
  const taskDefinition = new ecs.FargateTaskDefinition(stack, "Task");
  addContainer(taskDefinition, containerProps);
  return new ecs.FargateService(stack, "Worker", { cluster, taskDefinition, ...props });
}

/** A service on the cluster's instances, with no load balancer. */
function ec2Worker({ stack, cluster }, props, containerProps, taskProps) {
  const taskDefinition = new ecs.Ec2TaskDefinition(stack, "Task", taskProps);
  addContainer(taskDefinition, { memoryLimitMiB: 512, ...containerProps });
  return new ecs.Ec2Service(stack, "Worker", { cluster, taskDefinition, ...props });
}

/** Mounts a new file system through an access point. The caller opens its port and grants access. */
function mountFileSystem({ stack, vpc }, { taskDefinition }) {
  const fileSystem = new efs.FileSystem(stack, "Files", { vpc });
  const { accessPointId } = fileSystem.addAccessPoint("Data", {
    path: "/data",
    createAcl: { ownerUid: "1000", ownerGid: "1000", permissions: "750" },
    posixUser: { uid: "1000", gid: "1000" },
  });
  taskDefinition.addVolume({
    name: "data",
    efsVolumeConfiguration: {
      fileSystemId: fileSystem.fileSystemId,
      transitEncryption: "ENABLED",
      authorizationConfig: { accessPointId, iam: "ENABLED" },
    },
  });
  taskDefinition.defaultContainer.addMountPoints({ sourceVolume: "data", containerPath: "/data", readOnly: false });
  return fileSystem;
}

module.exports = {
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
};
