const assert = require("node:assert/strict");
const { test } = require("node:test");
const { CfnParameter, Duration, Fn, Lazy, Token } = require("aws-cdk-lib");
const { UseSteady } = require("steady-cdk");
const { propertiesWith } = require("./support");

test("options that are absent or empty add nothing", () => {
  const absent = { convergence: null, onDelete: null, preDeployTask: null };
  for (const props of [undefined, null, {}, absent, { convergence: {} }, { convergence: { soak: undefined } }]) {
    assert.deepEqual(propertiesWith(props), {
      cluster: {},
      service: { Cluster: { Ref: "Cluster" }, TaskDefinition: "shop:1" },
    });
  }
});

test("a token can stand for any value", () => {
  const { cluster, service } = propertiesWith((stack) => {
    const number = new CfnParameter(stack, "Number", { type: "Number" }).valueAsNumber;
    const text = new CfnParameter(stack, "Text").valueAsString;
    const list = new CfnParameter(stack, "List", { type: "CommaDelimitedList" }).valueAsList;
    return {
      onDelete: text,
      convergence: {
        waitFor: text,
        failFast: Fn.conditionIf("IsProduction", true, false),
        strikes: number,
        soak: Duration.seconds(number),
        logLines: Lazy.number({ produce: () => 7 }),
      },
      preDeployTask: { command: list, containerName: text, environment: { URL: `db://${text}` } },
    };
  });
  assert.equal(cluster.OnDelete.Ref, "Text");
  assert.deepEqual(service.Convergence, {
    WaitFor: { Ref: "Text" },
    FailFast: { "Fn::If": ["IsProduction", true, false] },
    Strikes: { Ref: "Number" },
    SoakSeconds: { Ref: "Number" },
    LogLines: 7,
  });
  assert.deepEqual(service.PreDeployTask, {
    Command: { Ref: "List" },
    ContainerName: { Ref: "Text" },
    Environment: [{ Name: "URL", Value: { "Fn::Join": ["", ["db://", { Ref: "Text" }]] } }],
  });
});

const token = Token.asNumber(Fn.ref("Number"));

const REFUSED = [
  [{ convergence: { SoakSeconds: 60 } }, 'props.convergence has no option "SoakSeconds". Use soak.'],
  [{ convergence: { soakSeconds: 60 } }, 'props.convergence has no option "soakSeconds". Use soak.'],
  [{ Convergence: {} }, 'props has no option "Convergence". Use convergence.'],
  [{ soak: 60 }, 'props has no option "soak". Its options are convergence, onDelete, preDeployTask.'],
  [{ preDeployTask: { ContainerName: "app" } }, 'has no option "ContainerName". Use containerName.'],
  ["DRAIN", "props must be a plain object"],
  [{ convergence: [] }, "props.convergence must be a plain object"],
  [{ convergence: Fn.conditionIf("IsProduction", {}, {}) }, "props.convergence must be a plain object"],
  [{ preDeployTask: true }, "props.preDeployTask must be a plain object"],
  [{ onDelete: "drain" }, 'props.onDelete must be one of WAIT, DRAIN, not "drain".'],
  [{ convergence: { waitFor: "" } }, 'waitFor must be one of ACCEPTED, SERVING, STABLE, not "".'],
  [{ convergence: { failFast: "false" } }, 'failFast must be true or false, not "false".'],
  [{ convergence: { strikes: 1.5 } }, "strikes must be a whole number from 1 to 1000, not 1.5."],
  [{ convergence: { strikes: "3" } }, 'strikes must be a whole number from 1 to 1000, not "3".'],
  [{ convergence: { logLines: Number.NaN } }, "logLines must be a whole number from 0 to 100, not NaN."],
  [{ convergence: { soak: 60 } }, "soak must be a Duration, such as Duration.seconds(60)."],
  [
    { convergence: { soak: Duration.millis(1500) } },
    "soak must be a whole number of seconds from 0 to 86400, not 1.5.",
  ],
  [{ convergence: { soak: Duration.minutes(token) } }, "Give it as Duration.seconds(token)."],
  [{ preDeployTask: { command: "./manage.py migrate" } }, "command must be a list of strings"],
  [{ preDeployTask: { command: [] } }, "command must not be empty"],
  [{ preDeployTask: { command: ["migrate", 2] } }, "command[1] must be a string, not number."],
  [{ preDeployTask: { environment: { URL: undefined } } }, "environment.URL must be a string, not undefined."],
  [{ preDeployTask: { environment: { "": "a" } } }, "environment's names must not be empty."],
  [{ preDeployTask: { environment: [{ Name: "A", Value: "b" }] } }, "environment must be a plain object"],
  [{ preDeployTask: { environment: new Map([["A", "b"]]) } }, "environment must be a plain object"],
  [{ preDeployTask: { containerName: "" } }, "containerName must not be empty."],
  [{ preDeployTask: { container: "app" } }, "container must be a ContainerDefinition. For a name, use containerName."],
  [{ preDeployTask: { taskDefinition: "shop:1" } }, "use TaskDefinition.fromTaskDefinitionArn."],
];

for (const [props, expected] of REFUSED) {
  test(`says: ${expected}`, () => {
    assert.throws(
      () => new UseSteady(props),
      ({ message }) => message.startsWith("UseSteady: props") && message.includes(expected),
    );
  });
}
