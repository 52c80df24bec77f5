package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import steady.ecs.core.rollout.ModelRollout.End;
import steady.ecs.core.rollout.ModelRollout.Life;
import steady.ecs.core.rollout.ModelRollout.TaskLives;

/** The gate over many seeded rollouts of 1 to 500 tasks, with jittered lifetimes and autoscaling midway. */
class GeneratedRolloutsTest {
    private static final int ROLLOUTS =
            Integer.getInteger("steady.rollouts", Boolean.getBoolean("steady.thorough") ? 1000 : 100);
    private static final int GRACE = 180;
    private static final int PLACEMENT_GRACE = 600;
    private static final int DAY = 86_400;

    /** @param history a hash of the words and the due time of every verdict up to the last */
    private record Result(int seed, int size, int seconds, Verdict verdict, int history) {}

    private static final int PINNED_ROLLOUTS = 100;

    private record Scenario(int capacityAt, TaskLives lives) {}

    @Test
    void neverFailsARolloutThatHealsWithinTheGraces() throws IOException {
        List<Result> results = run(0, random -> healing(random, GRACE));
        assertAsPinned("healing", results);

        assertThat(results)
                .filteredOn(result -> !(result.verdict() instanceof Verdict.Converged))
                .isEmpty();
    }

    @Test
    void neverFailsARolloutThatGetsThereDespiteABadZoneOrAFewCrashes() throws IOException {
        List<Result> results = run(100_000, random -> {
            Function<End, Life> bad = badLives(random, 120);
            boolean badZone = random.nextBoolean();
            double chance = random.nextDouble(0.1);
            return new Scenario(0, (at, zone) -> {
                if (badZone ? zone == 0 : random.nextDouble() < chance) {
                    return bad.apply(badZone ? End.NO_START : End.CRASH);
                }
                return goodLife(random);
            });
        });
        assertAsPinned("partly-failing", results);

        assertThat(results)
                .filteredOn(result -> !(result.verdict() instanceof Verdict.Converged))
                .isEmpty();
    }

    @Test
    void failsEveryRolloutThatNeverRunsWithItsTasksCause() throws IOException {
        List<Result> results = run(200_000, random -> {
            End end = List.of(End.CRASH, End.UNHEALTHY, End.NO_START).get(random.nextInt(3));
            // A task that runs for 40 s before it crashes has run, as far as ECS can tell. SoakSeconds is for those.
            Function<End, Life> bad = badLives(random, end == End.CRASH ? 39 : 120);
            return new Scenario(0, (at, zone) -> bad.apply(end));
        });
        assertAsPinned("doomed", results);

        assertThat(results)
                .allSatisfy(result -> assertThat(result.verdict())
                        .as("%s", result)
                        .isInstanceOfSatisfying(
                                Verdict.Failed.class,
                                failed -> assertThat(VerdictText.of(failed))
                                        .containsAnyOf("exit code 1", "health checks", "network interface")));
        List<Integer> seconds = results.stream().map(Result::seconds).sorted().toList();
        assertThat(seconds.get(seconds.size() / 2))
                .as("median seconds to the verdict")
                .isLessThan(480);
    }

    @Test
    void theSameRolloutsDoFailWhenTheyOutlastTheGrace() {
        List<Result> results = IntStream.range(0, 50)
                .mapToObj(seed -> run(
                        seed,
                        ConvergenceSettings.DEFAULTS.withGrace(Duration.ZERO).withStrikes(1),
                        random -> healing(random, 2 * GRACE)))
                .toList();

        assertThat(results).anyMatch(result -> result.verdict() instanceof Verdict.Failed);
    }

    /** After an intended change, the file in target/pinned replaces the pinned one. */
    private static void assertAsPinned(String name, List<Result> results) throws IOException {
        String lines = results.stream()
                .limit(PINNED_ROLLOUTS)
                .map(result -> "seed %d, %d tasks, %d s, %08x: %s\n"
                        .formatted(
                                result.seed(),
                                result.size(),
                                result.seconds(),
                                result.history(),
                                words(result.verdict())))
                .collect(Collectors.joining());
        String file = "rollouts-" + name + ".txt";
        Path actual = Files.writeString(
                Files.createDirectories(Path.of("target/pinned")).resolve(file), lines);
        assertThat(actual).hasSameTextualContentAs(Path.of("src/test/resources/pinned", file));
    }

    private static String words(Verdict verdict) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return VerdictText.of(waiting) + " " + waiting.nextDecisionIn().orElse(null);
        }
        return verdict instanceof Verdict.Converged ? "converged" : VerdictText.of(verdict);
    }

    /** Capacity may come late. Then for a while tasks fail in any mix of ways, all of them or one zone's. */
    private static Scenario healing(Random random, int within) {
        int capacityAt = random.nextInt(4) == 0 ? random.nextInt(PLACEMENT_GRACE - 10) : 0;
        int healedAt = Math.max(capacityAt, 1) + random.nextInt(within + 1);
        List<End> ends = List.of(End.CRASH, End.UNHEALTHY, End.NO_START, End.SPOT);
        End usual = ends.get(random.nextInt(ends.size()));
        boolean mixed = random.nextInt(4) == 0;
        boolean oneZone = random.nextInt(4) == 0;
        Function<End, Life> bad = badLives(random, 120);
        return new Scenario(
                capacityAt,
                (at, zone) -> at > healedAt || (oneZone && zone != 0)
                        ? goodLife(random)
                        : bad.apply(mixed ? ends.get(random.nextInt(ends.size())) : usual));
    }

    private static Life goodLife(Random random) {
        return new Life(End.NEVER, random.nextInt(50) == 0 ? random.nextInt(60, 300) : random.nextInt(15, 45), 0);
    }

    private static Function<End, Life> badLives(Random random, int longest) {
        int most = random.nextInt(1, longest + 1);
        int least = random.nextInt(1, most + 1);
        return end -> new Life(end, random.nextInt(15, 45), random.nextInt(least, most + 1));
    }

    private static List<Result> run(int firstSeed, Function<Random, Scenario> scenarios) {
        return IntStream.range(firstSeed, firstSeed + ROLLOUTS)
                .mapToObj(seed -> run(seed, ConvergenceSettings.DEFAULTS, scenarios))
                .toList();
    }

    private static Result run(int seed, ConvergenceSettings settings, Function<Random, Scenario> scenarios) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        int size = size(random);
        Scenario scenario = scenarios.apply(random);
        ModelRollout ecs = new ModelRollout(size, scenario.capacityAt(), scenario.lives(), random);
        int scaleAt = random.nextInt(3) == 0 ? random.nextInt(400) : DAY;
        RolloutState state = RolloutState.atStartOf(Rollout.of(ecs.service(), ModelRollout.START, null, null));
        Verdict verdict;
        int history = 0;
        do {
            ecs.advance(random.nextInt(5, 16));
            if (ecs.now() >= scaleAt) {
                ecs.scaleTo(Math.min(500, random.nextInt(Math.max(1, size / 2), 2 * size + 1)));
                scaleAt = DAY;
            }
            Gate.Judgement judgement = Gate.judge(ecs.snapshot(), state, settings);
            state = judgement.state();
            verdict = judgement.verdict();
            history = 31 * history + words(verdict).hashCode();
        } while (verdict instanceof Verdict.Waiting && ecs.now() < DAY);
        return new Result(seed, size, ecs.now(), verdict, history);
    }

    /** From 1 to 500, with small services as common as they are in life. */
    private static int size(Random random) {
        return (int) Math.pow(501, Math.pow(random.nextDouble(), 1.5));
    }
}
