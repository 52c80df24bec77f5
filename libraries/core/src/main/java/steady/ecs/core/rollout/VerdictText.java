package steady.ecs.core.rollout;

import java.util.Locale;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Text;

/** Puts a verdict into words. Their parts are in {@link FailureText} and {@link StatusText}. */
public final class VerdictText {
    public static String of(Verdict verdict) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return StatusText.of(waiting.status());
        } else if (verdict instanceof Verdict.Soaking soaking) {
            return StatusText.counts(soaking.status()) + "; soaking for another " + Text.duration(soaking.left())
                    + StatusText.lastStop(soaking.status());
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
                    + replaced.deploymentId() + ") before it finished" + StatusText.failedTasks(replaced.status())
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
}
