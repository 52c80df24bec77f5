package steady.ecs.cli.why;

import java.util.List;
import java.util.Locale;
import lombok.Builder;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Singular;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.LogLocation;

/**
 * What is known of one service's deployment, or of another resource that has failed its stack.
 *
 * @param subject the service's name, or a logical id
 * @param cause null if nothing is wrong, or nothing says what
 * @param message one or two sentences that say where things stand
 * @param deployment its id, its task definition and when it began, in words
 * @param log null if there is none, like the changes, the fix and the deployment
 * @param notes what could not be known, and why
 */
@Builder(toBuilder = true)
public record Report(
        String subject,
        Outcome outcome,
        Cause cause,
        String message,
        @Singular("moreEvidence") List<String> evidence,
        String fix,
        String deployment,
        LogTail log,
        Changes changes,
        @Singular List<String> notes) {

    /** The worst comes first. */
    @Getter
    @RequiredArgsConstructor
    public enum Outcome {
        FAILED(ExitCode.FAILED),
        WAITING(ExitCode.NO_VERDICT),
        CONVERGED(0);

        private final int exitCode;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record LogTail(LogLocation location, List<String> lines) {}

    /** How a deployment differs from the last good one, whose task definition is given as family:revision. */
    public record Changes(String since, List<String> lines) {}

    public static ReportBuilder of(String subject, Outcome outcome, String message) {
        return builder().subject(subject).outcome(outcome).message(message);
    }
}
