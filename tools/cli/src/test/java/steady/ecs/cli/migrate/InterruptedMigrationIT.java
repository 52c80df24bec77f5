package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.migrate.standin.FastAwsCli;
import steady.ecs.cli.migrate.standin.QueryEndpoint;
import steady.ecs.cli.migrate.standin.Simulation;

/**
 * Interrupts the migration of an autoscaled service at each of its AWS calls, and then resumes or aborts it. Without the
 * thorough profile, it takes a sample of the calls.
 */
class InterruptedMigrationIT {
    private static final int SAMPLE_EVERY = Boolean.getBoolean("steady.thorough") ? 1 : 23;
    private static Simulation simulation;

    @TempDir
    private Path folder;

    /** A point of interruption, and whether what follows it is an abort. */
    private record Case(int call, String name, FastAwsCli.Cut cut, boolean thenAborts) {}

    @BeforeAll
    static void start() throws Exception {
        simulation = new Simulation();
    }

    @AfterAll
    static void stop() {
        simulation.close();
    }

    private Path plan(Direction direction) throws IOException {
        return Migration.plan(
                folder,
                Migration.before(
                        direction, MigrationPlanTest.nativeTemplate().source().text()));
    }

    private static Migration deploy(Path plan) throws IOException {
        Migration migration = new Migration(simulation, simulation.newAccount(), plan, Map.of());
        assertThat(migration.runningTasks()).hasSize(2);
        return migration;
    }

    /** A call that only reads has no effect to lose the reply of. */
    private static List<Case> cases(List<String> calls) {
        List<Case> cases = new ArrayList<>();
        for (int call = 0; call < calls.size(); call++) {
            for (FastAwsCli.Cut cut : FastAwsCli.Cut.values()) {
                if (cut != FastAwsCli.Cut.FAILS_AFTER || !calls.get(call).matches("\\w+ (describe|list)-.*")) {
                    cases.add(new Case(call, calls.get(call), cut, false));
                    cases.add(new Case(call, calls.get(call), cut, true));
                }
            }
        }
        return cases;
    }

    private static void tryEach(List<Case> cases, ThrowingConsumer<Case> test) {
        List<Case> sample = IntStream.range(0, cases.size())
                .filter(index -> index % SAMPLE_EVERY == SAMPLE_EVERY / 2)
                .mapToObj(cases::get)
                .toList();
        System.out.println("Trying " + sample.size() + " of " + cases.size() + " interruptions");
        sample.parallelStream()
                .forEach(each ->
                        assertThatCode(() -> test.accept(each)).as("%s", each).doesNotThrowAnyException());
    }

    private static void interruptAndGoOn(Migration migration, Case point, String... arguments) throws Exception {
        FastAwsCli.Run cut = migration.cli().cutting(point.call(), point.cut()).run(migration.script(arguments));

        assertThat(cut.calls().get(point.call())).isEqualTo(point.name());
        if (point.cut() == FastAwsCli.Cut.KILLED_AFTER) {
            assertThat(cut.exitCode()).as(cut.output()).isEqualTo(137);
        } else if (cut.exitCode() != 0) {
            assertThat(cut.output())
                    .containsPattern("resume with: .*migrate.sh shop\n.*abort with: .*migrate.sh shop abort\n");
        } else {
            assertThat(point.name())
                    .as("a failure that may be passed over")
                    .containsAnyOf("list-change-sets", "describe-type");
        }
        if (point.thenAborts()) {
            migration.abort();
        } else {
            migration.finish();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMigrationIsResumedOrAbortedFromEveryCall(Direction direction) throws Exception {
        Path plan = plan(direction);

        tryEach(cases(deploy(plan).finish().calls()), point -> interruptAndGoOn(deploy(plan), point));
    }

    /** Between two calls that change something the stack stays the same, and the test above has tried them all. */
    @ParameterizedTest
    @EnumSource
    void anAbortOfAFinishedMigrationIsResumedOrUndoneFromEveryChange(Direction direction) throws Exception {
        Path plan = plan(direction);
        Migration whole = deploy(plan);
        whole.finish();
        List<Case> afterChanges = cases(whole.abort().calls()).stream()
                .filter(point -> point.cut() == FastAwsCli.Cut.KILLED_AFTER
                        && !point.name().matches("\\w+ (describe|list)-.*"))
                .toList();

        tryEach(afterChanges, point -> {
            Migration migration = deploy(plan);
            migration.finish();
            interruptAndGoOn(migration, point, "abort");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aStepThatRollsBackIsResumedOrAborted(Direction direction) throws Exception {
        Path plan = plan(direction);
        for (int step = 1; step <= 4; step++) {
            Migration resumed = deploy(plan);
            Migration aborted = deploy(plan);
            for (Migration migration : List.of(resumed, aborted)) {
                migration.cloudFormation.failExecution(step);
                assertThat(migration.run().output())
                        .contains("Step " + step + " failed", "ROLLBACK_COMPLETE", "shop abort");
            }

            assertThat(resumed.run(String.valueOf(step)).exitCode()).isZero();
            resumed.assertMigrated();
            aborted.abort();
        }
    }

    /** This also holds the fast CLI to the real one: the script prints the same with either. */
    @Test
    @Tag("thorough")
    void theRealAwsCliMigratesAndAborts() throws Exception {
        Path plan = plan(Direction.TO_STEADY);
        Migration real = deploy(plan);
        Migration imitated = deploy(plan);
        try (QueryEndpoint endpoint = new QueryEndpoint(real.cloudFormation)) {
            real.cloudFormation.failExecution(4);
            imitated.cloudFormation.failExecution(4);
            for (String[] arguments : new String[][] {{}, {"abort"}}) {
                Program.Result result = real.script(arguments)
                        .env("PATH", Program.pythonTool("awscli", "aws").getParent() + ":" + System.getenv("PATH"))
                        .env("BASH_FUNC_sleep%%", "() { :; }")
                        .env("AWS_ACCESS_KEY_ID", real.cloudFormation.account().accessKeyId())
                        .env("AWS_ENDPOINT_URL_CLOUDFORMATION", endpoint.address())
                        .env("AWS_ENDPOINT_URL_ECS", simulation.ecsEndpoint())
                        .run();
                FastAwsCli.Run expected = imitated.run(arguments);

                assertThat(result.output()).isEqualTo(expected.output());
                assertThat(result.exitCode()).isEqualTo(expected.exitCode());
            }
        }
        real.assertAsAtFirst();
    }
}
