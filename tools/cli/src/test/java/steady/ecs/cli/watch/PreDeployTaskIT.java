package steady.ecs.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.account.LiveAccount.WEB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Timeline;

/** {@code watch} and {@code why}, while the shipped handler runs a pre-deploy task. */
class PreDeployTaskIT {
    private static final EmbeddedEcs SERVER = EmbeddedEcs.start();
    private static final ShippedHandlers HANDLERS =
            new ShippedHandlers(Installation.locate(), SERVER.endpoint(), message -> {});

    @AutoClose
    private final LiveAccount account = new LiveAccount(SERVER);

    private final Account ecs = account.ecs;

    @AfterAll
    static void close() {
        HANDLERS.close();
        SERVER.close();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "true, false"})
    void aWatchShowsTheTaskAndThenFollowsTheRollout(boolean update, boolean hasTags) {
        Operation operation = start(update, hasTags, "{}");
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.exits(0, Duration.ofMinutes(10)));
        while (ecs.tasks().stream().noneMatch(task -> task.service().isEmpty())) {
            operation.step();
        }

        assertThat(account.why(WEB).exits(3).output()).contains("The pre-deploy task", "is provisioning");
        assertThat(watchBeside(operation, "").exits(0).output())
                .containsSubsequence(
                        "pre-deploy task", ": running", ": succeeded", "deployment shop:2: completed, 2/2 running");
        ecs.advance(Duration.ofMinutes(1));
        account.why(WEB).exits(0);
    }

    @Test
    void aWatchThatBeginsBeforeACreatesTaskDoesNotTakeNoTasksForSuccess() {
        Operation create = start(false, true, "{}");
        ecs.inject(Fault.CRASH_LOOP, "shop:2");
        create.step();

        assertThat(watchBeside(create, "--json")
                        .exits(1)
                        .verdict()
                        .get("message")
                        .asText())
                .contains("keeps crashing");
    }

    @ParameterizedTest
    @CsvSource({
        "FAILING_PRE_DEPLOY_TASK, container-exited, already exists",
        "HANGING_PRE_DEPLOY_TASK, pre-deploy-timed-out, Waiting for a lock",
        "MISSING_SECRET_KEY, secret-key-missing, DB_PASSWORD",
        "ACCESS_DENIED, secret-denied, ssm:GetParameters"
    })
    void bothGiveTheHandlersCause(Fault fault, String cause, String evidence) {
        Operation update = start(true, true, "{TimeoutSeconds: 120}");
        ecs.inject(fault, "shop:2");

        LiveAccount.Run watch =
                watchBeside(update, "--json --wait-for-start 60").exits(1);
        assertThat(watch.cause()).isEqualTo(cause);
        assertThat(watch.output()).contains("\"pre-deploy-task\"", evidence);
        assertThat(update.run().message())
                .startsWith(watch.verdict().get("message").asText().replaceFirst("\\.$", ""));
        LiveAccount.Run why = account.why(WEB + " --json").exits(1);
        assertThat(why.cause()).isEqualTo(cause);
        assertThat(why.output()).contains(evidence);

        ecs.advance(Duration.ofHours(3));
        assertThat(account.why(WEB + " --json").exits(1).cause()).isEqualTo(cause);
        account.watch(WEB).exits(0);
        account.deploy(account.register("{}"));
        ecs.advance(Duration.ofMinutes(15));
        account.why(WEB).exits(0);
    }

    @Test
    void anEarlierFailureIsAWatchsVerdictOnlyUntilTheServiceChanges() {
        Operation update = start(true, true, "{}");
        ecs.inject(Fault.FAILING_PRE_DEPLOY_TASK, "shop:2");
        update.run();
        ecs.advance(Duration.ofMinutes(5));

        account.watch(WEB).exits(1);
        account.call("UpdateService", "{cluster: 'prod', service: 'web', desiredCount: 3}");
        assertThat(account.watch(WEB).exits(0).output()).contains("3 of 3 tasks running");
    }

    /** A watch's waits move the clock, and CloudFormation's callbacks come during them. */
    private LiveAccount.Run watchBeside(Operation operation, String options) {
        Timeline both = new Timeline() {
            @Override
            public Instant now() {
                return ecs.now();
            }

            @Override
            public void advance(Duration duration) {
                Instant end = now().plus(duration);
                while (!operation.isDone() && !operation.due().isAfter(end)) {
                    operation.step();
                }
                ecs.advance(Duration.between(now(), end));
            }
        };
        LiveAccount.Run r = account.watch(both, (WEB + " " + options).strip());
        System.out.println("ZZ" + r.output());
        return r;
    }

    private Operation start(boolean update, boolean hasTags, String task) {
        String type = ResourceKind.SERVICE.typeName();
        ObjectNode next = ExampleSurroundings.serviceProperties("web", "shop:2");
        next.set("PreDeployTask", ExampleSurroundings.json(task));
        if (update) {
            next.put("ServiceArn", account.running("{}"));
        } else {
            account.register("{}");
        }
        account.register("{}");
        Request request = update
                ? Request.update(type, next.deepCopy().put("TaskDefinition", "shop:1"), next)
                : Request.create(type, next);
        return new Operation(
                HANDLERS.type(ResourceKind.SERVICE),
                request.withCredentials(Credentials.of(ecs.accessKeyId()))
                        .withTypeConfiguration(ExampleSurroundings.json("{BookkeepingTags: " + hasTags + "}")),
                ecs);
    }
}
