package steady.ecs.core.rollout;

import static steady.ecs.core.rollout.StatusText.SHORT_QUOTE;
import static steady.ecs.core.rollout.StatusText.counts;
import static steady.ecs.core.rollout.StatusText.targetGroups;
import static steady.ecs.core.rollout.StatusText.unhealthy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;

/**
 * A failure in words, part by part.
 *
 * @param cause a phrase without its full stop
 * @param evidence each is a sentence or a quotation
 */
public record FailureText(String cause, List<String> evidence, String fix) {
    private static final Pattern PLACEHOLDER = Pattern.compile(" ?\\{(\\w+)}");
    private static final int FIX_LIMIT = 330;

    public static FailureText of(Verdict.Failed failed) {
        List<String> evidence = new ArrayList<>();
        checkOf(failed).ifPresent(check -> evidence.add(check.problem()));
        failed.diagnosis()
                .ifPresent(diagnosis -> evidence.add(diagnosis.finding().quote() + details(diagnosis, "")));
        Stream.of(
                        circumstance(failed),
                        failed.diagnosis().isEmpty() ? stall(failed).strip() : "")
                .filter(text -> !text.isEmpty())
                .forEach(evidence::add);
        return new FailureText(headline(failed), evidence, fix(failed));
    }

    /** For a cause of which nothing more is known. */
    public static FailureText of(Cause cause) {
        UnaryOperator<String> fill = template -> PLACEHOLDER
                .matcher(template.replace("{definition}", "the task definition").replace("image {image}", "the image"))
                .replaceAll("");
        return new FailureText(fill.apply(cause.headline()), List.of(), fill.apply(cause.fix()));
    }

    /** The parts as one message: cause, evidence, next step, in that order, because its end may be cut off. */
    static String message(Verdict.Failed failed) {
        String headline = headline(failed);
        if (checkOf(failed).isPresent()) {
            return withCheck(headline, checkOf(failed).orElseThrow(), failed);
        }
        String circumstance = circumstance(failed);
        String evidence =
                switch (failed.cause()) {
                    case STUCK_DRAINING, STALLED -> stall(failed);
                    case NO_CAPACITY_CHOSEN ->
                        " (" + circumstance + "; ECS says: "
                                + failed.diagnosis().orElseThrow().finding().quote() + ")";
                    default ->
                        ": " + failed.diagnosis().orElseThrow().finding().quote()
                                + details(failed.diagnosis().orElseThrow(), circumstance);
                };
        return headline + evidence + ". " + fix(failed);
    }

    /** The table's headlines for a crash speak of tasks that keep failing, and a pre-deploy task runs once. */
    private static String headline(Verdict.Failed failed) {
        Cause cause = failed.cause();
        if (!(failed.reason() instanceof Reason.PreDeployTask) || cause.kind() == Cause.Kind.PRE_DEPLOY) {
            return fill(cause.headline(), failed);
        }
        String more = cause.kind() == Cause.Kind.CRASH ? " in container {container}" : ". " + cause.headline();
        return fill("The pre-deploy task failed" + (cause == Cause.UNKNOWN ? "" : more), failed);
    }

    /** The finding says more than ECS does, so ECS's words get the room that is left. The code is the check's rule. */
    private static String withCheck(String headline, CheckFinding check, Verdict.Failed failed) {
        Diagnosis diagnosis = failed.diagnosis().orElseThrow();
        String start = headline + " (" + failed.cause().code() + "): ";
        String fix = " " + Text.clip(fix(failed), FIX_LIMIT);
        int room = Math.max(2 * SHORT_QUOTE, Text.MESSAGE_LIMIT - start.length() - fix.length());
        String problem = ". " + Text.clip(check.problem(), room - SHORT_QUOTE);
        String said = diagnosis.finding().quote() + details(diagnosis, circumstance(failed));
        return start + Text.clip(said, room - problem.length()) + problem + fix;
    }

    private static Optional<CheckFinding> checkOf(Verdict.Failed failed) {
        return failed.diagnosis().flatMap(Diagnosis::check);
    }

    /** A finding that is not proved may not be the cause, so the usual advice follows its own. */
    private static String fix(Verdict.Failed failed) {
        String usual = failed.reason() instanceof Reason.PreDeployTask && failed.cause() == Cause.UNKNOWN
                ? "Correct what ECS names, and deploy again."
                : fill(
                        failed.diagnosis()
                                .map(Diagnosis::fix)
                                .orElse(failed.cause().fix()),
                        failed);
        return checkOf(failed)
                .map(check -> check.isProved() ? check.fix() : check.fix() + " " + usual)
                .orElse(usual);
    }

    /** Where a rollout stands that no task or event explains. */
    private static String stall(Verdict.Failed failed) {
        Status status = failed.status();
        String lastEvent = status.lastEvent()
                .map(event -> "; last event: " + Text.clip(event, 2 * SHORT_QUOTE))
                .orElse("");
        return failed.cause() == Cause.STUCK_DRAINING
                ? targetGroups(status) + " (" + circumstance(failed) + lastEvent + ")"
                : " at " + counts(status) + unhealthy(status) + " (" + circumstance(failed) + lastEvent
                        + (status.stoppedTasksUnread() ? "; the stopped tasks could not be read" : "") + ")";
    }

    /** Why the rollout was failed at this moment, where the cause alone does not say. Otherwise an empty string. */
    private static String circumstance(Verdict.Failed failed) {
        if (failed.reason() instanceof Reason.Blocked blocked) {
            return "no progress for " + Text.duration(blocked.waited());
        } else if (failed.reason() instanceof Reason.Stalled stalled) {
            String counts = failed.diagnosis().isPresent() ? ", " + counts(failed.status()) : "";
            return "no progress for " + Text.duration(stalled.idle()) + counts;
        } else if (failed.reason() instanceof Reason.PreDeployTask) {
            return "the rollout did not begin";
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

    private static String details(Diagnosis diagnosis, String circumstance) {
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
        return details.isEmpty() ? "" : " (" + details + ")";
    }

    private static String tasks(Diagnosis diagnosis, String lastId) {
        String id = Tasks.shortId(lastId);
        return diagnosis.failedTasks() > 1
                ? Text.count(diagnosis.failedTasks(), "task") + " in " + Text.duration(diagnosis.over()) + ", last "
                        + id
                : "task " + id;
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
