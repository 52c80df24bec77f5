package steady.ecs.cli.why;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.account.LiveAccount.ROLLS_BACK;
import static steady.ecs.cli.account.LiveAccount.WEB;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.cli.account.LiveAccount.Run;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;

class WhyCommandTest {
    @AutoClose
    private final LiveAccount account = new LiveAccount();

    private final Account ecs = account.ecs;

    @Test
    void aSoundServiceHasConverged() {
        String arn = account.running("{}");

        assertThat(account.why(arn).exits(0).output()).isEqualTo("web: converged. 2 of 2 tasks running.\n");
        assertThat(account.why(WEB + " --json").verdict().fieldNames())
                .toIterable()
                .contains("verdict", "cause", "message", "evidence", "fix");
    }

    @Test
    void aDeploymentThatIsGoingWellHasNoVerdictAndNoCause() {
        account.running("{}");
        account.deploy(account.register("{}"));
        ecs.advance(Duration.ofSeconds(20));

        assertThat(account.why(WEB + " --json").exits(3).verdict().get("cause").isNull())
                .isTrue();
    }

    @Test
    void aCrashGivesItsCauseItsLogWhatChangedAndTheFix() {
        account.running("{}");
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofMinutes(20));

        assertThat(account.why(WEB).exits(1).output())
                .containsSubsequence(
                        "web: failed (container-exited). Container \"app\" keeps crashing.",
                        "exit code 1",
                        "| Fatal: unhandled error during start-up",
                        "Changed since the last good deployment (shop:1)",
                        "Container app: Image: ",
                        "shop:v1 -> ",
                        "shop:v2",
                        "Fix")
                .doesNotContain("Convergence");
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aMistakeIsNamedBeforeThereIsAVerdict(Mistake mistake) {
        mistake.make(ecs, "web");
        account.create("web", account.register("{}"), "{}");
        ecs.advance(Duration.ofSeconds(130));

        Run run = account.why(WEB + " --json").exits(3);

        assertThat(run.cause()).isEqualTo(mistake.cause());
        assertThat(run.verdict().at("/evidence/0").asText()).contains(mistake.expectedInMessage());
    }

    @Test
    void inAQuietStackTheSameFindingIsAVerdict() {
        Mistake.NO_NAT_ROUTE.make(ecs, "web");
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        stack.addEvent(
                "Web",
                "AWS::ECS::Service",
                account.create("web", account.register("{}"), "{}"),
                "CREATE_IN_PROGRESS",
                "");
        ecs.advance(Duration.ofSeconds(130));

        assertThat(account.why(WEB + " --json").exits(1).cause()).isEqualTo("no-route-to-secrets");
    }

    @Test
    void aServiceThatBeganToCrashLongAfterItsDeploymentIsExplained() {
        account.running(ROLLS_BACK);
        ecs.advance(Duration.ofDays(20));
        ecs.inject(Fault.OUT_OF_MEMORY, "shop:1");
        stopTheRunningTasks();
        ecs.advance(Duration.ofMinutes(20));

        assertThat(account.why(WEB + " --json").exits(1).cause()).isEqualTo("out-of-memory");
    }

    @Test
    void oneOldCrashThatWasMadeGoodIsNoFailure() {
        String revision = account.register("{}");
        ecs.behave(
                revision,
                launch -> launch.ordinal() == 0 ? TaskOutcome.exits(1, Duration.ofDays(3)) : TaskOutcome.runs());
        account.create("web", revision, "{}");
        ecs.advance(Duration.ofDays(3).plusMinutes(10));

        account.why(WEB).exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ecs:ListServiceDeployments"})
    void aRollbackByEcsIsExplainedAlthoughTheServiceLooksSound(String denied) {
        ecs.deny(denied);
        account.running(ROLLS_BACK);
        account.deploy(Fault.FAILING_HEALTH_CHECK);
        ecs.advance(Duration.ofMinutes(40));

        assertThat(account.why(WEB).exits(1).output())
                .contains(
                        "failed (container-unhealthy)",
                        "ECS ended the deployment",
                        "shop:v1 -> ",
                        "The service is now on shop:1, with 2 of 2 tasks running.")
                .doesNotContain("forgotten");
    }

    @Test
    void hoursLaterItSaysThatTheTasksAreForgottenAndStillFindsTheLog() {
        account.running(ROLLS_BACK);
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofHours(5));

        assertThat(account.why(WEB).exits(1).output())
                .contains(
                        "failed (circuit-breaker-tripped)",
                        "ECS has already forgotten",
                        "| Fatal: unhandled error",
                        "shop:1 -> shop:2");
    }

