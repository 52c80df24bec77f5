// A web service that migrates its database before each release, on a cluster in another stack.
import { App, Aspects, Duration, Stack, Tags } from "aws-cdk-lib";
import * as ec2 from "aws-cdk-lib/aws-ec2";
import * as ecs from "aws-cdk-lib/aws-ecs";
import * as patterns from "aws-cdk-lib/aws-ecs-patterns";
import { OnDelete, UseSteady, WaitFor } from "steady-cdk";

const app = new App();
Tags.of(app).add("team", "shop");

const platform = new Stack(app, "Platform");
const vpc = new ec2.Vpc(platform, "Vpc", { maxAzs: 2, natGateways: 1 });
const cluster = new ecs.Cluster(platform, "Cluster", { vpc, enableFargateCapacityProviders: true });

const shop = new Stack(app, "Shop");
const web = new patterns.ApplicationLoadBalancedFargateService(shop, "Web", {
  cluster,
  desiredCount: 2,
  minHealthyPercent: 100,
  circuitBreaker: { rollback: true },
  taskImageOptions: { image: ecs.ContainerImage.fromRegistry("public.ecr.aws/nginx/nginx:1.27") },
});
web.service
  .autoScaleTaskCount({ minCapacity: 2, maxCapacity: 6 })
  .scaleOnCpuUtilization("Cpu", { targetUtilizationPercent: 60 });

// Every cluster and service of the app gets Steady's types, and these settings.
Aspects.of(app).add(
  new UseSteady({
    convergence: { waitFor: WaitFor.SERVING, soak: Duration.seconds(30) },
    onDelete: OnDelete.DRAIN,
  }),
);

// The nearest scope wins, member by member: this service soaks for longer, and keeps the app's waitFor.
Aspects.of(web).add(
  new UseSteady({
    convergence: { soak: Duration.minutes(2) },
    preDeployTask: {
      container: web.taskDefinition.defaultContainer,
      command: ["sh", "-c", "echo Migrating to version $SCHEMA_VERSION"],
      environment: { SCHEMA_VERSION: "2" },
      timeout: Duration.minutes(10),
    },
  }),
);

app.synth();
