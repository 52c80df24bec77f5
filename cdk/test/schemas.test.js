// The package must offer all that the schemas allow, and nothing that they refuse.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");
const { App, Duration, Stack } = require("aws-cdk-lib");
const ecs = require("aws-cdk-lib/aws-ecs");
const steady = require("steady-cdk");
const { propertiesWith } = require("./support");

const read = (file) => readFileSync(join(process.env.STEADY_ROOT, file), "utf8");
const cluster = JSON.parse(read("schemas/steady-ecs-cluster.json"));
const service = JSON.parse(read("schemas/steady-ecs-service.json"));
// What jsii offers to other languages.
const { types, version } = JSON.parse(readFileSync(require.resolve("steady-cdk/.jsii"), "utf8"));

const optionFor = (member) => member.replace(/Seconds$/, "").replace(/^./, (first) => first.toLowerCase());
const optionsOf = (struct) => types[`steady-cdk.${struct}`].properties.map(({ name }) => name);

const imported = ecs.TaskDefinition.fromTaskDefinitionArn(new Stack(new App(), "Shop"), "Migration", "migration:1");
const SAMPLES = {
  Command: [["migrate"], ["migrate"]],
  Environment: [{ A: "b" }, [{ Name: "A", Value: "b" }]],
  ContainerName: ["app", "app"],
  TaskDefinition: [imported, "migration:1"],
};

const asOption = (member, value) => (member.endsWith("Seconds") ? Duration.seconds(value) : value);

/** Pairs of an option's value and the template's. */
function samplesOf(member, schema) {
  const values = schema.enum ?? { integer: [schema.minimum, schema.maximum], boolean: [true, false] }[schema.type];
  return values?.map((value) => [asOption(member, value), value]) ?? [SAMPLES[member]];
}

for (const struct of ["Convergence", "PreDeployTask"]) {
  const members = service.definitions[struct].properties;
  const propsWith = (member, value) => ({ [optionFor(struct)]: { [optionFor(member)]: value } });

  test(`${struct} has an option for each member of the schema`, () => {
    const options = optionsOf(struct).filter((option) => option !== "container");
    assert.deepEqual(options.sort(), Object.keys(members).map(optionFor).sort());
  });

  for (const [member, schema] of Object.entries(members)) {
    test(`${struct}.${member} takes the schema's values, and no others`, () => {
      for (const [option, expected] of samplesOf(member, schema)) {
        assert.deepEqual(propertiesWith(propsWith(member, option)).service[struct], { [member]: expected });
      }
      // A Duration cannot be negative.
      const outside = [schema.minimum - 1, schema.maximum + 1].filter((n) => n >= 0 || !member.endsWith("Seconds"));
      for (const value of schema.type === "integer" ? outside : []) {
        assert.throws(() => new steady.UseSteady(propsWith(member, asOption(member, value))), /must be a whole number/);
      }
    });
  }
}

test("the aspect has an option for each property that the CDK's L1 constructs lack", (context) => {
  const stack = new Stack(new App(), "Shop");
  const native = [new ecs.CfnCluster(stack, "Cluster"), new ecs.CfnService(stack, "Service")]
    .flatMap(({ cfnProperties }) => Object.keys(cfnProperties))
    .map((name) => name.toLowerCase());
  if (!native.includes("monitoring")) {
    return context.skip("this CDK is older than some native properties");
  }
  const own = [cluster, service]
    .flatMap(({ properties, readOnlyProperties }) =>
      Object.keys(properties).filter((name) => !readOnlyProperties.includes(`/properties/${name}`)),
    )
    // GatewayConnectors is native, but newer than the example's CDK.
    .filter((name) => !native.includes(name.toLowerCase()) && name !== "GatewayConnectors");
  assert.deepEqual(optionsOf("UseSteadyProps").sort(), own.map(optionFor).sort());
});

test("the enums have the schemas' values", () => {
  assert.deepEqual(Object.values(steady.WaitFor), service.definitions.Convergence.properties.WaitFor.enum);
  assert.deepEqual(Object.values(steady.OnDelete), cluster.properties.OnDelete.enum);
  for (const onDelete of cluster.properties.OnDelete.enum) {
    assert.deepEqual(propertiesWith({ onDelete }).cluster, { OnDelete: onDelete });
  }
});

test("an environment variable has only a name and a value", () => {
  assert.deepEqual(Object.keys(service.definitions.EnvironmentVariable.properties), ["Name", "Value"]);
});

test("a task with no members gets the schema's default time-out", () => {
  const { TimeoutSeconds } = propertiesWith({ preDeployTask: {} }).service.PreDeployTask;
  assert.ok(
    service.definitions.PreDeployTask.properties.TimeoutSeconds.description.endsWith(`Default ${TimeoutSeconds}.`),
  );
});

test("the package has Steady's version", () => {
  assert.equal(version, read("pom.xml").match(/<artifactId>steady-ecs<\/artifactId>\s*<version>(.*?)</)[1]);
});

test("the package is built with the oldest CDK that it accepts", () => {
  const { peerDependencies, devDependencies } = require("steady-cdk/package.json");
  for (const [name, range] of Object.entries(peerDependencies)) {
    assert.equal(range, `^${devDependencies[name]}`);
  }
});
