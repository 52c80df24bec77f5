package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.service.ServiceFixture.fargate;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.provider.testing.StoredContexts;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Operations that an earlier release began are finished by this one, from every phase. */
class StoredContextsTest {
    private final StoredContexts contexts = new StoredContexts(ServiceFixture.HANDLERS, () -> {
        Account account = new ServiceFixture().ecs;
        account.inject(Fault.DATABASE_STARTING, "shop:1");
        return account;
    });

    /**
     * Stored writes replay at their old times, by which a create must be complete if ECS is to roll back to it. Tasks
     * drain for long enough that a delete sees it.
     */
    private final StoredContexts withoutCrashes = new StoredContexts(ServiceFixture.HANDLERS, () -> {
        Account account = new ServiceFixture().ecs;
        account.behave("shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofSeconds(30)));
        return account;
    });

    @Test
    void create() {
        contexts.check(
                "create",
                (web, ecs) -> web.typeConfiguration("{BookkeepingTags: false}").create(fargate("")),
                runs(2, "shop:1", 1));
    }

    @Test
    void update() {
        contexts.check(
                "update",
                (web, ecs) -> {
                    web.create(fargate(""));
                    web.update(fargate("TaskDefinition: 'shop:2', DesiredCount: 3"));
                },
                runs(3, "shop:2", 2));
    }

    @Test
    void rollback() {
        withoutCrashes.check(
                "rollback",
                (web, ecs) -> {
                    web.create(fargate(""));
                    Operation update = web.startUpdate(fargate("TaskDefinition: 'shop:2', DesiredCount: 3"));
                    update.step();
                    update.step();
                    update.step();
                    web.rollBack();
                },
                runs(2, "shop:1", 2));
    }

    @Test
    void delete() {
        BiConsumer<ResourceDriver, Account> operations = (web, ecs) -> {
            web.create(fargate(""));
            web.delete();
        };
        contexts.check(
                "delete", operations, account -> assertThat(account.tasksLeft()).isZero());
    }

    @Test
    void createBehindADrainingService() {
        contexts.check(
                "create-behind-a-drain",
                (web, ecs) -> {
                    web.create(fargate(""));
                    web.startDelete().step();
                    web.create(fargate(""));
                },
                runs(2, "shop:1", 2));
    }

    @Test
    void updateThatWasThrottledAtItsFirstRead() {
        contexts.check(
                "update-throttled",
                (web, ecs) -> {
                    web.create(fargate(""));
                    ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);
                    web.update(fargate("PropagateTags: 'SERVICE'"));
                },
                account -> assertThat(account.calls())
                        .anyMatch(call -> call.request().has("propagateTags")));
    }

    @Test
    void rollbackOfAnUpdateThatWroteNothing() {
        contexts.check(
                "rollback-of-no-write",
                (web, ecs) -> {
                    web.create(fargate(""));
                    web.startUpdate(fargate("TaskDefinition: 'shop:2'")).step();
                    web.rollBack();
                },
                runs(2, "shop:1", 1));
    }

    @Test
    void deleteThatWasThrottled() {
        withoutCrashes.check(
                "delete-throttled",
                (web, ecs) -> {
                    web.create(fargate(""));
                    ecs.injectNext("DeleteService", 1, ApiFaults.Kind.THROTTLE);
                    web.delete();
                },
                account -> assertThat(account.tasksLeft()).isZero());
    }

    @Test
    void createWithAPreDeployTask() {
        withoutCrashes.check(
                "create-with-pre-deploy",
                (web, ecs) -> web.create(fargate(ServiceFixture.MIGRATES)),
                runs(2, "shop:1", 2).andThen(ranOneOffTasks(1)));
    }

    @Test
    void updateWithAPreDeployTask() {
        withoutCrashes.check(
                "update-with-pre-deploy",
                (web, ecs) -> {
                    web.create(fargate(""));
                    startPreDeployTask(web, ecs);
                    web.update(fargate(ServiceFixture.MIGRATES + ", TaskDefinition: 'shop:2'"));
                },
                runs(2, "shop:2", 2).andThen(ranOneOffTasks(2)));
    }

    @Test
    void rollbackBesideAPreDeployTask() {
        withoutCrashes.check(
                "rollback-beside-pre-deploy",
                (web, ecs) -> {
                    web.create(fargate(""));
                    startPreDeployTask(web, ecs);
                    web.rollBack();
                },
                runs(2, "shop:1", 1).andThen(ranOneOffTasks(1)));
    }

    @Test
    void deleteBesideAPreDeployTask() {
        withoutCrashes.check(
                "delete-beside-pre-deploy",
                (web, ecs) -> {
                    web.create(fargate(""));
                    startPreDeployTask(web, ecs);
                    web.delete();
                },
                account -> assertThat(account.tasksLeft()).isZero());
    }

    private static void startPreDeployTask(ResourceDriver web, Account ecs) {
        Operation update = web.startUpdate(fargate(ServiceFixture.MIGRATES + ", TaskDefinition: 'shop:2'"));
        while (ecs.calls().stream().noneMatch(call -> call.operation().equals("RunTask"))) {
            update.step();
        }
    }

    private static Consumer<Account> ranOneOffTasks(int count) {
        return account -> assertThat(account.tasks())
                .filteredOn(task -> task.service().isEmpty())
                .hasSize(count)
                .allMatch(task -> task.exitCode().equals(Optional.of(0)));
    }

    @Test
    void everyFieldIsKept() throws IOException {
        contexts.checkEveryFieldIsKept();
    }

    private static Consumer<Account> runs(int count, String revision, int rollouts) {
        return account -> {
            assertThat(account.tasks())
                    .filteredOn(TaskRecord::isRunning)
                    .hasSize(count)
                    .allMatch(task -> task.taskDefinition().endsWith(revision));
            assertThat(account.rollouts()).hasSize(rollouts);
        };
    }
}
