// Which aspect's settings a resource gets, and what is said of an aspect in the wrong place.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { App, Aspects, Duration, Stack, Stage } = require("aws-cdk-lib");
const { Annotations, Match } = require("aws-cdk-lib/assertions");
const ecs = require("aws-cdk-lib/aws-ecs");
const { OnDelete, UseSteady, WaitFor } = require("steady-cdk");
const { SERVICE, addService, clusterStack, resourceOf, shop, use } = require("./support");

const MIGRATE = { preDeployTask: { command: ["migrate"] } };

function warningsIn(stack) {
  const warnings = Annotations.fromStack(stack).findWarning("*", Match.stringLikeRegexp("UseSteady"));
  return warnings.map(({ entry }) => entry.data);
}

// Versions of the CDK without priorities ignore them.
for (const [outer, inner] of [
  [500, 500],
  [100, 900],
  [900, 100],
]) {
  test(`the nearest scope wins, at priorities ${outer} outside and ${inner} inside`, () => {
    const { app, stack, cluster, service } = shop();
    const other = addService(stack, cluster, "Other");
    use(service, { convergence: { soak: Duration.seconds(0), failFast: false } }, { priority: inner });
    use(cluster, { onDelete: OnDelete.WAIT }, { priority: inner });
    const convergence = { waitFor: WaitFor.SERVING, soak: Duration.minutes(1), failFast: true };
    use(app, { convergence, onDelete: OnDelete.DRAIN }, { priority: outer });

    assert.deepEqual(resourceOf(service).Properties.Convergence, {
      WaitFor: "SERVING",
      SoakSeconds: 0,
      FailFast: false,
    });
    assert.deepEqual(resourceOf(other).Properties.Convergence, { WaitFor: "SERVING", SoakSeconds: 60, FailFast: true });
    assert.equal(resourceOf(cluster).Properties.OnDelete, "WAIT");
  });

  test(`the nearest pre-deploy task is taken whole, at priorities ${outer} outside and ${inner} inside`, () => {
    const { stack, service } = shop();
    use(service, MIGRATE, { priority: inner });
    use(stack, { preDeployTask: { command: ["other"], timeout: Duration.minutes(1) } }, { priority: outer });
    assert.deepEqual(resourceOf(service).Properties.PreDeployTask, { Command: ["migrate"] });
  });
}

test("an inner aspect with no settings keeps the outer one's", () => {
  const { app, cluster, service } = shop();
  use(app, { ...MIGRATE, convergence: { strikes: 2 }, onDelete: OnDelete.DRAIN });
  use(cluster, { onDelete: undefined });
  use(service, { convergence: { strikes: null }, preDeployTask: null });
  const { Convergence, PreDeployTask } = resourceOf(service).Properties;
  assert.deepEqual([Convergence, PreDeployTask], [{ Strikes: 2 }, { Command: ["migrate"] }]);
  assert.equal(resourceOf(cluster).Properties.OnDelete, "DRAIN");
});

test("of two on one construct, the one added later wins", () => {
  const { service } = shop();
  use(service, { convergence: { strikes: 2, logLines: 5 } }, { priority: 900 });
  use(service, { convergence: { strikes: 4 } }, { priority: 100 });
  assert.deepEqual(resourceOf(service).Properties.Convergence, { Strikes: 4, LogLines: 5 });
});

test("one instance serves each service that it is added to", () => {
  const { stack, cluster, service } = shop();
  const services = [service, addService(stack, cluster, "Other")];
  const aspect = new UseSteady(MIGRATE);
  for (const each of services) {
    Aspects.of(each).add(aspect);
  }
  for (const each of services) {
    assert.deepEqual(resourceOf(each).Properties.PreDeployTask, { Command: ["migrate"] });
  }
});

test("another aspect can call it", () => {
  const { app, cluster, service } = shop();
  const aspect = new UseSteady({ convergence: { strikes: 2 } });
  Aspects.of(app).add({ visit: (node) => node.node.path.includes("/Web/") && aspect.visit(node) });
  assert.deepEqual(resourceOf(service).Properties.Convergence, { Strikes: 2 });
  assert.equal(resourceOf(cluster).Type, "AWS::ECS::Cluster");
});

test("keeps the members that an escape hatch has set", () => {
  const { service } = shop();
  service.node.defaultChild.addPropertyOverride("Convergence.LogLines", 5);
  use(service, { convergence: { strikes: 2 } });
  assert.deepEqual(resourceOf(service).Properties.Convergence, { LogLines: 5, Strikes: 2 });
});

test("refuses a pre-deploy task that several services would run", () => {
  const { app, cluster } = shop();
  addService(new Stack(app, "Jobs"), cluster, "Worker");
  use(app, MIGRATE);
  assert.throws(
    () => app.synth(),
    /would run once for each of 2 services \(Shop\/Web\/Service, Jobs\/Worker\/Service\)/,
  );
});

test("refuses a pre-deploy task that no service would run", () => {
  const { app, service } = shop();
  use(service.taskDefinition, MIGRATE);
  assert.throws(() => app.synth(), /\[Shop\/WebTask\] UseSteady: preDeployTask would never run/);
});

test("refuses to leave a stage in its scope native", () => {
  const app = new App();
  clusterStack(new Stage(app, "Production"));
  use(app);
  assert.throws(() => app.synth(), /stage Production would keep native ECS types/);
});

test("a stage has only its own aspects", () => {
  const app = new App();
  const { stack, cluster } = clusterStack(new Stage(app, "Production"));
  const service = addService(stack, cluster);
  new Stack(new Stage(app, "WithoutEcs"), "Data");
  use(app, { convergence: { logLines: 5 } });
  use(Stage.of(stack), { convergence: { strikes: 2 } });
  app.synth();
  const { Type, Properties } = resourceOf(service);
  assert.deepEqual([Type, Properties.Convergence], [SERVICE, { Strikes: 2 }]);
});

test("warns of an aspect or an option that its construct has no use for", () => {
  const { stack, cluster, service } = shop();
  use(cluster, { convergence: { strikes: 2 } });
  use(service, { onDelete: OnDelete.DRAIN });
  use(ecs.Cluster.fromClusterArn(stack, "Imported", "arn:aws:ecs:eu-west-1:111122223333:cluster/shared"));
  const warnings = warningsIn(stack);
  assert.equal(warnings.length, 3);
  assert.match(warnings[0], /convergence has no effect on a cluster/);
  assert.match(warnings[1], /onDelete has no effect on a service/);
  assert.match(warnings[2], /defines no cluster or service/);
});

test("does not warn of a stack, or of options that are used", () => {
  const { app, stack, cluster, service } = shop();
  const empty = new Stack(app, "Empty");
  use(empty, { convergence: { strikes: 2 }, onDelete: OnDelete.DRAIN });
  use(cluster, { onDelete: OnDelete.DRAIN });
  use(service, { convergence: { strikes: 2 } });
  assert.deepEqual([...warningsIn(stack), ...warningsIn(empty)], []);
});
