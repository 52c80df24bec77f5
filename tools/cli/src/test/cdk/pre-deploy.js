// Two services in a nested stack, of which one has a pre-deploy task with a task definition in the parent stack.
const { Aspects, NestedStack } = require("aws-cdk-lib");
const ecs = require("aws-cdk-lib/aws-ecs");
const secretsmanager = require("aws-cdk-lib/aws-secretsmanager");
const { UseSteady } = require("steady-cdk");
const { app, addContainer, clusterStack, fargateWorker, webService } = require("./support");

const { stack, cluster } = clusterStack("Shop");
const migration = new ecs.FargateTaskDefinition(stack, "Migration");
const secrets = { PASSWORD: ecs.Secret.fromSecretsManager(new secretsmanager.Secret(stack, "Owner")) };
const container = addContainer(migration, { command: ["migrate"], secrets });

const services = { stack: new NestedStack(stack, "Services"), cluster };
const web = webService(services);
fargateWorker(services);

Aspects.of(app).add(new UseSteady());
Aspects.of(web).add(new UseSteady({ preDeployTask: { container } }));

app.synth();
