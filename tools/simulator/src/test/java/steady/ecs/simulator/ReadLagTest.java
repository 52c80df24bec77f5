package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.simulator.scenario.LaggingReads;

class ReadLagTest extends SimulatorTestBase {
    @ParameterizedTest
    @ValueSource(ints = {3, 20, 300})
    void aWriteShowsAfterExactlyTheLag(int lag) {
        account.lagReads(Duration.ofSeconds(lag));
        pass(1);
        create("");
        pass(1);
        account.call("UpdateService", json("cluster: 'shop', service: 'web', desiredCount: 5"));

        assertThat(await(() -> !described().isEmpty())).isEqualTo(lag - 1);
        assertThat(service().desiredCount()).isEqualTo(2);
        assertThat(ecs.listServices(request -> request.cluster("shop")).serviceArns())
                .hasSize(1);
        pass(1);
        assertThat(service().desiredCount()).isEqualTo(5);
    }

    @Test
    void onlyTheChosenReadsLag() {
        account.lagReads(Duration.ofMinutes(2), LaggingReads.CLUSTERS, LaggingReads.SERVICES);
        create("");
        awaitSteady();

        assertThat(described()).isEmpty();
        assertThat(ecs.describeClusters(request -> request.clusters("shop")).clusters())
                .allMatch(cluster -> cluster.activeServicesCount() == 0);
        assertThat(describeTasks(DesiredStatus.RUNNING)).hasSize(2);
    }

    @Test
    void aDeletedServiceAndItsTasksStayVisibleForTheLag() {
        createSteady("");
        account.lagReads(Duration.ofMinutes(5));
        delete();
        pass(299);

        assertThat(account.tasksLeft()).isZero();
        assertThat(service().status()).isEqualTo("ACTIVE");
        assertThat(ecs.listTasks(request -> request.cluster("shop").serviceName("web"))
                        .taskArns())
                .hasSize(2);
        pass(120);
        assertThat(service().status()).isEqualTo("INACTIVE");
        assertThat(describeTasks(DesiredStatus.STOPPED)).hasSize(2);
    }

    @Test
    void aNewTaskDefinitionCannotBeDescribedButCanBeUsed() {
        account.lagReads(Duration.ofSeconds(3), LaggingReads.TASK_DEFINITIONS);
        String fresh = register("");

        assertRefused(() -> statusOf(fresh), "ClientException", "Unable to describe task definition");
        assertThat(statusOf(v1)).isEqualTo("ACTIVE");
        assertThat(create("taskDefinition: '" + fresh + "'").taskDefinition()).isEqualTo(fresh);
        pass(3);
        ecs.deregisterTaskDefinition(request -> request.taskDefinition(fresh));
        assertThat(statusOf(fresh)).isEqualTo("ACTIVE");
        pass(3);
        assertThat(statusOf(fresh)).isEqualTo("INACTIVE");
    }

    @Test
    void aLagOfZeroEndsItAndNoneIsLongerThanFiveMinutes() {
        account.lagReads(Duration.ofMinutes(5));
        create("");
        account.lagReads(Duration.ZERO);

        assertThat(described()).hasSize(1);
        assertThatIllegalArgumentException().isThrownBy(() -> account.lagReads(Duration.ofSeconds(301)));
    }

    private String statusOf(String definition) {
        return ecs.describeTaskDefinition(request -> request.taskDefinition(definition))
                .taskDefinition()
                .statusAsString();
    }

    private List<Service> described() {
        return ecs.describeServices(request -> request.cluster("shop").services("web"))
                .services();
    }
}
