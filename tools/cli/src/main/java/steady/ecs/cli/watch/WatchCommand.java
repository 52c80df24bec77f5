package steady.ecs.cli.watch;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import lombok.RequiredArgsConstructor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import steady.ecs.cli.account.AwsAccount;
import steady.ecs.cli.account.AwsOptions;
import steady.ecs.cli.account.Selection;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RealTime;
import steady.ecs.cli.support.Seconds;
import steady.ecs.cli.why.JudgingOptions;
import steady.ecs.cli.why.Report;
import steady.ecs.cli.why.Reports;
import steady.ecs.core.aws.AwsError;
import steady.ecs.simulator.support.Timeline;

/** {@code steady watch}: follows a live service, or every service of a stack, to a verdict. */
@Command(
        name = "watch",
        description =
                "Follow a service's deployment to a verdict, in place of a waiter. It works on any ECS service, and only reads.",
        footer = "%nExit codes: 0 converged, 1 failed, 2 bad input, 3 no verdict.")
@RequiredArgsConstructor
public final class WatchCommand implements Callable<Integer> {
    private static final Duration START_WAIT = Duration.ofSeconds(15);

    /** What the waits between calls are spent on. */
    private final Timeline localTime;

    @Spec
    private CommandSpec spec;

    @Mixin
    private Selection selection;

    @Mixin
    private AwsOptions awsOptions;

    @Mixin
    private JudgingOptions options;

    @Option(
            names = "--interval",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "The time between polls. Default: 5.")
    private Duration interval = Duration.ofSeconds(5);

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "When to give up without a verdict. Default: never.")
    private Duration timeout;

    @Option(
            names = "--wait-for-start",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description =
                    "How long to wait for a deployment to begin, before the last one is judged. Default: 15. If it is given, the service or stack need not exist until then.")
    private Duration startWait;

    @Option(
            names = "--soak",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to keep watching after the deployment has converged. Default: 0.")
    private Duration soak = Duration.ZERO;

    @Option(names = "--json", description = "Print a line of JSON for each change, and then the verdict.")
    private boolean json;

    public WatchCommand() {
        this(new RealTime());
    }

    @Override
    public Integer call() {
        selection.check();
        options.soak(soak).check();
        if (interval.isZero()) {
            throw new BadInputException("--interval must be more than 0.");
        }
        PrintWriter out = spec.commandLine().getOut();
        AwsAccount account = awsOptions.open(selection.regionOfArn(), localTime);
        Watch.Limits limits = new Watch.Limits(
                interval,
                Optional.ofNullable(timeout),
                Objects.requireNonNullElse(startWait, START_WAIT),
                startWait != null);
        List<Report> reports;
        try (View view = (json ? Optional.<View>empty() : LiveTree.ifOnATerminal(out))
                .orElseGet(() -> new ChangeLines(out, json))) {
            reports = new Watch(account, selection, options, limits, view).run();
        } catch (AwsError error) {
            throw new BadInputException(account.describe(error), error);
        }
        return Reports.of(selection.stack(), reports, account).print(json, out);
    }
}
