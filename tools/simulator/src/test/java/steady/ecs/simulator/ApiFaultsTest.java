package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.ecs.model.DescribeServicesResponse;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.ListTasksResponse;
import software.amazon.awssdk.services.ecs.model.ServerException;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.ApiFaults.Kind;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

class ApiFaultsTest extends SimulatorTestBase {
    private List<String> outcomes() {
        return account.calls().stream().map(Call::outcome).toList();
    }

    private DescribeServicesResponse describe() {
        return ecs.describeServices(request -> request.cluster("shop").services("web"));
    }

    @Test
    void clusterWritesShareABucketOfTwentyThatRefillsOnceASecond() {
        account.setApiFaults(ApiFaults.none().withRateLimits());
        Runnable update = () -> ecs.updateCluster(request -> request.cluster("shop"));
        IntStream.range(0, 20).forEach(index -> ecs.createCluster(request -> request.clusterName("c" + index)));

        assertRefused(update, "ThrottlingException", "Rate exceeded");
        assertThat(ecs.listClusters().clusterArns()).hasSize(21);
        pass(1);
        update.run();
        assertRefused(update, "ThrottlingException", "Rate exceeded");
    }

    @Test
    void aLostReplyTakesEffectAndADroppedConnectionDoesNot() {
        account.setApiFaults(ApiFaults.none().with(Kind.DROPPED_CONNECTION, 1));
        assertThatThrownBy(() -> create("")).isInstanceOf(SdkClientException.class);
        assertThat(account.rollouts()).isEmpty();

        account.setApiFaults(ApiFaults.none().with(Kind.LOST_REPLY, 1));
        assertThatThrownBy(() -> create("clientToken: 'a'")).isInstanceOf(SdkClientException.class);
        assertThat(service().status()).isEqualTo("ACTIVE");
        assertThat(outcomes()).contains(Call.DROPPED, Call.REPLY_LOST);
    }

    @Test
    void scriptedErrorsRunOut() {
        account.failNext("ListClusters", 2, ApiException.serverError());

        assertThatThrownBy(ecs::listClusters).isInstanceOf(ServerException.class);
        assertThatThrownBy(ecs::listClusters).isInstanceOf(ServerException.class);
        assertThat(ecs.listClusters().clusterArns()).hasSize(1);
    }

    @Test
    void aHungCallCostsVirtualTime() {
        Instant before = account.now();
        account.setApiFaults(ApiFaults.none().with(Kind.HUNG_CALL, 1).withHangTime(Duration.ofSeconds(25)));

        assertThatThrownBy(ecs::listClusters).isInstanceOf(SdkClientException.class);
        assertThat(account.now()).isAfterOrEqualTo(before.plusSeconds(25));
    }

    @Test
    void aHeldSocketOutlastsTheClientAndBlocksNobodyElse() {
        account.injectNext("ListClusters", 1, Kind.HELD_SOCKET);

        assertThatThrownBy(() -> ecs.listClusters(request ->
                        request.overrideConfiguration(settings -> settings.apiCallTimeout(Duration.ofSeconds(1)))))
                .isInstanceOf(ApiCallTimeoutException.class);
        assertThat(ecs.describeClusters(request -> request.clusters("shop")).clusters())
                .hasSize(1);
    }

    @Test
    void staleReadsTrailWritesByNoMoreThanTheBound() {
        account.setApiFaults(ApiFaults.none().with(Kind.STALE_READ, 1).withStaleness(Duration.ofSeconds(20)));
        create("");
        pass(20);

        assertThat(describe().failures()).extracting(Failure::reason).containsExactly("MISSING");
        assertRefused(this::delete, "ServiceNotFoundException", "");
        pass(1);
        assertThat(update("desiredCount: 3").desiredCount()).isEqualTo(3);
        assertThat(service().desiredCount()).isEqualTo(2);
        pass(21);
        assertThat(service().desiredCount()).isEqualTo(3);
    }

