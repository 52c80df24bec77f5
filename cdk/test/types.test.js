// The aspect changes the types, and nothing else of an app.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { App, Aspects, CfnOutput, CfnResource, NestedStack, RemovalPolicy, Stack, Tags } = require("aws-cdk-lib");
const { Template } = require("aws-cdk-lib/assertions");
const ec2 = require("aws-cdk-lib/aws-ec2");
const ecs = require("aws-cdk-lib/aws-ecs");
const patterns = require("aws-cdk-lib/aws-ecs-patterns");
const { CLUSTER, SERVICE, addService, clusterStack, image, resourceOf, shop, use } = require("./support");

/** Each builds on a stack with a cluster, and returns any other stacks that it adds. */
const APPS = {
  "a load-balanced pattern": ({ stack, cluster }) => {
    new patterns.ApplicationLoadBalancedFargateService(stack, "Web", { cluster, taskImageOptions: { image: image() } });
  },
  "a pattern that makes its own cluster": ({ stack }) => {
    new patterns.QueueProcessingFargateService(stack, "Jobs", { image: image() });
  },
  "autoscaling and outputs": ({ stack, cluster }) => {
    const service = addService(stack, cluster);
    service.autoScaleTaskCount({ maxCapacity: 4 }).scaleOnCpuUtilization("Cpu", { targetUtilizationPercent: 60 });
    new CfnOutput(stack, "Names", { value: `${cluster.clusterArn} ${service.serviceName} ${service.serviceArn}` });
  },
  "capacity provider associations": ({ stack, cluster }) => {
    cluster.enableFargateCapacityProviders();
    addService(stack, cluster, "Web", {
      capacityProviderStrategies: [{ capacityProvider: "FARGATE_SPOT", weight: 1 }],
    });
  },
  "a daemon on instances": ({ stack, cluster }) => {
    cluster.addCapacity("Instances", { instanceType: new ec2.InstanceType("t3.medium") });
    const taskDefinition = new ecs.Ec2TaskDefinition(stack, "Task");
    taskDefinition.addContainer("agent", { image: image(), memoryLimitMiB: 128 });
    new ecs.Ec2Service(stack, "Agent", { cluster, taskDefinition, daemon: true });
  },
  "L1 constructs with a policy and a logical id of their own": ({ stack }) => {
    const cluster = new ecs.CfnCluster(stack, "Plain");
    const service = new ecs.CfnService(stack, "Service", { cluster: cluster.attrArn, taskDefinition: "shop:1" });
    service.applyRemovalPolicy(RemovalPolicy.RETAIN);
    service.overrideLogicalId("Legacy");
  },
  "references between stacks": ({ app, cluster }) => {
    const other = new Stack(app, "Other");
    const service = addService(other, cluster);
    const third = new Stack(app, "Third");
    new CfnOutput(third, "Names", { value: `${service.serviceName} ${cluster.clusterArn}` });
    return [other, third];
  },
};

for (const [name, build] of Object.entries(APPS)) {
  test(`changes only the types, with ${name}`, () => {
    const [native, steady] = [false, true].map((hasAspect) => {
      const base = clusterStack();
      const stacks = [base.stack, ...(build(base) ?? [])];
      Tags.of(base.app).add("team", "shop");
      if (hasAspect) {
        use(base.app);
      }
      return JSON.stringify(stacks.map((stack) => Template.fromStack(stack).toJSON()));
    });
    assert.match(steady, /"Type":"Steady::ECS::Service"/);
    assert.deepEqual(
      JSON.parse(steady),
      JSON.parse(native.replace(/"Type":"AWS(::ECS::(Cluster|Service)")/g, '"Type":"Steady$1')),
    );
  });
}

test("reaches into nested stacks", () => {
  const { stack, cluster } = clusterStack();
  const service = addService(new NestedStack(stack, "Inner"), cluster);
  use(stack, { convergence: { strikes: 5 } });
  const { Type, Properties } = resourceOf(service);
  assert.deepEqual([Type, Properties.Convergence], [SERVICE, { Strikes: 5 }]);
});

test("converts a cluster that has no properties", () => {
  const cluster = new ecs.CfnCluster(new Stack(new App(), "Shop"), "Cluster");
  use(cluster);
  assert.deepEqual(resourceOf(cluster), { Type: CLUSTER });
});

test("gives its settings to a resource that has Steady's type already", () => {
  const properties = { Convergence: { LogLines: 5 } };
  const service = new CfnResource(new Stack(new App(), "Shop"), "Service", { type: SERVICE, properties });
  use(service, { convergence: { strikes: 2 } });
  assert.deepEqual(resourceOf(service), { Type: SERVICE, Properties: { Convergence: { LogLines: 5, Strikes: 2 } } });
});

test("leaves the constructs outside its scope native", () => {
  const { stack, cluster, service } = shop();
  const other = addService(stack, cluster, "Other");
  use(service);
  assert.deepEqual(
    [service, other, cluster].map((construct) => resourceOf(construct).Type),
    [SERVICE, "AWS::ECS::Service", "AWS::ECS::Cluster"],
  );
});

test("lets later aspects tag and recognise what it has converted", () => {
  const { app, cluster, service } = shop();
  const seen = [];
  use(app, {}, { priority: 1 });
  Tags.of(service).add("team", "shop");
  Tags.of(cluster).add("team", "platform");
  Aspects.of(service).add({ visit: (node) => node instanceof ecs.CfnService && seen.push(node.cfnResourceType) });
  assert.deepEqual(resourceOf(service).Properties.Tags, [{ Key: "team", Value: "shop" }]);
  assert.deepEqual(resourceOf(cluster).Properties.Tags, [{ Key: "team", Value: "platform" }]);
  assert.deepEqual(seen, ["AWS::ECS::Service"]);
});
