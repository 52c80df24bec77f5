package steady.ecs.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.account.LiveAccount.ROLLS_BACK;
import static steady.ecs.cli.account.LiveAccount.WEB;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;

/** {@code watch --stack}, and a service that is in a stack. */
class WatchStackTest {
    private static final String NATIVE = "AWS::ECS::Service";

    @AutoClose
    private final LiveAccount account = new LiveAccount();

    private final Account ecs = account.ecs;

    @Test
    void aStackIsFollowedUntilItEndsAlthoughItsServicesBeginLate() {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        ecs.after(
                Duration.ofMinutes(3),
                () -> stack.addEvent(
                        "Web", NATIVE, account.create("web", account.register("{}"), "{}"), "CREATE_IN_PROGRESS", ""));
        ecs.after(
                Duration.ofMinutes(8),
                () -> stack.addEvent("Api", NATIVE, account.create("api", "shop:1", "{}"), "CREATE_IN_PROGRESS", ""));
        ecs.after(Duration.ofMinutes(12), () -> stack.setStatus("CREATE_COMPLETE"));

        assertThat(account.watch("--stack shop").exits(0).output()).endsWith("Stack shop: 2 converged.\n");
    }

    @Test
    void aNativeServiceThatWouldHoldItsStackForHoursFailsWithinAPoll() {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        Mistake.SECRET_NOT_GRANTED.make(ecs, "web", "api");
        String revision = account.register("{}");
        Stream.of("web", "api")
                .forEach(name ->
                        stack.addEvent(name, NATIVE, account.create(name, revision, "{}"), "CREATE_IN_PROGRESS", ""));
        Instant start = ecs.now();

        assertThat(account.watch("--stack shop").exits(1).output())
                .contains("No policy of execution role exec")
                .endsWith("Stack shop: 2 failed.\n");
        assertThat(Duration.between(start, ecs.now())).isLessThan(Duration.ofSeconds(90));
    }

    @ParameterizedTest
    @ValueSource(strings = {WEB, "--stack shop"})
    void aDatabaseThatTheStackIsStillMakingExtendsTheGrace(String selection) {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        String revision = account.register("{}");
        ecs.inject(Fault.CRASH_LOOP, revision);
        stack.addEvent("Database", "AWS::RDS::DBInstance", "db", "CREATE_IN_PROGRESS", "");
        stack.addEvent("Web", NATIVE, account.create("web", revision, "{}"), "CREATE_IN_PROGRESS", "");
        ecs.after(Duration.ofMinutes(15), () -> {
            ecs.heal(revision);
            stack.addEvent("Database", "AWS::RDS::DBInstance", "db", "CREATE_COMPLETE", "");
            stack.setStatus("CREATE_COMPLETE");
        });

        assertThat(account.watch(selection + " --interval 15").exits(0).output())
                .contains("the stack is still making Database");
    }

    @Test
    void aStackThatAnotherResourceFailsHasFailed() {
        StackRecord stack = ecs.addStack("shop");
        stack.addEvent("Web", NATIVE, account.running("{}"), "CREATE_COMPLETE", "");
        stack.setStatus("UPDATE_IN_PROGRESS");
        ecs.after(Duration.ofMinutes(1), () -> {
            stack.addEvent("Queue", "AWS::SQS::Queue", "", "CREATE_FAILED", "The name is taken");
            stack.setStatus("UPDATE_ROLLBACK_IN_PROGRESS");
        });

        assertThat(account.watch("--stack shop").exits(1).output()).contains("Queue: failed", "The name is taken");
    }

    @Test
    void aRollbackFromBeforeTheStacksLastUpdateDoesNotFailIt() {
        StackRecord stack = ecs.addStack("shop");
        stack.addEvent("Web", NATIVE, account.running(ROLLS_BACK), "CREATE_COMPLETE", "");
        stack.setStatus("CREATE_COMPLETE");
        account.deploy(Fault.CRASH_LOOP);
        ecs.advance(Duration.ofHours(1));
        account.watch("--stack shop").exits(1);

        ecs.after(Duration.ofSeconds(10), () -> stack.setStatus("UPDATE_IN_PROGRESS"));
        ecs.after(Duration.ofSeconds(40), () -> stack.setStatus("UPDATE_COMPLETE"));

        account.watch("--stack shop").exits(0);
    }

