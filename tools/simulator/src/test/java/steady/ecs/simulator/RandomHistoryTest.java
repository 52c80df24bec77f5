package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.SeededRandom;

/** Whatever happened before, a healthy deployment converges and a delete leaves nothing. */
class RandomHistoryTest extends SimulatorTestBase {
    private static final int HISTORIES = Boolean.getBoolean("steady.thorough") ? 300 : 30;
    private static final List<String> KINDS = List.of(
            "launchType: 'FARGATE'", BALANCED, ON_EC2, ON_EC2 + ", placementConstraints: [{type: 'distinctInstance'}]");
    private static final List<String> SETTINGS = List.of(
            "strategy: 'ROLLING', minimumHealthyPercent: 50, maximumPercent: 110",
            "strategy: 'BLUE_GREEN', bakeTimeInMinutes: 2",
            "strategy: 'CANARY'",
            "deploymentCircuitBreaker: {enable: true, rollback: true}",
            "deploymentCircuitBreaker: {enable: true, thresholdConfiguration: {type: 'COUNT', value: 1}}");

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static JsonNode ofWeb(String members) {
        return json("cluster: 'shop', service: 'web', " + members);
    }

    @Test
    void everyHistoryCanBeRepairedAndDeleted() {
        for (int seed = 0; seed < HISTORIES; seed++) {
            Account subject = server.newAccount(seed);
            Random random = new SeededRandom(seed).fork();
            subject.assumeExternalResources();
            subject.call(
                    "CreateService",
                    json("cluster: 'shop', serviceName: 'web', desiredCount: 3, launchType: 'FARGATE', " + NETWORK
                            + ", " + pick(random, KINDS) + ", taskDefinition: 'web:1'"));
            IntStream.range(0, 12).forEach(step -> applyRandomChange(subject, random));

            subject.call(
                    "UpdateService",
                    ofWeb("taskDefinition: 'web:9', desiredCount: 4, deploymentConfiguration: {maximumPercent: 200}"));
            subject.advance(Duration.ofHours(3));
            assertThat(subject.steadySince("web")).as("seed %d", seed).isPresent();
            assertThat(subject.tasks().stream().filter(task -> !task.isStopped()))
                    .as("seed %d", seed)
                    .hasSize(4)
                    .allMatch(task -> task.taskDefinition().endsWith("web:9"));

            subject.call("DeleteService", ofWeb("force: true"));
            subject.advance(Duration.ofMinutes(10));
            assertThat(subject.call("DeleteCluster", json("cluster: 'shop'"))
                            .at("/cluster/status")
                            .asText())
                    .isEqualTo("INACTIVE");
            server.remove(subject);
        }
    }

    private static void applyRandomChange(Account subject, Random random) {
        String revision = "web:" + random.nextInt(1, 4);
        switch (random.nextInt(6)) {
            case 0 -> subject.inject(pick(random, List.of(Fault.values())), revision);
            case 1 -> subject.call("UpdateService", ofWeb("desiredCount: " + random.nextInt(30)));
            case 2 -> subject.call("UpdateService", ofWeb("deploymentConfiguration: {" + pick(random, SETTINGS) + "}"));
            case 3 ->
                Json.texts(subject.call("ListContainerInstances", json("cluster: 'shop'"))
                                .path("containerInstanceArns"))
                        .stream()
                        .limit(1)
                        .forEach(instance -> takeAway(subject, instance, random));
            default -> subject.call("UpdateService", ofWeb("taskDefinition: '" + revision + "'"));
        }
        subject.advance(Duration.ofSeconds(random.nextInt(400)));
    }

    private static void takeAway(Account subject, String instance, Random random) {
        if (random.nextBoolean()) {
            subject.terminateInstance(instance);
        } else {
            subject.call(
                    "UpdateContainerInstancesState",
                    json("cluster: 'shop', status: 'DRAINING', containerInstances: ['" + instance + "']"));
        }
    }
}
