package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;

/** Every named fault of the simulator, on create and on update: the verdict, its message and its time. */
class NamedFaultsTest {
    private static final Duration PROMPTLY = Duration.ofSeconds(20);
    private static final Duration GRACE = Duration.ofSeconds(180);

    private static final Set<Fault> PERMANENT = Set.of(
            Fault.MISSING_IMAGE,
            Fault.MISSING_SECRET_KEY,
            Fault.MISSING_LOG_GROUP,
            Fault.MISSING_ENTRY_POINT,
            Fault.MALFORMED_IMAGE);
    private static final Set<Fault> SLOW = Set.of(Fault.LONG_BAKE, Fault.PAUSED_HOOK, Fault.PROTECTED_TASKS);
    private static final Set<Fault> STRIKING = Set.of(
            Fault.CRASH_LOOP,
            Fault.OUT_OF_MEMORY,
            Fault.FAILING_HEALTH_CHECK,
            Fault.FAILING_TARGET_HEALTH,
            Fault.CRASH_BESIDE_SIDECAR,
            Fault.EXITS_ZERO);

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    static Stream<Arguments> permanent() {
        return cases(PERMANENT::contains, 2);
    }

    static Stream<Arguments> striking() {
        return cases(STRIKING::contains, 1, 2, 20);
    }

    static Stream<Arguments> neverStarting() {
        return cases(Set.of(Fault.NO_ROUTE_TO_REGISTRY, Fault.ACCESS_DENIED)::contains, 1, 2, 20);
    }

    static Stream<Arguments> stalling() {
        return cases(Fault.UNHEALTHY_PROXY::equals, 2);
    }

    static Stream<Arguments> noInstances() {
        return cases(Fault.NO_INSTANCES::equals, 2);
    }

    static Stream<Arguments> endedByEcs() {
        return cases(Set.of(Fault.ALARM, Fault.FAILED_HOOK)::contains, 2);
    }

    static Stream<Arguments> slow() {
        return cases(SLOW::contains, 2);
    }

    static Stream<Arguments> sound() {
        return cases(fault -> !fault.doomed() && !SLOW.contains(fault), 1, 120);
    }

    @ParameterizedTest
    @MethodSource
    void permanent(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        Instant firstStop = struck().get(0).stoppingAt().orElseThrow();
        assertThat(fixture.since(firstStop)).as(message).isLessThanOrEqualTo(PROMPTLY);
    }

    @ParameterizedTest
    @MethodSource
    void striking(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        assertThat(fixture.since(whenTheStrikeRuleWasMet(count))).as(message).isBetween(Duration.ZERO, PROMPTLY);
    }

    @ParameterizedTest
    @MethodSource
    void neverStarting(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        Instant graceEnd = struck().get(0).createdAt().plus(GRACE);
        TaskRecord firstAfterGrace = struck().stream()
                .filter(task -> task.createdAt().isAfter(graceEnd))
                .findFirst()
                .orElseThrow();
        assertThat(fixture.since(stopOf(firstAfterGrace))).as(message).isLessThanOrEqualTo(PROMPTLY);
    }

    @ParameterizedTest
    @MethodSource
    void stalling(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        assertThat(fixture.since(rollout().startedAt()))
                .as(message)
                .isBetween(Duration.ofMinutes(30), Duration.ofMinutes(31));
    }

    @ParameterizedTest
    @MethodSource
    void noInstances(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        assertThat(fixture.since(rollout().startedAt()).minusMinutes(10))
                .as(message)
                .isBetween(Duration.ZERO, PROMPTLY);
    }

    @ParameterizedTest
    @MethodSource
    void endedByEcs(Fault fault, boolean update, int count) {
        String message = failure(fault, update, count);

        assertThat(fixture.since(rollout().failedAt().orElseThrow()))
                .as(message)
                .isLessThanOrEqualTo(PROMPTLY);
    }

    @ParameterizedTest
    @MethodSource({"sound", "slow"})
    void sound(Fault fault, boolean update, int count) {
        fixture.ecs.inject(fault, "shop:2");

        succeeded(fixture.deploy(update, "DesiredCount: " + count));

        assertThat(fixture.since(rollout().completedAt().orElseThrow())).isLessThanOrEqualTo(PROMPTLY);
    }

    private String failure(Fault fault, boolean update, int count) {
        fixture.ecs.inject(fault, "shop:2");
        Reply reply = fixture.deploy(update, "DesiredCount: " + count);
        String message = failed(reply, "NotStabilized");
        assertThat(message).containsIgnoringCase(fixture.ecs.expectedInMessage(fault, "shop:2"));
        assertThat(reply.model().path("ServiceArn").asText()).endsWith("service/prod/web");
        return message;
    }

    /** The rule as the manual states it, worked out from the simulator's own record, for tasks that all fail. */
    private Instant whenTheStrikeRuleWasMet(int count) {
        List<TaskRecord> all = fixture.tasksOf("shop:2");
        List<TaskRecord> struck = struck();
        Instant graceEnd = all.get(0).createdAt().plus(GRACE);
        int wave = Math.min(count, 10);
        Instant waveEnd = struck.stream()
                .map(TaskRecord::createdAt)
                .filter(graceEnd::isBefore)
                .limit(wave)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Stream<TaskRecord> upToTheWave =
                all.stream().filter(task -> !task.createdAt().isAfter(waveEnd));
        return Stream.concat(upToTheWave, Stream.of(struck.get(3 * wave - 1)))
                .map(NamedFaultsTest::stopOf)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private List<TaskRecord> struck() {
        return fixture.tasksOf("shop:2").stream()
                .filter(task -> task.stoppingAt().isPresent())
                .sorted(Comparator.comparing(NamedFaultsTest::stopOf))
                .toList();
    }

    private static Instant stopOf(TaskRecord task) {
        return task.stoppingAt().orElseThrow();
    }

    private RolloutRecord rollout() {
        return fixture.ecs.rollouts("web").stream()
                .filter(rollout -> rollout.taskDefinition().endsWith("shop:2"))
                .findFirst()
                .orElseThrow();
    }

    /** The large services take most of the time, so they are left to the thorough profile. */
    private static Stream<Arguments> cases(Predicate<Fault> wanted, int... counts) {
        return Fault.ofRollouts().stream()
                .filter(wanted)
                .flatMap(fault -> Arrays.stream(counts)
                        .filter(count -> count <= 2 || Boolean.getBoolean("steady.thorough"))
                        .boxed()
                        .flatMap(count -> Stream.of(false, true).map(update -> Arguments.of(fault, update, count))));
    }
}
