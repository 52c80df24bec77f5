const assert = require("node:assert/strict");
const { test } = require("node:test");
const { NestedStack, Stack } = require("aws-cdk-lib");
const { Template } = require("aws-cdk-lib/assertions");
const ecs = require("aws-cdk-lib/aws-ecs");
const iam = require("aws-cdk-lib/aws-iam");
const { UseSteady } = require("steady-cdk");
const {
  addService,
  addTaskDefinition,
  clusterStack,
  image,
  logicalIdOf,
  propertiesWith,
  resourceOf,
  shop,
  use,
} = require("./support");

const policyOf = (role) => logicalIdOf(role.node.findChild("DefaultPolicy"));

test("a task with no members still reaches the template", () => {
  for (const preDeployTask of [{}, { command: undefined, timeout: null }]) {
    assert.deepEqual(propertiesWith({ preDeployTask }).service.PreDeployTask, { TimeoutSeconds: 1800 });
  }
  const { service } = shop();
  use(service, { preDeployTask: { taskDefinition: service.taskDefinition } });
  assert.deepEqual(resourceOf(service).Properties.PreDeployTask, { TimeoutSeconds: 1800 });
});

test("keeps arguments and variables as they are", () => {
  const command = ["sh", "-c", 'echo "é $HOME"', ""];
  const environment = { "spring.profile": "a.b", EMPTY: "" };
  assert.deepEqual(propertiesWith({ preDeployTask: { command, environment } }).service.PreDeployTask, {
    Command: command,
    Environment: [
      { Name: "spring.profile", Value: "a.b" },
      { Name: "EMPTY", Value: "" },
    ],
  });
});

test("a container of the service's own definition runs in the revision that the service names", () => {
  const { service } = shop({ taskDefinitionRevision: ecs.TaskDefinitionRevision.of(7) });
  use(service, { preDeployTask: { container: service.taskDefinition.defaultContainer } });
  assert.deepEqual(resourceOf(service).Properties.PreDeployTask, { ContainerName: "app" });
});

test("a container of another definition brings that definition, and the service waits for its policies", () => {
  const { stack, service } = shop();
  const migration = addTaskDefinition(stack, "Migration");
  use(service, { preDeployTask: { container: migration.defaultContainer } });
  migration.addToTaskRolePolicy(new iam.PolicyStatement({ actions: ["rds-db:connect"], resources: ["*"] }));

  const { Properties, DependsOn } = resourceOf(service);
  assert.deepEqual(Properties.PreDeployTask, { ContainerName: "app", TaskDefinition: { Ref: logicalIdOf(migration) } });
  assert.ok(DependsOn.includes(policyOf(migration.taskRole)));
  assert.ok(DependsOn.includes(policyOf(migration.executionRole)));
});

test("a definition may lack an execution role", () => {
  const { stack, service } = shop();
  const taskDefinition = new ecs.FargateTaskDefinition(stack, "Migration");
  taskDefinition.addContainer("migrate", { image: image() });
  use(service, { preDeployTask: { taskDefinition, containerName: "migrate" } });
  assert.deepEqual(resourceOf(service).Properties.PreDeployTask, {
    ContainerName: "migrate",
    TaskDefinition: { Ref: logicalIdOf(taskDefinition) },
  });
});

test("an L1 definition is given by its ref", () => {
  const { service } = propertiesWith((stack) => {
    const { ref } = new ecs.CfnTaskDefinition(stack, "Migration");
    return { preDeployTask: { taskDefinition: ecs.TaskDefinition.fromTaskDefinitionArn(stack, "Imported", ref) } };
  });
  assert.deepEqual(service.PreDeployTask, { TaskDefinition: { Ref: "Migration" } });
});

test("a definition in another stack is imported, and that stack is deployed first", () => {
  const { app, stack, service } = shop();
  const data = new Stack(app, "Data");
  const taskDefinition = addTaskDefinition(data, "Migration");
  use(service, { preDeployTask: { taskDefinition } });

  const name = resourceOf(service).Properties.PreDeployTask.TaskDefinition["Fn::ImportValue"];
  Template.fromStack(data).hasOutput("*", { Value: { Ref: logicalIdOf(taskDefinition) }, Export: { Name: name } });
  assert.deepEqual(
    stack.dependencies.map(({ stackName }) => stackName),
    ["Data"],
  );
});

test("a definition in a parent stack arrives as a parameter", () => {
  const { stack, cluster } = clusterStack();
  const inner = new NestedStack(stack, "Inner");
  const service = addService(inner, cluster);
  const taskDefinition = addTaskDefinition(stack, "Migration");
  use(service, { preDeployTask: { taskDefinition } });

  const parameter = resourceOf(service).Properties.PreDeployTask.TaskDefinition.Ref;
  const { Properties, DependsOn } = resourceOf(inner.nestedStackResource);
  assert.deepEqual(Properties.Parameters[parameter], { Ref: logicalIdOf(taskDefinition) });
  assert.ok(DependsOn.includes(policyOf(taskDefinition.executionRole)));
});

test("refuses a container beside a name or a definition", () => {
  const { taskDefinition } = shop().service;
  for (const extra of [{ containerName: "app" }, { taskDefinition }]) {
    assert.throws(
      () => new UseSteady({ preDeployTask: { container: taskDefinition.defaultContainer, ...extra } }),
      /container already names a container and its task definition/,
    );
  }
});
