// What the tests share. scripts/check-cdk runs them with the oldest aws-cdk-lib that the package supports, and
// with that of examples/cdk.
const { App, Aspects, Stack } = require("aws-cdk-lib");
const { Template } = require("aws-cdk-lib/assertions");
const ec2 = require("aws-cdk-lib/aws-ec2");
const ecs = require("aws-cdk-lib/aws-ecs");
const { UseSteady } = require("steady-cdk");

const CLUSTER = "Steady::ECS::Cluster";
const SERVICE = "Steady::ECS::Service";
const image = () => ecs.ContainerImage.fromRegistry("public.ecr.aws/nginx/nginx:1.27");

function use(scope, props, options) {
  Aspects.of(scope).add(new UseSteady(props), options);
}

/** A stack with a cluster. Its VPC is imported, which keeps the templates small. */
function clusterStack(scope = new App(), clusterProps = {}) {
  const stack = new Stack(scope, "Shop");
  const vpc = ec2.Vpc.fromVpcAttributes(stack, "Vpc", {
    vpcId: "vpc-0a1b2c3d",
    vpcCidrBlock: "10.0.0.0/16",
    availabilityZones: ["eu-west-1a", "eu-west-1b"],
    publicSubnetIds: ["subnet-0000000a", "subnet-0000000b"],
    publicSubnetRouteTableIds: ["rtb-0000000a", "rtb-0000000b"],
    privateSubnetIds: ["subnet-0000001a", "subnet-0000001b"],
    privateSubnetRouteTableIds: ["rtb-0000001a", "rtb-0000001b"],
  });
  return { app: scope, stack, cluster: new ecs.Cluster(stack, "Cluster", { vpc, ...clusterProps }) };
}

function addTaskDefinition(scope, id) {
  const taskDefinition = new ecs.FargateTaskDefinition(scope, id);
  taskDefinition.addContainer("app", { image: image(), logging: ecs.LogDrivers.awsLogs({ streamPrefix: "app" }) });
  return taskDefinition;
}

function addService(scope, cluster, id = "Web", props = {}) {
  const taskDefinition = addTaskDefinition(scope, `${id}Task`);
  return new ecs.FargateService(scope, id, { cluster, taskDefinition, ...props });
}

/** An app with one stack, one cluster and one service. */
function shop(serviceProps) {
  const base = clusterStack();
  return { ...base, service: addService(base.stack, base.cluster, "Web", serviceProps) };
}

const logicalIdOf = (construct) => Stack.of(construct).resolve(Stack.of(construct).getLogicalId(l1Of(construct)));
const l1Of = (construct) => (construct.cfnResourceType ? construct : construct.node.defaultChild);

/** Synthesises the construct's app, and gives its resource in the template. */
function resourceOf(construct) {
  return Template.fromStack(Stack.of(construct)).toJSON().Resources[logicalIdOf(construct)];
}

/** The properties of a CfnCluster and a CfnService under an aspect with these props. */
function propertiesWith(props) {
  const stack = new Stack(new App(), "Shop");
  const cluster = new ecs.CfnCluster(stack, "Cluster");
  const service = new ecs.CfnService(stack, "Service", { cluster: cluster.ref, taskDefinition: "shop:1" });
  use(stack, typeof props === "function" ? props(stack) : props);
  return { cluster: resourceOf(cluster).Properties ?? {}, service: resourceOf(service).Properties };
}

module.exports = {
  CLUSTER,
  SERVICE,
  image,
  use,
  clusterStack,
  addTaskDefinition,
  addService,
  shop,
  logicalIdOf,
  resourceOf,
  propertiesWith,
};
