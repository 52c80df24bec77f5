package steady.ecs.cli.why;

import java.time.Duration;
import java.util.Locale;
import lombok.Getter;
import lombok.Setter;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Seconds;
import steady.ecs.core.rollout.ConvergenceSettings;

/** The members of a template's Convergence, which no read shows, as options. */
public final class JudgingOptions {
    private static final ConvergenceSettings DEFAULTS = ConvergenceSettings.DEFAULTS;
    private static final int MOST_LOG_LINES = 1000;

    @Option(
            names = "--wait-for",
            paramLabel = "WHAT",
            converter = WaitForName.class,
            description =
                    "stable, the default, waits until the old tasks are gone, and serving only until the new ones are healthy.")
    private ConvergenceSettings.WaitFor waitFor = DEFAULTS.waitFor();

    @Option(names = "--no-fail-fast", description = "Fail only when ECS does.")
    private boolean noFailFast;

    @Option(
            names = "--strikes",
            paramLabel = "WAVES",
            description = "How many waves of failed tasks fail a deployment. Default: ${DEFAULT-VALUE}.")
    private int strikes = DEFAULTS.strikes();

    @Option(
            names = "--grace",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long a fault may last and still heal. Default: 180.")
    private Duration grace = DEFAULTS.grace();

    @Option(
            names = "--placement-grace",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long tasks may go without capacity. Default: 600.")
    private Duration placementGrace = DEFAULTS.placementGrace();

    @Option(
            names = "--stall",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long a deployment may go without progress. Default: 1800.")
    private Duration stall = DEFAULTS.stall();

    @Option(names = "--allow-completion", description = "Count a task that exits with 0 as done.")
    private boolean allowCompletion;

    @Option(
            names = "--log-lines",
            paramLabel = "LINES",
            description = "How much of the failing container's log to show. Default: ${DEFAULT-VALUE}.")
    @Getter
    private int logLines = 20;

    /** Only a watch can soak. */
    @Setter
    private Duration soak = DEFAULTS.soak();

    public void check() {
        if (strikes < 1) {
            throw new BadInputException("--strikes must be at least 1, but is " + strikes + ".");
        }
        if (logLines < 0 || logLines > MOST_LOG_LINES) {
            throw new BadInputException(
                    "--log-lines must be from 0 to " + MOST_LOG_LINES + ", but is " + logLines + ".");
        }
        if (stall.isZero()) {
            throw new BadInputException("--stall must be more than 0. To wait without a limit, give --no-fail-fast.");
        }
    }

    ConvergenceSettings settings() {
        return DEFAULTS.withWaitFor(waitFor)
                .withFailFast(!noFailFast)
                .withStrikes(strikes)
                .withGrace(grace)
                .withPlacementGrace(placementGrace)
                .withStall(stall)
                .withSoak(soak)
                .withAllowCompletion(allowCompletion);
    }

    static final class WaitForName implements ITypeConverter<ConvergenceSettings.WaitFor> {
        @Override
        public ConvergenceSettings.WaitFor convert(String value) {
            return switch (value.toLowerCase(Locale.ROOT)) {
                case "stable" -> ConvergenceSettings.WaitFor.STABLE;
                case "serving" -> ConvergenceSettings.WaitFor.SERVING;
                default -> throw new TypeConversionException("'" + value + "' is neither stable nor serving");
            };
        }
    }
}