    @Test
    @Tag("thorough")
    void aHundredServicesAreWatchedWithinEcsRateLimits() {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_COMPLETE");
        String revision = account.register("{}");
        ecs.inject(Fault.FEW_CRASHES, revision);
        IntStream.range(0, 100)
                .forEach(each -> stack.addEvent(
                        "S" + each, NATIVE, account.create("s" + each, revision, "{}"), "CREATE_COMPLETE", ""));
        ecs.setApiFaults(ApiFaults.none().withRateLimits());

        assertThat(account.watch("--stack shop --interval 1").exits(0).output())
                .endsWith("Stack shop: 100 converged.\n");
        assertThat(ecs.calls()).allMatch(call -> !call.outcome().startsWith("Throttling"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWatchThatBeginsLongAfterAServiceBeganToFailDoesNotWaitForTheStack(boolean onlyTheCount) {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_COMPLETE");
        String arn = account.running("{}");
        stack.setStatus("UPDATE_IN_PROGRESS");
        stack.addEvent("Web", NATIVE, arn, "UPDATE_IN_PROGRESS", "");
        if (onlyTheCount) {
            ecs.inject(Fault.CRASH_LOOP, "shop:1");
            account.call("UpdateService", "{cluster: 'prod', service: 'web', desiredCount: 4}");
        } else {
            account.deploy(Fault.CRASH_LOOP);
        }
        ecs.advance(Duration.ofMinutes(20));

        assertThat(account.watch("--stack shop --interval 15 --timeout 3600")
                        .exits(1)
                        .output())
                .contains("container-exited");
        assertThat(ecs.now()).isBefore(stack.events().get(1).time().plus(Duration.ofMinutes(40)));
    }

    @Test
    void theStacksOwnDeploymentTakesThePlaceOfAnOlderOneThatFails() {
        StackRecord stack = ecs.addStack("shop");
        stack.addEvent("Web", NATIVE, account.running("{}"), "CREATE_COMPLETE", "");
        account.deploy(Fault.MISSING_ENTRY_POINT);
        ecs.advance(Duration.ofSeconds(10));
        stack.setStatus("UPDATE_IN_PROGRESS");
        ecs.after(Duration.ofMinutes(3), () -> account.deploy(account.register("{}")));
        ecs.after(Duration.ofMinutes(15), () -> stack.setStatus("UPDATE_COMPLETE"));

        account.watch("--stack shop --interval 15").exits(0);
    }

    @Test
    void aCreateThatDeletesItsStackWhenItFailsHasFailed() {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("CREATE_IN_PROGRESS");
        stack.addEvent("Web", NATIVE, account.create("web", account.register("{}"), "{}"), "CREATE_IN_PROGRESS", "");
        ecs.after(Duration.ofMinutes(5), () -> {
            stack.addEvent("Database", "AWS::RDS::DBInstance", "", "CREATE_FAILED", "No capacity");
            stack.setStatus("DELETE_IN_PROGRESS");
        });

        assertThat(account.watch("--stack shop --interval 15").exits(1).output())
                .contains("No capacity");
    }

    @Test
    void aStackThatIsDeletedAndMadeAnewIsFollowed() {
        StackRecord failed = ecs.addStack("shop");
        failed.setStatus("ROLLBACK_COMPLETE");
        ecs.after(Duration.ofSeconds(20), () -> failed.setStatus("DELETE_COMPLETE"));
        ecs.after(Duration.ofSeconds(60), () -> {
            StackRecord stack = ecs.addStack("shop");
            stack.setStatus("CREATE_IN_PROGRESS");
            stack.addEvent(
                    "Web", NATIVE, account.create("web", account.register("{}"), "{}"), "CREATE_IN_PROGRESS", "");
            ecs.after(Duration.ofMinutes(4), () -> stack.setStatus("CREATE_COMPLETE"));
        });

        account.watch("--stack shop --interval 15 --wait-for-start 600").exits(0);
    }

    @Test
    void anOldRollbackOfTheStackDoesNotFailADeploymentMadeWithoutIt() {
        StackRecord stack = ecs.addStack("shop");
        stack.setStatus("UPDATE_ROLLBACK_COMPLETE");
        stack.addEvent("Web", NATIVE, account.running("{}"), "UPDATE_COMPLETE", "");
        account.watch("--stack shop").exits(1);

        account.deploy(account.register("{}"));

        account.watch("--stack shop --interval 15").exits(0);
    }

    @Test
    void aBrokenServiceThatTheUpdateReplacesDoesNotFailIt() {
        String broken = account.register("{}");
        ecs.inject(Fault.MISSING_ENTRY_POINT, broken);
        StackRecord stack = ecs.addStack("shop");
        stack.addEvent("Web", NATIVE, account.create("web", broken, "{}"), "CREATE_COMPLETE", "");
        ecs.advance(Duration.ofMinutes(10));
        stack.setStatus("UPDATE_IN_PROGRESS");
        ecs.after(
                Duration.ofMinutes(1),
                () -> stack.addEvent(
                        "Web", NATIVE, account.create("web2", account.register("{}"), "{}"), "UPDATE_IN_PROGRESS", ""));
        ecs.after(Duration.ofMinutes(5), () -> stack.setStatus("UPDATE_COMPLETE"));

        assertThat(account.watch("--stack shop --interval 15").exits(0).output())
                .endsWith("Stack shop: 1 converged.\n");
    }
}
