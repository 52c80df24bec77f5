package steady.ecs.core.rollout;

import java.util.List;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.model.Text;

/** Puts where a rollout stands into words, whole or as parts of other messages. */
final class StatusText {
    static final int SHORT_QUOTE = 200;

    /** For example, "1/3 running, 2 pending; last stop: exit code 1". */
    static String of(Status status) {
        String pause = status.pause().map(known -> "; " + pause(known)).orElse("");
        String draining = status.drainingFrom().isPresent() ? "; old tasks draining" + targetGroups(status) : "";
        String blocker = status.blocker()
                .map(finding -> finding.cause() == Cause.NO_CAPACITY_CHOSEN
                        ? finding.cause().headline()
                        : Text.clip(finding.quote(), SHORT_QUOTE))
                .map(text -> "; " + text)
                .orElse("");
        return counts(status)
                + unhealthy(status)
                + pause
                + protection(status)
                + draining
                + blocker
                + delay(status)
                + lastStop(status)
                + status.stackIsMaking()
                        .map(name -> "; the stack is still making " + name)
                        .orElse("");
    }

    static String atStage(Optional<String> stage) {
        return stage.map(name -> " at stage " + name).orElse("");
    }

    private static String delay(Status status) {
        return status.delay()
                .map(finding -> "; "
                        + finding.task()
                                .map(task -> "waiting for container \"" + task.container() + "\": ")
                                .orElse("")
                        + Text.clip(finding.quote(), SHORT_QUOTE))
                .orElse("");
    }

    private static String protection(Status status) {
        return status.protectedTasks() == 0
                ? ""
                : "; waiting for " + Text.count(status.protectedTasks(), "old task") + " under scale-in protection";
    }

    private static String pause(Status.Pause pause) {
        return pause.hook()
                .map(hook -> "waiting for " + hook + atStage(pause.stage()))
                .or(() -> pause.stage().map(stage -> "stage " + stage))
                .orElse("ECS has yet to complete the deployment");
    }

    static String counts(Status status) {
        return status.running() + "/" + status.desired() + " running"
                + (status.pending() == 0 ? "" : ", " + status.pending() + " pending");
    }

    static String unhealthy(Status status) {
        return status.unhealthy() == 0 ? "" : ", " + status.unhealthy() + " failing a container health check";
    }

    static String lastStop(Status status) {
        return status.lastStop()
                .map(stop -> "; last stop: " + Text.clip(stop.quote(), SHORT_QUOTE))
                .orElse("");
    }

    static String failedTasks(Status status) {
        return status.mainCause()
                .filter(main -> main.strikes() > 1)
                .map(main -> "; " + main.strikes() + " tasks had failed with: "
                        + Text.clip(main.finding().quote(), SHORT_QUOTE))
                .orElseGet(() -> lastStop(status));
    }

    static String targetGroups(Status status) {
        List<String> names = status.drainingFrom().orElse(List.of());
        return names.isEmpty() ? "" : " from target group " + Text.some(names);
    }
}
