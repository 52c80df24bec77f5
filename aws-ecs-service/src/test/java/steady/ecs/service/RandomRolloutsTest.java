package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Behaviour;
import steady.ecs.simulator.scenario.Launch;
import steady.ecs.simulator.scenario.TaskOutcome;

/**
 * Seeded creates and updates of 1 to 200 tasks, through the handlers on the simulator. In half of them every task crashes.
 * In the others a fault heals within the grace.
 */
class RandomRolloutsTest {
    private static final int ROLLOUTS = Boolean.getBoolean("steady.thorough") ? 500 : 50;
    private static final int FIRST_SEED = Integer.getInteger("steady.seed", 0);
    private static final int GRACE_SECONDS = 180;

    private enum Ending {
        HEALED_AND_PASSED,
        CRASHED_AND_FAILED,
        /** No task had crashed when the watch ended. Only SoakSeconds can catch these. */
        PASSED_BEFORE_THE_FIRST_CRASH,
        FALSE_SUCCESS,
        FALSE_FAILURE
    }

    private record Result(int seed, ObjectNode properties, Ending ending, String message) {}

    @Test
    void noneSucceedsOnceACrashIsVisibleAndNoneFailsForAFaultThatHeals() {
        List<Result> results = IntStream.range(FIRST_SEED, FIRST_SEED + ROLLOUTS)
                .mapToObj(RandomRolloutsTest::run)
                .toList();

        Map<Ending, Long> counts = results.stream()
                .collect(Collectors.groupingBy(
                        Result::ending, () -> new EnumMap<>(Ending.class), Collectors.counting()));
        System.out.println(ROLLOUTS + " random rollouts: " + counts);
        assertThat(results)
                .filteredOn(result -> result.ending() == Ending.FALSE_SUCCESS)
                .isEmpty();
        assertThat(results)
                .filteredOn(result -> result.ending() == Ending.FALSE_FAILURE)
                .isEmpty();
        assertThat(results)
                .filteredOn(result -> result.ending() == Ending.CRASHED_AND_FAILED)
                .isNotEmpty()
                .allSatisfy(result -> assertThat(result.message()).contains("keeps crashing"));
    }

    private static Result run(int seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        boolean heals = seed % 2 == 0;
        boolean balanced = random.nextBoolean();
        ObjectNode properties = fargate(balanced ? ServiceFixture.BALANCED : "").put("DesiredCount", size(random));
        try (ServiceFixture fixture = new ServiceFixture(seed)) {
            fixture.ecs.setDeregistrationDelay(Duration.ofSeconds(random.nextInt(heals ? 60 : 450)));
            fixture.ecs.behave("shop:2", heals ? healing(random, balanced) : crashing(random));
            Reply reply = random.nextBoolean()
                    ? update(fixture, properties)
                    : fixture.web.create(properties.put("TaskDefinition", "shop:2"));
            return new Result(seed, properties, endingOf(reply, heals, fixture), reply.message());
        }
    }

    private static Reply update(ServiceFixture fixture, ObjectNode properties) {
        ObjectNode before = properties.deepCopy();
        before.putObject("Convergence").put("WaitFor", "ACCEPTED");
        succeeded(fixture.web.create(before));
        fixture.ecs.advance(Duration.ofMinutes(10));
        return fixture.web.update(properties.put("TaskDefinition", "shop:2"));
    }

    private static Ending endingOf(Reply reply, boolean heals, ServiceFixture fixture) {
        if (heals) {
            return reply.isSuccess() ? Ending.HEALED_AND_PASSED : Ending.FALSE_FAILURE;
        }
        if (!reply.isSuccess()) {
            return Ending.CRASHED_AND_FAILED;
        }
        boolean crashWasVisible = fixture.tasksOf("shop:2").stream()
                .anyMatch(task -> task.stoppingAt().isPresent());
        return crashWasVisible ? Ending.FALSE_SUCCESS : Ending.PASSED_BEFORE_THE_FIRST_CRASH;
    }

    /** Tasks crash after 1 to 500 s. One that ran for twice as long as all before it could not be told from a sound one. */
    private static Behaviour crashing(Random random) {
        int shortest = 1 + (int) (330 * Math.pow(random.nextDouble(), 2));
        int longest = shortest + random.nextInt(shortest / 2 + 1);
        boolean runsOutOfMemory = random.nextInt(4) == 0;
        return launch -> runsOutOfMemory
                ? TaskOutcome.outOfMemory(launch.secondsBetween(shortest, longest))
                : TaskOutcome.exits(1, launch.secondsBetween(shortest, longest));
    }

    /** For a while tasks fail in one way or in several, all of them or one zone's. */
    private static Behaviour healing(Random random, boolean balanced) {
        Duration lasts = Duration.ofSeconds(random.nextInt(GRACE_SECONDS + 1));
        int ways = balanced ? 5 : 4;
        int usualWay = random.nextInt(ways);
        boolean mixed = random.nextInt(4) == 0;
        String zone = random.nextInt(4) == 0 ? "a" : "";
        return launch -> launch.within(lasts) && launch.zone().endsWith(zone)
                ? failure(mixed ? launch.random().nextInt(ways) : usualWay, launch)
                : TaskOutcome.runs();
    }

    private static TaskOutcome failure(int way, Launch launch) {
        return switch (way) {
            case 0 -> TaskOutcome.exits(1, launch.secondsBetween(1, 60));
            case 1 -> TaskOutcome.exitsBeforeRunning(1);
            case 2 -> TaskOutcome.failsToStart("Timeout waiting for network interface provisioning to complete.");
            case 3 ->
                TaskOutcome.unplaceable(
                        "failed to launch a task with (error ECS was unable to assume the role 'task').");
            default -> TaskOutcome.neverHealthy(TaskOutcome.Check.LOAD_BALANCER);
        };
    }

    /** From 1 to 200, with small services as common as they are in life. */
    private static int size(Random random) {
        return (int) Math.pow(201, Math.pow(random.nextDouble(), 2));
    }
}
