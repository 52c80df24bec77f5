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
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Each handler's permissions are those of the calls that it can make, and it needs no others. */
class ServicePermissionsTest {
    private static final String ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com/";
    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:service/";

    private final PermissionUsage ledger = new PermissionUsage(ServiceFixture.HANDLERS);

    /** Tags on a create, passing roles, and the service-linked role on first use are checked by AWS. */
    @Test
    void create() {
        rollOutEveryWay(Action.CREATE);

        ledger.assertExact(Action.CREATE, "ecs:TagResource", "iam:PassRole", "iam:CreateServiceLinkedRole");
    }

    @Test
    void update() {
        rollOutEveryWay(Action.UPDATE);
        try (ServiceFixture shop = new ServiceFixture()) {
            shop.running("Tags: [{Key: 'a', Value: '1'}]");
            shop.ecs.inject(Fault.SLOW_PULL, "shop:2");
            Operation cancelled =
                    shop.web.startUpdate(fargate("TaskDefinition: 'shop:2', Tags: [{Key: 'b', Value: '2'}]"));
            IntStream.range(0, 4).forEach(step -> cancelled.step());
            succeeded(ledger.record(Action.UPDATE, shop.ecs, shop.web::rollBack));
        }
        try (ServiceFixture shop = withShortArn()) {
            succeeded(ledger.record(Action.UPDATE, shop.ecs, () -> shop.web.update(props("{DesiredCount: 1}"))));
        }

        ledger.assertExact(Action.UPDATE, "iam:PassRole");
    }

    @Test
    void delete() {
        try (ServiceFixture shop = new ServiceFixture()) {
            shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().with(TaskOutcome.Quirk.OUTLIVES_ITS_SERVICE));
            shop.running("");
            succeeded(ledger.record(Action.DELETE, shop.ecs, shop.web::delete));
        }
        try (ServiceFixture shop = withShortArn()) {
            succeeded(ledger.record(Action.DELETE, shop.ecs, shop.web::delete));
        }

        ledger.assertExact(Action.DELETE);
    }

    @Test
    void readAndList() {
        try (ServiceFixture shop = withShortArn()) {
            succeeded(ledger.record(Action.READ, shop.ecs, shop.web::read));
            succeeded(ledger.record(Action.LIST, shop.ecs, () -> shop.web.list(null)));
        }

        ledger.assertExact(Action.READ);
        ledger.assertExact(Action.LIST);
    }

    private void rollOutEveryWay(Action action) {
        assertThat(failed(
                        rollOut(
                                action,
                                shop -> "TaskDefinition: '" + shop.register("{image: '" + ECR + "shop:missing'}")
                                        + "'"),
                        "InvalidRequest"))
                .contains("does not exist in ECR");
        succeeded(rollOut(action, shop -> {
            shop.ecs.addPullThroughCache("hub");
            return "TaskDefinition: '" + shop.register("{image: '" + ECR + "hub/nginx:1'}") + "'";
        }));
        assertThat(failed(
                        rollOut(action, shop -> {
                            shop.ecs.inject(Fault.CRASH_LOOP, "shop:2");
                            return "TaskDefinition: 'shop:2', Convergence: {LogLines: 3, GraceSeconds: 0, Strikes: 1}";
                        }),
                        "NotStabilized"))
                .contains(" Log: ");
        failed(
                rollOut(action, shop -> {
                    shop.ecs.addCapacityProvider("pool", false);
                    shop.call(
                            "PutClusterCapacityProviders",
                            "{cluster: 'prod', capacityProviders: ['pool'], defaultCapacityProviderStrategy: []}");
                    return "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'pool'}], Convergence: {PlacementGraceSeconds: 30}";
                }),
                "NotStabilized");
        succeeded(
                rollOut(
                        action,
                        shop ->
                                "TaskDefinition: 'shop:2', DeploymentConfiguration: {Strategy: 'BLUE_GREEN', BakeTimeInMinutes: 1}"));
    }

    /** @param scene prepares the account, and gives the properties to change */
    private Reply rollOut(Action action, Function<ServiceFixture, String> scene) {
        try (ServiceFixture shop = new ServiceFixture()) {
            if (action == Action.UPDATE) {
                shop.running("Convergence: {WaitFor: 'ACCEPTED'}");
            }
            ObjectNode template = fargate(scene.apply(shop));
            return ledger.record(
                    action,
                    shop.ecs,
                    () -> action == Action.UPDATE ? shop.web.update(template) : shop.web.create(template));
        }
    }

    private static ServiceFixture withShortArn() {
        ServiceFixture shop = new ServiceFixture();
        shop.ecs.useShortServiceArns(true);
        shop.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', desiredCount: 0, deploymentController: {type: 'EXTERNAL'}}");
        shop.web.imported(ARN + "web", props("{DesiredCount: 0}"));
        return shop;
    }
}
