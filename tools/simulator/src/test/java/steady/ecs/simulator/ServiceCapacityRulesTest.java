package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a service is refused for in its capacity providers, placement, percentages and kind of load balancer. */
class ServiceCapacityRulesTest extends SimulatorTestBase {
    private static final String NOT_ON_CLUSTER = "capacity provider that is not associated with the cluster";

    @Test
    void aClusterCreatedWithProvidersHasNoOthersUntilTheyArePut() {
        account.assumeExternalResources();
        ecs.createCluster(request -> request.clusterName("listed").capacityProviders("FARGATE"));
        pass(30);
        assertInvalid(() -> create(by("listed", "FARGATE-SPOT")), NOT_ON_CLUSTER);
        assertInvalid(() -> create(by("listed", "FARGATE_SPOT")), NOT_ON_CLUSTER);

        putProviders("cluster: 'listed', capacityProviders: ['FARGATE', 'FARGATE_SPOT']");
        assertThat(create(by("listed", "FARGATE_SPOT")).capacityProviderStrategy())
                .hasSize(1);
    }

    @Test
    void anyProviderIsAssumedOnAClusterThatListedNone() {
        account.assumeExternalResources();

        assertThat(create(by("shop", "pool")).capacityProviderStrategy()).hasSize(1);
        assertThat(create(by("elsewhere", "pool")).capacityProviderStrategy()).hasSize(1);
    }

    @Test
    void aManagedInstancesProviderIsAssumedToHaveAttachedItself() {
        account.assumeExternalResources();
        ecs.createCluster(request -> request.clusterName("listed").capacityProviders("FARGATE"));
        register("family: 'managed', requiresCompatibilities: ['MANAGED_INSTANCES']");

        assertThat(create(by("listed", "pool") + ", taskDefinition: 'managed'").status())
                .isEqualTo("ACTIVE");
    }

    @Test
    void aNewServiceNeedsRoomToRoll() {
        assertInvalid(() -> create("deploymentConfiguration: {maximumPercent: 100}"), "cannot be 100");

        assertThat(create("deploymentConfiguration: {maximumPercent: 100, minimumHealthyPercent: 50}")
                        .status())
                .isEqualTo("ACTIVE");
    }

    @Test
    void aLoadBalancerIsATargetGroupOrOnInstancesAClassicOne() {
        String classic = "loadBalancers: [{loadBalancerName: 'elb', containerName: 'app', containerPort: 80%s}]";

        assertInvalid(() -> create(classic.formatted("")), "Classic Load Balancers are not supported with Fargate");
        assertInvalid(() -> create(classic.formatted(", targetGroupArn: 'arn:tg'")), "cannot both be specified");
        assertThat(create(ON_EC2 + ", " + classic.formatted("")).loadBalancers())
                .hasSize(1);
    }

    @Test
    void placementRulesTakeOnlyTheirOwnArguments() {
        assertInvalid(() -> create(ON_EC2 + ", placementStrategy: [{type: 'binpack', field: 'disk'}]"), "'disk'");
        assertInvalid(() -> create(ON_EC2 + ", placementStrategy: [{type: 'random', field: 'cpu'}]"), "random field");
        assertInvalid(
                () -> create(ON_EC2 + ", placementConstraints: [{type: 'distinctInstance', expression: 'x'}]"),
                "expression should not be specified");
        assertThat(create(ON_EC2 + ", placementStrategy: [{type: 'binpack', field: 'Memory'}, {type: 'random'}]")
                        .placementStrategy())
                .hasSize(2);
    }

    private static String by(String cluster, String provider) {
        return "cluster: '" + cluster + "', launchType: null, capacityProviderStrategy: [{capacityProvider: '"
                + provider + "', weight: 1}]";
    }
}
