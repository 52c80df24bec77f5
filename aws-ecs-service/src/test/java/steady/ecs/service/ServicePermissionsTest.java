package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.PermissionUsage;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Each handler's permissions are those of the calls that it can make, and it needs no others. */
class ServicePermissionsTest {
    private static final String ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com/";
    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:service/";

    private final PermissionUsage usage = new PermissionUsage(ServiceFixture.HANDLERS);

    /** Tags on a create, passing roles, and the service-linked role on first use are checked by AWS. */
    @Test
    void create() {
        rollOutEveryWay(Action.CREATE);

        usage.assertExact(Action.CREATE, "ecs:TagResource", "iam:PassRole", "iam:CreateServiceLinkedRole");
    }

    @Test
    void update() {
        rollOutEveryWay(Action.UPDATE);
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.running("Tags: [{Key: 'a', Value: '1'}]");
            fixture.ecs.inject(Fault.SLOW_PULL, "shop:2");
            Operation cancelled =
                    fixture.web.startUpdate(fargate("TaskDefinition: 'shop:2', Tags: [{Key: 'b', Value: '2'}]"));
            IntStream.range(0, 4).forEach(step -> cancelled.step());
            succeeded(usage.record(Action.UPDATE, fixture.ecs, fixture.web::rollBack));
        }
        try (ServiceFixture fixture = withShortArn()) {
            fixture.web.readings(Readings.DEFAULT.withRollbackFlagSent(false));
            succeeded(usage.record(Action.UPDATE, fixture.ecs, () -> fixture.web.update(props("{DesiredCount: 1}"))));
        }

        usage.assertExact(Action.UPDATE, "iam:PassRole");
    }

    @Test
    void delete() {
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().with(TaskOutcome.Flag.OUTLIVES_ITS_SERVICE));
            fixture.running("");
            succeeded(usage.record(Action.DELETE, fixture.ecs, fixture.web::delete));
        }
        try (ServiceFixture fixture = withShortArn()) {
            succeeded(usage.record(Action.DELETE, fixture.ecs, fixture.web::delete));
            failed(
                    usage.record(
                            Action.DELETE, fixture.ecs, fixture.web.imported(ARN + "prod/gone", props("{}"))::delete),
                    "NotFound");
        }

        usage.assertExact(Action.DELETE);
    }

    @Test
    void readAndList() {
        try (ServiceFixture fixture = withShortArn()) {
            succeeded(usage.record(Action.READ, fixture.ecs, fixture.web::read));
            succeeded(usage.record(Action.LIST, fixture.ecs, () -> fixture.web.list(null)));
        }

        usage.assertExact(Action.READ);
        usage.assertExact(Action.LIST);
    }

    private void rollOutEveryWay(Action action) {
        failEveryLiveCheck(action);
        failTargetHealthOnInstances(action);
        assertThat(failed(
                        rollOut(action, fixture -> {
                            fixture.ecs.inject(Fault.HANGING_PRE_DEPLOY_TASK, "shop:2");
                            return "TaskDefinition: 'shop:2', PreDeployTask: {TimeoutSeconds: 60}";
                        }),
                        "NotStabilized"))
                .contains("ran out of time");
        succeeded(rollOut(action, fixture -> "TaskDefinition: 'shop:2', " + ServiceFixture.MIGRATES));
        assertThat(failed(
                        rollOut(
                                action,
                                fixture -> "TaskDefinition: '" + fixture.register("{image: '" + ECR + "shop:missing'}")
                                        + "'"),
                        "InvalidRequest"))
                .contains("does not exist in ECR");
        succeeded(rollOut(action, fixture -> {
            fixture.ecs.addPullThroughCache("hub");
            return "TaskDefinition: '" + fixture.register("{image: '" + ECR + "hub/nginx:1'}") + "'";
        }));
        assertThat(failed(
                        rollOut(action, fixture -> {
                            fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
                            return "TaskDefinition: 'shop:2', Convergence: {LogLines: 3, GraceSeconds: 0, Strikes: 1}";
                        }),
                        "NotStabilized"))
                .contains(" Log: ");
        failed(
                rollOut(action, fixture -> {
                    fixture.ecs.addCapacityProvider("pool", false);
                    fixture.call(
                            "PutClusterCapacityProviders",
                            "{cluster: 'prod', capacityProviders: ['pool'], defaultCapacityProviderStrategy: []}");
                    return "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'pool'}], Convergence: {PlacementGraceSeconds: 30}";
                }),
                "NotStabilized");
        succeeded(
                rollOut(
                        action,
                        fixture ->
                                "TaskDefinition: 'shop:2', DeploymentConfiguration: {Strategy: 'BLUE_GREEN', BakeTimeInMinutes: 1}"));
    }

    /** Each mistake leads to other reads. */
    private void failEveryLiveCheck(Action action) {
        for (Mistake mistake : Mistake.values()) {
            try (ExampleStack stack = new ExampleStack()) {
                if (action == Action.UPDATE) {
                    succeeded(stack.create("Convergence: {WaitFor: 'ACCEPTED'}"));
                }
                mistake.make(stack.ecs, "web");
                assertThat(failed(
                                usage.record(
                                        action, stack.ecs, action == Action.UPDATE ? stack::update : stack::create),
                                "NotStabilized"))
                        .contains(mistake.expectedInMessage());
            }
        }
    }

    /** The security groups of a task in bridge mode are its instance's, which takes reads of its own. */
    private void failTargetHealthOnInstances(Action action) {
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.ecs.addCapacityProvider("pool", true);
            fixture.call(
                    "PutClusterCapacityProviders",
                    "{cluster: 'prod', capacityProviders: ['pool'], defaultCapacityProviderStrategy: []}");
            IntStream.range(0, 2)
                    .forEach(
                            revision -> fixture.call(
                                    "RegisterTaskDefinition",
                                    "{family: 'bridge', containerDefinitions: [{name: 'app', image: 'nginx', memory: 128, portMappings: [{containerPort: 80}]}]}"));
            fixture.ecs.inject(Fault.FAILING_TARGET_HEALTH, "bridge:2");
            String onInstances =
                    "NetworkConfiguration: null, LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'pool'}], "
                            + ServiceFixture.BALANCED;
            if (action == Action.UPDATE) {
                succeeded(fixture.web.create(fargate("TaskDefinition: 'bridge:1', " + onInstances)));
            }
            ObjectNode template = fargate("TaskDefinition: 'bridge:2', " + onInstances);
            failed(record(action, fixture, template), "NotStabilized");
        }
    }

    /** @param setUp prepares the account, and gives the properties to change */
    private Reply rollOut(Action action, Function<ServiceFixture, String> setUp) {
        try (ServiceFixture fixture = new ServiceFixture()) {
            if (action == Action.UPDATE) {
                fixture.running("Convergence: {WaitFor: 'ACCEPTED'}");
            }
            return record(action, fixture, fargate(setUp.apply(fixture)));
        }
    }

    private Reply record(Action action, ServiceFixture fixture, ObjectNode template) {
        return usage.record(
                action,
                fixture.ecs,
                () -> action == Action.UPDATE ? fixture.web.update(template) : fixture.web.create(template));
    }

    private static ServiceFixture withShortArn() {
        ServiceFixture fixture = new ServiceFixture();
        fixture.ecs.useShortServiceArns(true);
        fixture.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', desiredCount: 0, deploymentController: {type: 'EXTERNAL'}}");
        fixture.web.imported(ARN + "web", props("{DesiredCount: 0}"));
        return fixture;
    }
}
