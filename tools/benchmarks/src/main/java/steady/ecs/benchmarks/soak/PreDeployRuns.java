package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.support.Arns;

/** Runs a service's operations, and checks what each did with pre-deploy tasks. It goes by ECS's own record of tasks. */
@RequiredArgsConstructor
final class PreDeployRuns {
    private static final List<String> ALLOWED_STOPS =
            List.of("Not finished within PreDeployTask.TimeoutSeconds", "CloudFormation stack deletion");

    /** How many runs an operation should make. */
    enum Expected {
        NONE,
        ONE,
        /** The handler cannot know whether the task definition has changed. */
        AT_MOST_ONE
    }

    private final LifeCycleContext context;
    private final String cluster;

    /** The revisions whose tasks must wait, each with the task definition that its pre-deploy task runs. */
    private final Map<String, String> waitingRevisions = new HashMap<>();

    /** Takes a template whose revision no task has run yet, if its tasks are to wait for its PreDeployTask. */
    void expectFirst(JsonNode template) {
        if (template.has("PreDeployTask")) {
            waitingRevisions.put(template.path("TaskDefinition").asText(), definitionOf(template));
        }
    }

    static String definitionOf(JsonNode template) {
        return template.at("/PreDeployTask/TaskDefinition")
                .asText(template.path("TaskDefinition").asText());
    }

    OperationResult during(Expected expected, Supplier<OperationResult> operation) {
        int before = oneOffTasks().size();
        OperationResult result = operation.get();
        List<TaskRecord> runs = oneOffTasks().stream()
                .skip(before)
                .filter(task -> !task.stopCode().equals(Optional.of("TaskFailedToStart")))
                .toList();
        runs.forEach(run -> context.statistics().count("Pre-deploy tasks that could start"));
        Invariant.ONE_PRE_DEPLOY_RUN.require(
                runs.size() <= (expected == Expected.NONE ? 0 : 1), () -> "the runs are " + runs);
        requireOrder();
        Invariant.PRE_DEPLOY_FIRST.require(
                expected != Expected.ONE
                        || !result.reply().isSuccess()
                        || runs.stream().anyMatch(PreDeployRuns::hasSucceeded),
                () -> "the operation succeeded after " + runs);
        return result;
    }

    /** Looks at every task so far, since one may start after the operation that caused it has ended. */
    void requireOrder() {
        List<TaskRecord> oneOff = oneOffTasks();
        oneOff.stream()
                .filter(task -> task.stopCode().equals(Optional.of("UserInitiated")))
                .forEach(task -> Invariant.PRE_DEPLOY_FINISHES.require(
                        ALLOWED_STOPS.contains(task.stoppedReason().orElse("")) && !timedOutEarly(task),
                        task::toString));
        tasks().filter(task ->
                        task.service().isPresent() && waitingRevisions.containsKey(Arns.name(task.taskDefinition())))
                .forEach(task -> Invariant.PRE_DEPLOY_FIRST.require(
                        oneOff.stream().anyMatch(run -> isBefore(run, task)), () -> task + " follows " + oneOff));
    }

    private boolean isBefore(TaskRecord run, TaskRecord task) {
        return hasSucceeded(run)
                && run.stoppedAt().orElseThrow().isBefore(task.createdAt())
                && Arns.name(run.taskDefinition()).equals(waitingRevisions.get(Arns.name(task.taskDefinition())));
    }

    private static boolean timedOutEarly(TaskRecord task) {
        Duration ran = Duration.between(task.createdAt(), task.stoppingAt().orElseThrow());
        return task.stoppedReason().equals(Optional.of(ALLOWED_STOPS.get(0)))
                && ran.toSeconds() < RandomTemplates.PRE_DEPLOY_TIMEOUT_SECONDS;
    }

    private static boolean hasSucceeded(TaskRecord run) {
        return run.isStopped() && run.exitCode().equals(Optional.of(0));
    }

    private List<TaskRecord> oneOffTasks() {
        return tasks().filter(task -> task.startedBy().startsWith("steady-pre-deploy/"))
                .toList();
    }

    private Stream<TaskRecord> tasks() {
        return context.account().tasks().stream().filter(task -> task.cluster().equals(cluster));
    }
}
