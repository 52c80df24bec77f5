package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

/** What a cluster's operations wait out: reads that trail, a refused call, and a namespace that is still attaching. */
class ClusterWaitsTest {
    private static final String INSIGHTS = "ClusterSettings: [{Name: 'containerInsights', Value: '%s'}]";
    private static final String NAMESPACE = "ServiceConnectDefaults: {Namespace: 'home'}";

    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    static Stream<Arguments> lags() {
        return Stream.of(20, 120, 300)
                .flatMap(
                        seconds -> Stream.of(true, false).map(tags -> Arguments.of(Duration.ofSeconds(seconds), tags)));
    }

    @ParameterizedTest
    @MethodSource("lags")
    void aRollbackUndoesASettingThatNoReadShowsYet(Duration lag, boolean tags) {
        fixture.prod.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.existing(INSIGHTS.formatted("enabled"));
        fixture.ecs.lagReads(lag);
        Operation update = fixture.prod.startUpdate(cluster(INSIGHTS.formatted("enhanced")));
        while (insights().equals("enabled")) {
            update.step();
        }

        succeeded(fixture.prod.rollBack());

        assertThat(insights()).isEqualTo("enabled");
    }

    @ParameterizedTest
    @EnumSource(names = {"TEMPLATE", "READ"})
    void aRollbackUndoesAnUpdateThatWasDeliveredAgainAfterItHadEnded(Readings.Previous previous) {
        fixture.prod.readings(Readings.DEFAULT.withPrevious(previous));
        fixture.existing(INSIGHTS.formatted("enabled"));
        succeeded(fixture.prod
                .startUpdate(cluster(INSIGHTS.formatted("enhanced")))
                .deliveringTwice(1, 1)
                .run());

        succeeded(fixture.prod.rollBack());

        assertThat(insights()).isEqualTo("enabled");
    }

    @Test
    void aRemovalThatWasRolledBackToAReadCanBeMadeAgain() {
        fixture.prod.readings(Readings.DEFAULT.withPrevious(Readings.Previous.READ));
        fixture.existing(INSIGHTS.formatted("enhanced"));
        succeeded(fixture.prod.update(cluster("")));
        succeeded(fixture.prod.rollBack());

        succeeded(fixture.prod.update(cluster("")));

        assertThat(insights()).isEqualTo("disabled");
    }

    @Test
    void aProviderThatARefusedTemplateDroppedIsDetachedByTheNextUpdate() {
        fixture.existing("CapacityProviders: ['FARGATE', 'FARGATE_SPOT']");
        failed(fixture.prod.update(cluster("CapacityProviders: ['FARGATE', 'no-such-pool']")), "InvalidRequest");

        succeeded(fixture.prod.update(cluster("CapacityProviders: ['FARGATE']")));

        assertThat(fixture.providers()).containsExactly("FARGATE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ListTasks", "ListServices"})
    void aDeleteIsNotEndedByAListThatLacksTheCluster(String operation) {
        fixture.existing("OnDelete: 'DRAIN'");
        fixture.run(1, "launchType: 'FARGATE'");
        fixture.ecs.failNext(operation, 1, new ApiException("ClusterNotFoundException", "Cluster not found."));

        succeeded(fixture.prod.delete());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void aDeleteIsNotEndedByAReadFromBeforeTheCreate() {
        fixture.ecs.lagReads(Duration.ofMinutes(5));
        fixture.prod.startCreate(cluster("CapacityProviders: ['pool-a']")).step();
        fixture.ecs.advance(Duration.ofMinutes(1));
        // A read that repeats the state before the last write shows the cluster once, and then reads lag again.
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        fixture.ecs.listen(exchange -> {
            if (exchange.call().operation().equals("DeleteCluster")) {
                fixture.ecs.setApiFaults(ApiFaults.none());
            }
        });

        succeeded(fixture.prod.undoCreate().orElseThrow());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void oneDeniedChangeFailsNoUpdateThatHasMadeAnother() {
        fixture.existing(INSIGHTS.formatted("enabled"));
        String operation = "PutClusterCapacityProviders";
        fixture.ecs.failNext(operation, 1, ApiException.accessDenied("ecs:" + operation, "*"));

        succeeded(fixture.prod.update(cluster(INSIGHTS.formatted("enhanced") + ", CapacityProviders: ['FARGATE']")));
    }

    @ParameterizedTest
    @MethodSource("lags")
    void aSettingThatIsRemovedAndAddedAgainIsLive(Duration lag, boolean tags) {
        fixture.prod.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.existing(INSIGHTS.formatted("enabled"));
        fixture.ecs.lagReads(lag);
        succeeded(fixture.prod.update(cluster("")));

        succeeded(fixture.prod.update(cluster(INSIGHTS.formatted("enabled"))));

        assertThat(insights()).isEqualTo("enabled");
    }

    @ParameterizedTest
    @MethodSource("lags")
    void aNewClusterIsWaitedForAndThenDeleted(Duration lag, boolean tags) {
        fixture.prod.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.ecs.lagReads(lag);

        succeeded(fixture.prod.create(cluster("")));
        succeeded(fixture.prod.delete());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void aRollbackLeavesASettingThatARefusedTemplateHappensToShare() {
        fixture.existing(INSIGHTS.formatted("enabled"));
        fixture.call("UpdateCluster", "{cluster: 'prod', settings: [{name: 'containerInsights', value: 'enhanced'}]}");
        failed(
                fixture.prod.update(cluster(INSIGHTS.formatted("enhanced") + ", Tags: [{Key: 'a*b'}]")),
                "InvalidRequest");

        succeeded(fixture.prod.rollBack());

        assertThat(insights()).isEqualTo("enhanced");
    }

    @Test
    void oneRefusedReadDoesNotFailACreate() {
        Operation create = fixture.prod.startCreate(cluster(""));
        create.step();
        fixture.ecs.failNext("DescribeClusters", 1, ApiException.expiredToken());

        succeeded(create.run());
    }

    @Test
    void anUpdateWaitsForItsNamespace() {
        fixture.existing("");

        succeeded(fixture.prod.update(cluster(NAMESPACE)));

        assertThat(fixture.live().at("/attachments/0/status").asText()).isEqualTo("ATTACHED");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNamespaceThatCannotBeAttachedIsNamedAsTheCause(boolean update) {
        if (update) {
            fixture.existing("");
        }
        fixture.ecs.failNextAttachment();

        Reply reply = update ? fixture.prod.update(cluster(NAMESPACE)) : fixture.prod.create(cluster(NAMESPACE));

        assertThat(failed(reply, "NotStabilized"))
                .contains("Service Connect namespace")
                .doesNotContain("Auto Scaling");
        succeeded(update ? fixture.prod.rollBack() : fixture.prod.undoCreate().orElseThrow());
    }

    private String insights() {
        return fixture.live().at("/settings/0/value").asText();
    }
}
