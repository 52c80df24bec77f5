package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.ConflictException;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.RunTaskRequest;
import software.amazon.awssdk.services.ecs.model.RunTaskResponse;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskStopCode;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.InstanceType;

class RunTaskTest extends SimulatorTestBase {
    private static final String MIGRATE = "overrides: {containerOverrides: [{name: 'app', command: ['migrate']}]}";

    @Test
    void aTaskWithACommandOfItsOwnExitsWithZeroAndAnyOtherRunsOn() {
        String oneOff = arnOf(run(MIGRATE));
        String plain = arnOf(run(""));
        pass(120);

        Task ended = describe(oneOff);
        assertThat(ended.stopCode()).isEqualTo(TaskStopCode.ESSENTIAL_CONTAINER_EXITED);
        assertThat(ended.containers()).extracting(Container::exitCode).containsExactly(0, 143);
        assertThat(ended.overrides().containerOverrides().get(0).command()).containsExactly("migrate");
        assertThat(describe(plain).lastStatus()).isEqualTo("RUNNING");
    }

    @Test
    void aOneOffTaskSharesItsRevisionsFailuresToStartButNotItsCrashes() {
        account.inject(Fault.CRASH_LOOP, v1);
        account.inject(Fault.MISSING_SECRET_KEY, v2);
        String sound = arnOf(run(MIGRATE));
        String doomed = arnOf(run("taskDefinition: 'web:2', " + MIGRATE));
        pass(120);

        assertThat(describe(sound).containers().get(0).exitCode()).isZero();
        assertThat(describe(doomed).stopCode()).isEqualTo(TaskStopCode.TASK_FAILED_TO_START);
    }

    @Test
    void theFaultsOfOneOffTasksLeaveTheServiceAlone() {
        account.inject(Fault.FAILING_PRE_DEPLOY_TASK, v1);
        account.inject(Fault.HANGING_PRE_DEPLOY_TASK, v2);
        String failing = arnOf(run(MIGRATE));
        String hanging = arnOf(run("taskDefinition: 'web:2', " + MIGRATE));
        createSteady("");
        pass(1800);

        assertThat(describe(failing).containers().get(0).exitCode()).isEqualTo(1);
        assertThat(describe(hanging).lastStatus()).isEqualTo("RUNNING");
        assertThat(account.tasks("web")).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void aTokenGivesItsFirstTaskUntilAnHourAfterThatHasStopped() {
        String request = "clientToken: 'once', " + MIGRATE;
        String first = arnOf(run(request));
        assertThat(arnOf(run(request))).isEqualTo(first);

        await(() -> account.tasksLeft() == 0);
        pass(3590);
        assertThat(run(request).tasks())
                .containsExactly(Task.builder()
                        .taskArn(first)
                        .lastStatus("STOPPED")
                        .desiredStatus("STOPPED")
                        .build());
        pass(10);
        assertThat(arnOf(run(request))).isNotEqualTo(first);
    }

    @Test
    void aTaskDefinitionThatIsOnlyAssumedHasAnyContainer() {
        account.assumeExternalResources();
        String task = arnOf(run("taskDefinition: 'outside:1', " + MIGRATE.replace("app", "tools")));
        pass(120);

        assertThat(describe(task).containers())
                .filteredOn(container -> container.name().equals("tools"))
                .extracting(Container::exitCode)
                .containsExactly(0);
    }

    @Test
    void aTokenLastsADayAtMost() {
        String first = arnOf(run("clientToken: 'once'"));
        pass(24 * 3600 - 1);
        assertThat(arnOf(run("clientToken: 'once'"))).isEqualTo(first);
        pass(1);
        assertThat(arnOf(run("clientToken: 'once'"))).isNotEqualTo(first);
    }

    @Test
    void aTokenWithOtherParametersIsAConflictThatNamesItsTask() {
        String first = arnOf(run("clientToken: 'once'"));

        assertThatThrownBy(() -> run("clientToken: 'once', " + MIGRATE))
                .isInstanceOfSatisfying(
                        ConflictException.class,
                        error -> assertThat(error.resourceIds()).containsExactly(first));
        ecs.createCluster(request -> request.clusterName("other"));
        assertThat(arnOf(run("cluster: 'other', clientToken: 'once'"))).isNotEqualTo(first);
    }

    @Test
    void aFailureIsReplayedAndAnErrorIsNot() {
        assertInvalid(() -> run("clientToken: 'a', " + ON_EC2), "No Container Instances were found in your cluster.");
        account.addInstances("shop", 1, new InstanceType(1024, 100, Optional.empty(), false));
        assertThat(run("clientToken: 'a', " + ON_EC2).failures())
                .extracting(Failure::reason)
                .containsExactly("RESOURCE:MEMORY");

        account.addInstances("shop", 1);
        assertThat(run("clientToken: 'a', " + ON_EC2).tasks()).isEmpty();
        assertThat(run("clientToken: 'b', " + ON_EC2).tasks()).hasSize(1);
    }

    @Test
    void aProviderWithoutInstancesRefusesAndOneThatScalesTakesFiveHundredTasks() {
        account.addCapacityProvider("fixed", false);
        account.addCapacityProvider("scaling", true);
        putProviders("capacityProviders: ['fixed', 'scaling']");
        String on = ON_EC2
                + ", launchType: null, count: 10, capacityProviderStrategy: [{capacityProvider: '%s', weight: 1}]";

        assertInvalid(() -> run(on.formatted("fixed")), "provider 'fixed' contains no container instances");
        IntStream.range(0, 50).forEach(call -> run(on.formatted("scaling")));
        assertRefused(() -> run(on.formatted("scaling")), "ClientException", "provisioning capacity limit exceeded");
    }

    @Test
    void aRoleThatCannotBeAssumedIsAnError() {
        account.inject(Fault.SLOW_ROLE, v1);
        assertRefused(() -> run(MIGRATE), "ClientException", "ECS was unable to assume the role");
    }

    @Test
    void whatAStandaloneTaskCannotHaveIsRefused() {
        assertInvalid(() -> run(MIGRATE.replace("migrate", "x".repeat(8192))), "length must be at most 8192");
        assertInvalid(() -> run(MIGRATE.replace("app", "db")), "named db is not a container");
        assertInvalid(() -> run("propagateTags: 'SERVICE'"), "propagateTags");
        assertInvalid(() -> run("startedBy: 'a:b'"), "startedBy");
        assertInvalid(() -> run("clientToken: '" + "x".repeat(65) + "'"), "clientToken");
        assertInvalid(() -> run("placementStrategy: [{type: 'random'}]"), "not supported with FARGATE");
        assertInvalid(() -> run("enableExecuteCommand: true"), "taskRoleArn");
        assertThat(account.tasks()).isEmpty();
    }

    private RunTaskResponse run(String members) {
        return ecs.runTask(builder(
                        RunTaskRequest.serializableBuilderClass(),
                        "cluster: 'shop', taskDefinition: 'web:1', launchType: 'FARGATE', " + NETWORK + ", " + members)
                .build());
    }

    private static String arnOf(RunTaskResponse reply) {
        return reply.tasks().get(0).taskArn();
    }

    private Task describe(String arn) {
        return ecs.describeTasks(request -> request.cluster("shop").tasks(arn))
                .tasks()
                .get(0);
    }
}
