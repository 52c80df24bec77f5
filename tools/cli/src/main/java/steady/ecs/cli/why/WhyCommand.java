package steady.ecs.cli.why;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import lombok.RequiredArgsConstructor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.account.AwsAccount;
import steady.ecs.cli.account.AwsOptions;
import steady.ecs.cli.account.Selection;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RealTime;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.stack.Stacks;
import steady.ecs.simulator.support.Timeline;

/** {@code steady why}: one look at a live service, or at every service of a stack. */
@Command(
        name = "why",
        description =
                "Say why a service's deployment is failing, or why its last one failed. It works on any ECS service, and only reads.",
        footer = "%nExit codes: 0 converged, 1 failed, 2 bad input, 3 no verdict yet.")
@RequiredArgsConstructor
public final class WhyCommand implements Callable<Integer> {
    private static final String CHECK_THE_NAME = "Check the name, the Region and the profile.";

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

    @Option(names = "--json", description = "Print the verdict as one line of JSON.")
    private boolean json;

    public WhyCommand() {
        this(new RealTime());
    }

    @Override
    public Integer call() {
        selection.check();
        options.check();
        AwsAccount account = awsOptions.open(selection.regionOfArn(), localTime);
        try {
            List<Report> reports =
                    selection.stack().map(name -> ofStack(name, account)).orElseGet(() -> List.of(ofService(account)));
            return Reports.of(selection.stack(), reports, account)
                    .print(json, spec.commandLine().getOut());
        } catch (AwsError error) {
            throw new BadInputException(account.describe(error), error);
        }
    }

    private Report ofService(AwsAccount account) {
        Service service = account.calls()
                .ecs()
                .service(selection.service())
                .orElseThrow(() -> selection.noSuchService(account, CHECK_THE_NAME));
        selection.requireAccountOf(service.serviceArn());
        return new ServiceExplainer(account.calls(), selection.service(), Optional.empty(), options).explain(service);
    }

    private List<Report> ofStack(String name, AwsAccount account) {
        Stack stack = new Stacks(account.calls())
                .describe(name)
                .orElseThrow(() -> selection.noSuchStack(account, CHECK_THE_NAME));
        List<Report> reports = new StackExplainer(account.calls(), selection, options).explain(stack);
        if (reports.isEmpty()) {
            throw StackExplainer.noService(stack);
        }
        return reports;
    }
}
