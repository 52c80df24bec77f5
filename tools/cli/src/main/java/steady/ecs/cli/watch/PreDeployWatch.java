package steady.ecs.cli.watch;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.why.CurrentDeployment;
import steady.ecs.cli.why.LatestPreDeployTask;
import steady.ecs.cli.why.Report;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Times;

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
        Optional<LatestPreDeployTask.Seen> current =
                seen.filter(known -> known.isCurrent(now) && known.report().isPresent());
        boolean isAwaited = current.filter(
                        known -> isWaiting(known) || known.at().isAfter(context.awaitedFrom()))
                .isPresent();
        wasAwaited |= isAwaited;
        report = current.filter(known -> wasAwaited
                        || (!known.at().isBefore(context.failuresFrom()) && !hasChangedSince(known.at(), service, now)))
                .flatMap(LatestPreDeployTask.Seen::report);
        item = seen.flatMap(LatestPreDeployTask.Seen::task)
                .filter(task -> wasAwaited || report.isPresent())
                .map(task -> ServiceItems.preDeployTask(task, now));
    }

    /** A failure from before the watch must not be given for a later change of count, or for a deployment under way. */
    private static boolean hasChangedSince(Instant time, Service service, Instant now) {
        return CurrentDeployment.isUnderWay(service, now)
                || !Objects.equals(service.desiredCount(), service.runningCount())
                || TaskGroup.primaryOf(service)
                        .filter(primary -> Times.isAfter(primary.updatedAt(), time))
                        .isPresent();
    }

    private static boolean isWaiting(LatestPreDeployTask.Seen seen) {
        return seen.report().orElseThrow().outcome() == Report.Outcome.WAITING;
    }
}
