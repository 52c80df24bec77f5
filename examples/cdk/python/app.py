"""A web service that migrates its database before each release, on a cluster in another stack."""

from aws_cdk import App, Aspects, Duration, Stack, Tags
from aws_cdk import aws_ec2 as ec2
from aws_cdk import aws_ecs as ecs
from aws_cdk import aws_ecs_patterns as patterns
from steady_cdk import Convergence, OnDelete, PreDeployTask, UseSteady, WaitFor

app = App()
Tags.of(app).add("team", "shop")

platform = Stack(app, "Platform")
vpc = ec2.Vpc(platform, "Vpc", max_azs=2, nat_gateways=1)
cluster = ecs.Cluster(platform, "Cluster", vpc=vpc, enable_fargate_capacity_providers=True)

shop = Stack(app, "Shop")
web = patterns.ApplicationLoadBalancedFargateService(
    shop,
    "Web",
    cluster=cluster,
    desired_count=2,
    min_healthy_percent=100,
    circuit_breaker=ecs.DeploymentCircuitBreaker(rollback=True),
    task_image_options=patterns.ApplicationLoadBalancedTaskImageOptions(
        image=ecs.ContainerImage.from_registry("public.ecr.aws/nginx/nginx:1.27"),
    ),
)
scaling = web.service.auto_scale_task_count(min_capacity=2, max_capacity=6)
scaling.scale_on_cpu_utilization("Cpu", target_utilization_percent=60)

# Every cluster and service of the app gets Steady's types, and these settings.
Aspects.of(app).add(
    UseSteady(
        convergence=Convergence(wait_for=WaitFor.SERVING, soak=Duration.seconds(30)),
        on_delete=OnDelete.DRAIN,
    )
)

# The nearest scope wins, member by member: this service soaks for longer, and keeps the app's wait_for.
Aspects.of(web).add(
    UseSteady(
        convergence=Convergence(soak=Duration.minutes(2)),
        pre_deploy_task=PreDeployTask(
            container=web.task_definition.default_container,
            command=["sh", "-c", "echo Migrating to version $SCHEMA_VERSION"],
            environment={"SCHEMA_VERSION": "2"},
            timeout=Duration.minutes(10),
        ),
    )
)

app.synth()