    @Test
    void shortPagesStillAddUp() {
        createSteady("desiredCount: 9");
        account.setApiFaults(ApiFaults.none().with(Kind.SHORT_PAGE, 0.9));
        List<ListTasksResponse> pages = ecs.listTasksPaginator(request -> request.cluster("shop")).stream()
                .toList();

        assertThat(pages).hasSizeGreaterThan(1);
        assertThat(pages.stream().flatMap(page -> page.taskArns().stream()))
                .hasSize(9)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "SERVICE_LINKED_ROLE, InvalidParameterException, Unable to assume the service linked role",
        "TARGET_GROUP_NOT_ATTACHED, InvalidParameterException, arn:tg does not have an associated load balancer",
        "LOAD_BALANCER_ROLE, InvalidParameterException, validate the specified targetGroupArn",
        "CLUSTER_NOT_FOUND, ClusterNotFoundException, Cluster not found",
        "PASS_ROLE, AccessDeniedException, is not authorized to perform: iam:PassRole",
        "NAME_STILL_TAKEN, InvalidParameterException, not idempotent"
    })
    void aPropagationErrorLastsFromTheFirstCallItMeets(Propagation what, String code, String message) {
        register("executionRoleArn: 'exec'");
        Runnable create = () -> create("taskDefinition: 'web', " + BALANCED);
        account.propagate(what, Duration.ofSeconds(60));
        pass(600);

        assertRefused(create, code, message);
        pass(59);
        assertRefused(create, code, message);
        pass(1);
        create.run();
    }

    @Test
    void anInfrastructureRoleCannotBeAssumedOnCreateOrUpdateForAWhile() {
        String lattice =
                "vpcLatticeConfigurations: [{roleArn: 'arn:role', targetGroupArn: 'arn:tg', portName: 'http'}]";
        account.propagate(Propagation.INFRASTRUCTURE_ROLE, Duration.ofSeconds(20));

        assertInvalid(() -> create(lattice), "unable to assume the configured ECS Infrastructure Role 'arn:role'");
        create("");
        assertInvalid(() -> update(lattice), "Infrastructure Role");
        pass(20);
        assertThat(update(lattice).deployments().get(0).vpcLatticeConfigurations())
                .hasSize(1);
    }

    @Test
    void denialsCoverActionsTagsOnCreateAndTagKeys() {
        account.deny("ecs:List*");
        assertRefused(ecs::listClusters, "AccessDeniedException", "is not authorized to perform: ecs:ListClusters");

        account.allowOnly(List.of("ecs:CreateService"));
        assertRefused(() -> create("tags: [{key: 'team', value: 'a'}]"), "AccessDeniedException", "ecs:TagResource");

        account.allowEverything();
        account.denyTagKeys(key -> key.startsWith("steady:"));
        assertRefused(
                () -> create("tags: [{key: 'steady:request', value: 'a'}]"), "AccessDeniedException", "explicit deny");
        assertThat(create("tags: [{key: 'team', value: 'a'}]").tags()).hasSize(1);
    }

    @Test
    void outOfBandCallsMeetNoFaultAndLeaveNoRecord() {
        account.deny("ecs:*");
        account.setApiFaults(ApiFaults.none().with(Kind.THROTTLE, 1));
        account.clearCalls();

        assertThat(account.call("ListClusters", "{}").path("clusterArns")).hasSize(1);
        assertThatThrownBy(() -> account.call("DeleteCluster", "{\"cluster\": \"other\"}"))
                .isInstanceOfSatisfying(
                        ApiException.class, error -> assertThat(error.code()).isEqualTo("ClusterNotFoundException"));
        assertThat(account.calls()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "CLUSTER_NOT_ACTIVE, ClientException, Cluster was not ACTIVE.",
        "CAPACITY_PROVIDER_NOT_ACTIVE, InvalidParameterException, is not in an ACTIVE state",
        "CLUSTER_BUSY, UpdateInProgressException, busy state"
    })
    void puttingProvidersMeetsItsOwnPropagationErrors(Propagation what, String code, String message) {
        account.propagate(what, Duration.ofSeconds(30));

        assertRefused(() -> putProviders("capacityProviders: ['FARGATE']"), code, message);
        pass(30);
        putProviders("capacityProviders: ['FARGATE']");
        assertThat(ecs.describeCapacityProviders(request -> request.cluster("shop"))
                        .capacityProviders())
                .hasSize(1);
    }

    @Test
    void aStaleClusterShowsItsEarlierSettings() {
        account.injectNext("DescribeClusters", 1, Kind.STALE_READ);
        ecs.updateClusterSettings(request -> request.cluster("shop")
                .settings(setting -> setting.name("containerInsights").value("enabled")));
        Supplier<String> insights =
                () -> ecs.describeClusters(request -> request.clusters("shop").includeWithStrings("SETTINGS"))
                        .clusters()
                        .get(0)
                        .settings()
                        .get(0)
                        .value();

        assertThat(List.of(insights.get(), insights.get())).containsExactly("disabled", "enabled");
    }
}
