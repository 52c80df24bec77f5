package steady.ecs.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.account.LiveAccount.ROLLS_BACK;
import static steady.ecs.cli.account.LiveAccount.WEB;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.cli.account.LiveAccount.Run;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Json;

class WatchCommandTest {
    @AutoClose
    private final LiveAccount account = new LiveAccount();

    private final Account ecs = account.ecs;

    @Test
    void printsALineForEachChangeAndNoneTwice() {
        account.running("{}");
        account.deploy(account.register("{}"));

        String output = account.watch(WEB).exits(0).output();

        assertThat(output)
                .containsSubsequence(
                        "web  deployment shop:2: in progress",
                        ": pending",
                        ":80: initial",
                        ":80: healthy",
                        ":80: draining",
                        "deployment completed",
                        "web: converged. 2 of 2 tasks running.");
        assertThat(output.lines().filter(line -> line.contains("  task ")).map(line -> line.substring(8)))
                .doesNotHaveDuplicates();
    }

    @Test
    void withJsonEveryLineIsJsonAndTheLastIsTheVerdict() {
        account.running("{}");
        account.deploy(Fault.CRASH_LOOP);

        Run run = account.watch(WEB + " --json").exits(1);

        List<JsonNode> lines = run.output().lines().map(Json::parse).toList();
        assertThat(lines.subList(0, lines.size() - 1))
                .isNotEmpty()
                .allMatch(line -> line.has("kind") && !line.has("verdict"));
        assertThat(run.cause()).isEqualTo("container-exited");
        assertThat(run.verdict().get("log").toString()).contains("Fatal");
    }

    @Test
    void aServiceAtRestHasConvergedOnceNoDeploymentHasBegun() {
        account.running("{}");
        Instant start = ecs.now();

        account.watch(WEB).exits(0);

        assertThat(Duration.between(start, ecs.now())).isBetween(Duration.ofSeconds(15), Duration.ofSeconds(20));
    }

    @ParameterizedTest
    @CsvSource({"10, ''", "200, ' --wait-for-start 300'"})
    void followsADeploymentThatBeginsAfterIt(int seconds, String option) {
        account.running("{}");
        ecs.after(Duration.ofSeconds(seconds), () -> account.deploy(Fault.OUT_OF_MEMORY));

        assertThat(account.watch(WEB + " --json" + option).exits(1).cause()).isEqualTo("out-of-memory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", ROLLS_BACK})
    void theFailureBeforeADeploymentThatIsAboutToBeginIsNotItsVerdict(String settings) {
        account.running(settings);
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofMinutes(30));
        ecs.after(Duration.ofSeconds(10), () -> account.deploy(account.register("{}")));