    @Test
    void hoursLaterAnEventStillLeadsToTheLiveCheck() {
        account.running(ROLLS_BACK);
        Mistake.SECRET_NOT_GRANTED.make(ecs, "web");
        account.deploy(account.register("{}"));
        ecs.advance(Duration.ofHours(5));

        assertThat(account.why(WEB).exits(1).output())
                .contains("(secret-denied)", "No policy of execution role exec", "forgotten");
    }

    @Test
    void aDeploymentThatAnotherHasOnlyUndoneIsTheOneToExplain() {
        account.running("{}");
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofMinutes(10));
        account.deploy("shop:1");
        ecs.advance(Duration.ofMinutes(20));

        assertThat(account.why(WEB + " --json").exits(1).cause()).isEqualTo("container-exited");
    }

    @Test
    void aFailureThatALaterDeploymentHasFixedIsOver() {
        account.running(ROLLS_BACK);
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofMinutes(30));
        account.deploy(account.register("{}"));
        ecs.advance(Duration.ofMinutes(20));

        account.why(WEB).exits(0);
    }

    @Test
    void anAlarmIsACauseInItself() {
        account.running("{}");
        account.deploy(Fault.ALARM);
        ecs.advance(Duration.ofHours(3));

        assertThat(account.why(WEB).exits(1).output()).contains("(alarm-triggered)", "HighErrorRate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --json"})
    void changesNameVariablesSecretsAndCommandsButNeverShowThem(String format) {
        String container = """
                {environment: [{name: 'KEPT', value: 'hidden-1'}, {name: 'TOKEN', value: 'hidden-%s'}, {name: '%s', value: 'hidden-4'}],
                 secrets: [{name: 'PASSWORD', valueFrom: 'hidden-%1$s'}], command: ['run', '--key=hidden-%1$s'], memoryReservation: %1$s00,
                 healthCheck: {command: ['CMD', 'hidden-%1$s']}, dockerLabels: {auth: 'hidden-%1$s'},
                 logConfiguration: {logDriver: 'splunk', options: {'splunk-token': 'hidden-%1$s', 'splunk-url': 'https://example.com'}}}""";
        account.create("web", account.register(container.formatted(2, "OLD")), "{}");
        ecs.advance(Duration.ofMinutes(30));
        String next = account.register(container.formatted(3, "NEW"));
        ecs.inject(Fault.CRASH_LOOP, next);
        account.call(
                "UpdateService",
                "{cluster: 'prod', service: 'web', taskDefinition: '" + next
                        + "', networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a'], securityGroups: ['sg-tasks']}}}");
        ecs.advance(Duration.ofMinutes(20));

        assertThat(account.why(WEB + format).exits(1).output())
                .contains(
                        "Environment[TOKEN] was changed",
                        "Environment[NEW] was added",
                        "Environment[OLD] was removed",
                        "Secrets[PASSWORD] was changed",
                        "app: Command was changed",
                        "splunk-token was changed",
                        "MemoryReservation: 200 -> 300",
                        "Subnets: subnet-a, subnet-b -> subnet-a")
                .doesNotContain("hidden-", "KEPT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --json"})
    void controlCharactersInALogNeverReachTheTerminal(String format) {
        String revision = account.register("{}");
        ecs.behave(
                revision,
                launch -> TaskOutcome.exits(1, Duration.ofSeconds(5))
                        .logging("\033]0;owned\007\u009b2J\177\u202e", "one\r::error::two ##[group]"));
        account.create("web", revision, "{}");
        ecs.advance(Duration.ofMinutes(20));

        String output = account.why(WEB + format).exits(1).output();

        assertThat(output)
                .contains("owned", "two")
                .doesNotContain("##[")
                .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]|(?m)^\\s*::");
    }

    @Test
    void saysWhichReadsWereDenied() {
        Mistake.NO_NAT_ROUTE.make(ecs, "web");
        account.create("web", account.register("{}"), "{}");
        ecs.advance(Duration.ofMinutes(30));
        ecs.deny("ec2:*", "cloudformation:*");

        assertThat(account.why(WEB).exits(1).output())
                .containsSubsequence(
                        "(no-route-to-secrets)",
                        "Reads that were denied",
                        "cloudformation:DescribeStackResources",
                        "ec2:DescribeSubnets");
    }

    @Test
    void aStackGivesEachServiceOfItsNestedStacksWithTheWorstFirst() {
        StackRecord root = ecs.addStack("shop");
        StackRecord child = ecs.stackWithId(Arns.stack("shop-Api", 7), Optional.of(root));
        root.addEvent("Web", "AWS::ECS::Service", account.running("{}"), "CREATE_COMPLETE", "");
        String broken = account.register("{}");
        ecs.inject(Fault.MISSING_SECRET_KEY, broken);
        Stream.of(root, child).forEach(stack -> stack.setStatus("UPDATE_IN_PROGRESS"));
        root.addEvent("Api", "AWS::CloudFormation::Stack", child.id(), "UPDATE_IN_PROGRESS", "");
        child.addEvent("Service", "AWS::ECS::Service", account.create("api", broken, "{}"), "CREATE_IN_PROGRESS", "");
        ecs.advance(Duration.ofMinutes(5));

        Run run = account.why("--stack shop --json").exits(1);

        assertThat(run.cause()).isEqualTo("secret-key-missing");
        assertThat(run.verdict().get("services").findValuesAsText("verdict")).containsExactly("failed", "converged");
        assertThat(account.why("--stack shop").output()).endsWith("Stack shop: 1 failed, 1 converged.\n");
    }

    @ParameterizedTest
    @CsvSource({"CREATE_IN_PROGRESS, 3", "UPDATE_IN_PROGRESS, 3", "IMPORT_IN_PROGRESS, 3", "CREATE_COMPLETE, 2"})
    void aStackWithNoServiceIsBadInputUnlessItMayStillGainOne(String status, int exitCode) {
        ecs.addStack("shop").setStatus(status);

        assertThat(account.why("--stack shop").exits(exitCode).output()).contains(status);
        account.watch("--stack shop --timeout 60").exits(exitCode);
    }

    @Test
    void aServiceThatAFailedCreateHasDeletedIsExplainedFromItsStoppedTasks() {
        String revision = account.register("{}");
        ecs.inject(Fault.CRASH_LOOP, revision);
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        String arn = account.create("web", revision, "{}");
        ecs.advance(Duration.ofMinutes(10));
        stack.addEvent(
                "Web", "AWS::ECS::Service", arn, "CREATE_FAILED", "ECS Deployment Circuit Breaker was triggered");
        account.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        ecs.advance(Duration.ofMinutes(10));
        stack.addEvent("Web", "AWS::ECS::Service", arn, "DELETE_COMPLETE", "");
        stack.setStatus("ROLLBACK_COMPLETE");

        assertThat(account.why("--stack shop").exits(1).output())
                .contains("web: failed (container-exited)", "| Fatal", "Web was CREATE_FAILED");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "wbe --cluster prod                 | There is no service named wbe in cluster prod in us-east-1.",
                "web --cluster prdo                 | There is no cluster named prdo in us-east-1.",
                "web                                | Give the service's cluster with --cluster.",
                "--stack shop                       | There is no stack named shop in us-east-1.",
                "--json                             | Give either a service's name or ARN, or --stack NAME.",
                "web --stack shop                   | Give either",
                "prod/web                           | 'prod/web' is neither the name nor the ARN of a service.",
                "arn:aws:ecs:us-east-1:123456789012:cluster/prod | neither the name nor the ARN of a service.",
                "arn:aws:ecs:us-east-1:123456789012:service/prod/web --cluster test | names cluster prod.",
                "arn:aws:ecs:us-east-1:123456789012:service/prod/web --region eu-west-1 | the ARN is in us-east-1.",
                "arn:aws:ecs:us-east-1:999999999999:service/prod/web | your credentials are for account 123456789012.",
                "web --cluster prod --log-lines -1  | --log-lines must be from 0 to 1000"
            })
    void badInputGetsOneLine(String arguments, String line) {
        account.running("{}");

        assertThat(account.why(arguments).exits(2).output()).contains(line).hasLineCount(1);
        assertThat(account.watch(arguments).exits(2).output()).contains(line).hasLineCount(1);
    }

    private void stopTheRunningTasks() {
        ecs.tasks("web").stream()
                .filter(TaskRecord::isRunning)
                .forEach(task -> account.call("StopTask", "{cluster: 'prod', task: '" + task.arn() + "'}"));
    }
}
