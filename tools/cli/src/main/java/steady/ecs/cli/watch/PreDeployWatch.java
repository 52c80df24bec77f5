package steady.ecs.cli.watch;

import java.time.Instant;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.why.LatestPreDeployTask;
import steady.ecs.cli.why.Report;
import steady.ecs.core.aws.AwsCalls;

/** Follows the pre-deploy task that comes before a service's deployment. */
@RequiredArgsConstructor
final class PreDeployWatch {
    private final AwsCalls aws;
    private final LatestPreDeployTask latest;

    /** Present while the deployment waits for the task, or once the task has failed it. */
    @Getter
    private Optional<Report> report = Optional.empty();

    @Getter
    private Optional<Item> item = Optional.empty();

    /** Whether the task belongs to the deployment that the watch was started for. */
    @Getter
    private boolean wasAwaited;

    private boolean hasPolled;

    void poll(Service service, ServiceWatch.Context context) {
        Instant now = aws.ecs().now();
        Optional<LatestPreDeployTask.Seen> seen = latest.read(service, !hasPolled && context.withTasks());
        hasPolled = true;
        report = seen.filter(known -> known.isCurrent(now))
                .flatMap(known -> known.report()
                        .filter(its -> isWaiting(its) || !known.at().isBefore(context.failuresFrom())));
        wasAwaited |= report.filter(
                        its -> isWaiting(its) || seen.orElseThrow().at().isAfter(context.awaitedFrom()))
                .isPresent();
        item = seen.flatMap(LatestPreDeployTask.Seen::task)
                .filter(task -> wasAwaited || report.isPresent())
                .map(task -> ServiceItems.preDeployTask(task, now));
    }

    private static boolean isWaiting(Report report) {
        return report.outcome() == Report.Outcome.WAITING;
    }
}
