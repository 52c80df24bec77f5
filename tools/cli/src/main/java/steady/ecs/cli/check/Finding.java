package steady.ecs.cli.check;

import java.util.Locale;
import lombok.With;
import steady.ecs.core.check.result.CheckResult.Severity;
import steady.ecs.core.check.result.CheckRule;

/**
 * A failed check, as the user sees it.
 *
 * @param location the thing to fix
 * @param fix empty if the message already says what to do
 */
public record Finding(CheckRule rule, @With Severity severity, Location location, String message, String fix) {
    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** {@code error} or {@code warning}, which are also SARIF's and GitHub's words. */
    public String level() {
        return severity.name().toLowerCase(Locale.ROOT);
    }
}
