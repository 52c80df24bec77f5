package steady.ecs.core.rollout;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Text;

/** Puts a verdict into words. Those of a failure are in {@link FailureText}. */
public final class VerdictText {
    static final int SHORT_QUOTE = 200;

    public static String of(Verdict verdict) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return waiting(waiting.status());
        } else if (verdict instanceof Verdict.Soaking soaking) {
            return counts(soaking.status()) + "; soaking for another " + Text.duration(soaking.left())
                    + lastStop(soaking.status());
        } else if (verdict instanceof Verdict.NotShown missing) {
            return "Waiting for ECS to show the " + missing.name().toLowerCase(Locale.ROOT);
        } else if (verdict instanceof Verdict.Failed failed) {
            String message = FailureText.message(failed);
            return message
                    + failed.diagnosis()
                            .flatMap(Diagnosis::logTail)
                            .map(tail -> LogTailText.after(message, tail))
                            .orElse("");
        } else if (verdict instanceof Verdict.Replaced replaced) {
            return "Another deployment, " + replaced.by().id() + " of task definition "
                    + Arns.nameOf(String.valueOf(replaced.by().taskDefinition())) + ", replaced this one ("
                    + replaced.deploymentId() + ") before it finished" + failedTasks(replaced.status())
                    + ". Deploy from one place at a time.";
        } else if (verdict instanceof Verdict.NeverShown never) {
            return "ECS accepted the request, but no read has shown service " + never.service() + " in "
                    + Text.duration(never.waited()) + ". Check that the cluster still exists, and try again.";
        } else if (verdict instanceof Verdict.ServiceDeleted deleted) {
            return "Service " + deleted.service() + " was deleted during the rollout, "
                    + (deleted.nameWasReused()
                            ? "and another has taken its name."
                            : "by something other than this stack.");
        }
        return "The rollout has converged";
    }

    /** Whether the failure's message leaves room for lines of a log. */
    public static boolean hasRoomForLog(Verdict.Failed failed) {
        return LogTailText.fitsAfter(FailureText.message(failed));
    }

    static String atStage(Optional<String> stage) {
        return stage.map(name -> " at stage " + name).orElse("");
    }

    /** For example, "1/3 running, 2 pending; last stop: exit code 1". */
    private static String waiting(Status status) {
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

    private static String lastStop(Status status) {
        return status.lastStop()
                .map(stop -> "; last stop: " + Text.clip(stop.quote(), SHORT_QUOTE))
                .orElse("");
    }

    private static String failedTasks(Status status) {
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