        account.watch(WEB).exits(0);
    }

    @Test
    void looksOnceMoreWhenTheWaitForAStartEndsHoweverLongTheInterval() {
        account.running("{}");
        ecs.after(Duration.ofSeconds(5), () -> account.deploy(Fault.MISSING_SECRET_KEY));

        account.watch(WEB + " --interval 60").exits(1);
    }

    @ParameterizedTest
    @CsvSource({"CRASH_LOOP, SLOW_ROLE, 0", "FEW_CRASHES, MISSING_SECRET_KEY, 1"})
    void anOlderDeploymentThatEndsDuringTheWaitIsNotItsVerdict(Fault older, Fault awaited, int exitCode) {
        account.running("{}");
        account.deploy(older);
        ecs.advance(Duration.ofMinutes(2));
        ecs.after(Duration.ofMinutes(9), () -> account.deploy(awaited));

        account.watch(WEB + " --interval 15 --wait-for-start 600").exits(exitCode);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void aChangeOfCountIsNotFailedForARollbackOfLastWeek(int secondsAfterTheWatch) {
        account.running(ROLLS_BACK);
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofDays(7));
        ecs.after(
                Duration.ofSeconds(secondsAfterTheWatch),
                () -> account.call("UpdateService", "{cluster: 'prod', service: 'web', desiredCount: 3}"));
        ecs.advance(Duration.ofMillis(1));

        assertThat(account.watch(WEB).exits(0).output()).contains("3 of 3 tasks running");
    }

    @Test
    void anExternalControllersServiceWithoutTaskSetsHasConverged() {
        account.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', desiredCount: 2, deploymentController: {type: 'EXTERNAL'}}");

        account.watch(WEB).exits(0);
    }

    @Test
    void waitsOnRequestForAServiceToBeCreated() {
        ecs.after(Duration.ofSeconds(40), () -> account.create("web", account.register("{}"), "{}"));

        account.watch(WEB + " --wait-for-start 60").exits(0);
    }

    @Test
    void aStaleReadOfTheDeploymentBeforeIsNotItsVerdict() {
        account.running("{}");
        ecs.lagReads(Duration.ofSeconds(10));
        account.deploy(Fault.CRASH_LOOP);

        account.watch(WEB).exits(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 5, 9, 30, 200})
    void aRollbackByEcsIsAFailureHoweverLateTheWatchBegins(int minutes) {
        account.running(ROLLS_BACK);
        account.deploy(Fault.FAILING_TARGET_HEALTH);
        ecs.advance(Duration.ofMinutes(minutes));

        assertThat(account.watch(WEB + " --json").exits(1).cause()).isEqualTo("target-unhealthy");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 7, 60})
    void aSoundDeploymentConvergesHoweverLateTheWatchBegins(int minutes) {
        account.running("{}");
        account.deploy(Fault.DATABASE_STARTING);
        ecs.advance(Duration.ofMinutes(minutes));

        account.watch(WEB).exits(0);
    }

    @Test
    void followsAChangeOfCount() {
        account.running("{}");
        ecs.inject(Fault.MISSING_SECRET_KEY, "shop:1");
        account.call("UpdateService", "{cluster: 'prod', service: 'web', desiredCount: 4}");

        assertThat(account.watch(WEB + " --json").exits(1).cause()).isEqualTo("secret-key-missing");
    }

    @Test
    void aDeploymentThatAnotherReplacesHasFailed() {
        account.running("{}");
        account.deploy(Fault.SLOW_PULL);
        ecs.after(Duration.ofMinutes(1), () -> account.deploy(account.register("{}")));

        assertThat(account.watch(WEB).exits(1).output()).contains("replaced this one");
    }

    @Test
    void aServiceThatIsDeletedHasFailed() {
        account.create("web", account.register("{}"), "{}");
        ecs.after(
                Duration.ofSeconds(30),
                () -> account.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}"));

        assertThat(account.watch(WEB).exits(1).output()).contains("has been deleted");
    }

    @Test
    void theTimeOutGivesNoVerdictButTheLikeliestCause() {
        Mistake.NO_NAT_ROUTE.make(ecs, "web");
        account.create("web", account.register("{}"), "{}");

        assertThat(account.watch(WEB + " --timeout 150 --interval 7.5").exits(3).output())
                .containsSubsequence(
                        "web  check: Route table rtb-private",
                        "web: waiting (no-route-to-secrets)",
                        "ended at its --timeout");
    }

    @Test
    void throttlingAndAShortOutageChangeNoVerdict() {
        account.create("web", account.register("{}"), "{}");
        ecs.injectNext("DescribeServices", 3, ApiFaults.Kind.THROTTLE);
        ecs.after(
                Duration.ofSeconds(20),
                () -> ecs.injectNext("DescribeServices", 20, ApiFaults.Kind.DROPPED_CONNECTION));

        account.watch(WEB).exits(0);
    }

    @Test
    void aLongOutageGivesNoVerdict() {
        account.create("web", account.register("{}"), "{}");
        ecs.after(
                Duration.ofSeconds(20), () -> ecs.injectNext("DescribeServices", 10_000, ApiFaults.Kind.SERVER_ERROR));

        assertThat(account.watch(WEB).exits(3).output()).contains("DescribeServices failed");
    }

    @Test
    void aCodeDeployTaskSetThatIsGivenUpHasFailed() {
        account.running("{deploymentController: {type: 'CODE_DEPLOY'}}");
        String id = account.call(
                        "CreateTaskSet",
                        "{cluster: 'prod', service: 'web', taskDefinition: '" + account.register("{}")
                                + "', launchType: 'FARGATE', scale: {unit: 'PERCENT', value: 100}, networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}")
                .at("/taskSet/id")
                .asText();
        ecs.after(
                Duration.ofSeconds(25),
                () -> account.call(
                        "DeleteTaskSet", "{cluster: 'prod', service: 'web', force: true, taskSet: '" + id + "'}"));

        assertThat(account.watch(WEB + " --json").exits(1).cause()).isEqualTo("rolled-back");
    }
}
