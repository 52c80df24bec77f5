package steady.ecs.core.rollout;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Text;

/** Puts a verdict into words. A failure reads cause, evidence, next step, in that order, because its end may be cut off. */
public final class VerdictText {
    private static final Pattern PLACEHOLDER = Pattern.compile(" ?\\{(\\w+)}");
    private static final int SHORT_ID = 8;
    private static final int SHORT_QUOTE = 200;

    public static String of(Verdict verdict) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return waiting(waiting.status());
        } else if (verdict instanceof Verdict.Soaking soaking) {
            return counts(soaking.status()) + "; soaking for another " + Text.duration(soaking.left())
                    + lastStop(soaking.status());
        } else if (verdict instanceof Verdict.NotShown missing) {
            return "Waiting for ECS to show the " + missing.name().toLowerCase(Locale.ROOT);
        } else if (verdict instanceof Verdict.Failed failed) {
            String message = failure(failed);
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
        return LogTailText.fitsAfter(failure(failed));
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
                + lastStop(status);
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

    private static String failure(Verdict.Failed failed) {
        Cause cause = failed.cause();
        Status status = failed.status();
        String circumstance = circumstance(failed);
        String evidence =
                switch (cause) {
                    case STUCK_DRAINING -> targetGroups(status) + " (" + circumstance + lastEvent(status) + ")";
                    case STALLED ->
                        " at " + counts(status) + unhealthy(status) + " (" + circumstance + lastEvent(status)
                                + unreadableTasksNote(status) + ")";
                    case NO_CAPACITY_CHOSEN ->
                        " (" + circumstance + "; ECS says: "
                                + failed.diagnosis().orElseThrow().finding().quote() + ")";
                    default -> evidence(failed.diagnosis().orElseThrow(), circumstance);
                };
        return fill(cause.headline(), failed) + evidence + ". "
                + fill(failed.diagnosis().map(Diagnosis::fix).orElse(cause.fix()), failed);
    }

    /** Why the rollout was failed at this moment, where the cause alone does not say. Otherwise an empty string. */
    private static String circumstance(Verdict.Failed failed) {
        if (failed.reason() instanceof Reason.Blocked blocked) {
            return "no progress for " + Text.duration(blocked.waited());
        } else if (failed.reason() instanceof Reason.Stalled stalled) {
            String counts = failed.diagnosis().isPresent() ? ", " + counts(failed.status()) : "";
            return "no progress for " + Text.duration(stalled.idle()) + counts;
        } else if (failed.reason() instanceof Reason.ScaledToZero) {
            return "then the desired count was set to 0";
        } else if (failed.reason() instanceof Reason.FailingRollback rollback) {
            return "the rollback has been failing for " + Text.duration(rollback.failingFor());
        } else if (failed.reason() instanceof Reason.EndedByEcs ended
                && ended.announcement().cause() != failed.cause()) {
            return "ECS ended the deployment: " + Text.clip(ended.announcement().quote(), SHORT_QUOTE);
        }
        return "";
    }

    private static String evidence(Diagnosis diagnosis, String circumstance) {
        String details = Stream.of(
                        diagnosis.containerNotInHeadline().map(name -> "container \"" + name + "\""),
                        diagnosis.finding().task().map(task -> tasks(diagnosis, task.id())),
                        Optional.of(circumstance).filter(text -> !text.isEmpty()),
                        diagnosis
                                .logs()
                                .map(log -> "logs " + log.group()
                                        + (log.stream() == null ? "" : ", stream " + log.stream())),
                        diagnosis.targetHealth().map(reason -> Text.clip(reason, SHORT_QUOTE)))
                .flatMap(Optional::stream)
                .collect(Collectors.joining("; "));
        return ": " + diagnosis.finding().quote() + (details.isEmpty() ? "" : " (" + details + ")");
    }

    private static String tasks(Diagnosis diagnosis, String lastId) {
        String id = lastId.substring(0, Math.min(SHORT_ID, lastId.length()));
        return diagnosis.failedTasks() > 1
                ? Text.count(diagnosis.failedTasks(), "task") + " in " + Text.duration(diagnosis.over()) + ", last "
                        + id
                : "task " + id;
    }

    private static String counts(Status status) {
        return status.running() + "/" + status.desired() + " running"
                + (status.pending() == 0 ? "" : ", " + status.pending() + " pending");
    }

    private static String unhealthy(Status status) {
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

    private static String lastEvent(Status status) {
        return status.lastEvent()
                .map(event -> "; last event: " + Text.clip(event, 2 * SHORT_QUOTE))
                .orElse("");
    }

    private static String unreadableTasksNote(Status status) {
        return status.stoppedTasksUnread() ? "; the stopped tasks could not be read" : "";
    }

    private static String targetGroups(Status status) {
        List<String> names = status.drainingFrom().orElse(List.of());
        return names.isEmpty() ? "" : " from target group " + Text.some(names);
    }

    /** Fills the placeholders in one pass, so that a user's name is never read as one. An unknown value is left out. */
    private static String fill(String template, Verdict.Failed failed) {
        return PLACEHOLDER.matcher(template).replaceAll(match -> {
            String value = valueOf(match.group(1), failed.diagnosis().orElseThrow());
            return value.isEmpty() ? "" : Matcher.quoteReplacement(" " + value);
        });
    }

    private static String valueOf(String placeholder, Diagnosis diagnosis) {
        String definition = "task definition " + Arns.nameOf(diagnosis.taskDefinition());
        return switch (placeholder) {
            case "container" ->
                diagnosis
                        .finding()
                        .task()
                        .map(Finding.TaskRef::container)
                        .map(name -> "\"" + name + "\"")
                        .orElse("");
            case "image" -> diagnosis.images().isEmpty() ? "of " + definition : String.join(" or ", diagnosis.images());
            case "logGroup" -> String.join(" or ", diagnosis.logGroups());
            default -> definition;
        };
    }
}
