package steady.ecs.cli.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.account.AwsAccount;
import steady.ecs.cli.account.Selection;
import steady.ecs.cli.why.JudgingOptions;
import steady.ecs.cli.why.Report;
import steady.ecs.cli.why.ServiceExplainer;
import steady.ecs.cli.why.StackExplainer;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Text;
import steady.ecs.core.stack.Stacks;

/** Polls a service, or every service of a stack, until each has a verdict or the time is up. */
final class Watch {
    /** With more services under way than this, their running tasks and targets are neither read nor shown. */
    private static final int MOST_SHOWN_WHOLE = 3;

    /** A deployment that began at most this long before the watch is the one that it was started for. */
    private static final Duration JUST_BEFORE = Duration.ofMinutes(1);

    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);
    private static final String ADVICE =
            "Check the name, the Region and the profile. If it is yet to be created, give --wait-for-start SECONDS.";

    /**
     * @param startWait how long a deployment may take to begin
     * @param awaitsCreation whether the service or stack may take that long to exist, too
     */
    record Limits(Duration interval, Optional<Duration> timeout, Duration startWait, boolean awaitsCreation) {}

    private final AwsAccount account;
    private final Selection selection;
    private final JudgingOptions options;
    private final Limits limits;
    private final View view;
    private final WatchedStack stack;
    private final Map<ServiceRef, ServiceWatch> services = new LinkedHashMap<>();

    /** Both are as of the start of the last poll that succeeded, so each ends only after one more look at the services. */
    private boolean isStarting = true;

    private boolean moreMayBegin = true;

    Watch(AwsAccount account, Selection selection, JudgingOptions options, Limits limits, View view) {
        this.account = account;
        this.selection = selection;
        this.options = options;
        this.limits = limits;
        this.view = view;
        this.stack =
                new WatchedStack(new Stacks(account.calls()), new StackExplainer(account.calls(), selection, options));
    }

    /** A report for each service. Fails with an {@link AwsError} if the first reads do, or if one can never succeed. */
    List<Report> run() {
        Optional<Duration> answeredAt = Optional.empty();
        while (true) {
            try {
                poll();
                answeredAt = Optional.of(account.elapsed());
                if (isOver()) {
                    return reports(Optional.empty());
                }
            } catch (AwsError error) {
                if (answeredAt.isEmpty() || !error.isTransient()) {
                    throw error;
                }
                if (account.elapsed().minus(answeredAt.get()).compareTo(LONGEST_OUTAGE) >= 0) {
                    return reports(Optional.of(account.describe(error)));
                }
            }
            Optional<Duration> left = limits.timeout().map(limit -> limit.minus(account.elapsed()));
            if (left.filter(time -> !isPositive(time)).isPresent()) {
                return reports(Optional.of("The watch ended at its --timeout, after "
                        + Text.duration(limits.timeout().orElseThrow()) + "."));
            }
            account.sleep(Stream.concat(left.stream(), Stream.of(limits.interval(), startWaitLeft()))
                    .filter(Watch::isPositive)
                    .min(Comparator.naturalOrder())
                    .orElseThrow());
        }
    }

    private void poll() {
        boolean startsStill = isPositive(startWaitLeft());
        boolean mayBeCreated = startsStill && limits.awaitsCreation();
        selection
                .stack()
                .ifPresentOrElse(
                        name -> readStack(name, mayBeCreated), () -> add(selection.service(), Optional.empty()));
        List<ServiceRef> open = services.keySet().stream()
                .filter(ref -> !services.get(ref).hasVerdict()
                        || (moreMayBegin && services.get(ref).mayBeSuperseded()))
                .toList();
        boolean withTasks = services.values().stream()
                        .filter(service -> !service.hasVerdict())
                        .count()
                <= MOST_SHOWN_WHOLE;
        for (List<ServiceRef> batch : ServiceRef.inBatches(open)) {
            List<Service> found = account.calls().ecs().services(batch);
            ServiceWatch.Context context = context(withTasks);
            for (ServiceRef ref : batch) {
                Optional<Service> service = found.stream()
                        .filter(each -> ref.name().equals(each.serviceName()))
                        .findFirst();
                service.map(Service::serviceArn).ifPresent(selection::requireAccountOf);
                service.ifPresentOrElse(read -> services.get(ref).poll(read, context), services.get(ref)::missed);
            }
        }
        if (selection.stack().isEmpty() && !services.get(selection.service()).hasBeenShown() && !mayBeCreated) {
            throw selection.noSuchService(account, ADVICE);
        }
        isStarting = startsStill;
        moreMayBegin = startsStill || stack.isBusy();
        view.show(
                Stream.concat(stack.item().stream(), services.values().stream().map(ServiceWatch::item))
                        .toList(),
                now(),
                account.elapsed());
    }

    /** A stack deletes the services that it has replaced or dropped, so what was wrong with those before is over. */
    private void readStack(String name, boolean mayBeCreated) {
        stack.read(name);
        if (!stack.exists() && !mayBeCreated) {
            throw selection.noSuchStack(account, ADVICE);
        }
        stack.services().forEach((ref, row) -> add(ref, Optional.of(row.stackId())));
        services.entrySet()
                .removeIf(entry -> !stack.services().containsKey(entry.getKey())
                        && !(entry.getValue().hasVerdict() && entry.getValue().followsWhatWasAwaited()));
    }

    private void add(ServiceRef ref, Optional<String> stackId) {
        services.computeIfAbsent(
                ref,
                key -> new ServiceWatch(
                        account.calls(), ref, new ServiceExplainer(account.calls(), ref, stackId, options)));
    }

    private ServiceWatch.Context context(boolean withTasks) {
        Instant awaitedFrom = stack.operationBeganAt()
                .filter(any -> stack.wasBusy())
                .map(time -> time.minusSeconds(1))
                .orElse(now().minus(account.elapsed()).minus(JUST_BEFORE));
        return new ServiceWatch.Context(
                awaitedFrom, stack.operationBeganAt().orElse(Instant.EPOCH), isStarting, withTasks);
    }

    /** A failure ends the watch without waiting for its stack, which a native service can hold for hours. */
    private boolean isOver() {
        if (stack.wasBusy() && stack.hasFailed()) {
            return true;
        }
        boolean allHaveVerdicts = services.values().stream()
                .allMatch(service -> service.hasVerdict() || (!service.hasBeenShown() && !moreMayBegin));
        boolean oneHasFailed = services.entrySet().stream()
                .anyMatch(entry -> entry.getValue().hasFailed()
                        && (entry.getValue().followsWhatWasAwaited() || stack.isHeldUpBy(entry.getKey(), now())));
        return allHaveVerdicts && (oneHasFailed || !moreMayBegin || (sawWhatWasAwaited() && !stack.isBusy()));
    }

    private boolean sawWhatWasAwaited() {
        return stack.wasBusy() || services.values().stream().anyMatch(ServiceWatch::followsWhatWasAwaited);
    }

    /** A stack that has failed undoes what it had begun, so its failures take the place of the services without a verdict. */
    private List<Report> reports(Optional<String> endedBecause) {
        boolean stackHasFailed = stack.hasFailed() && (stack.wasBusy() || !sawWhatWasAwaited());
        List<Report> reports = new ArrayList<>(services.values().stream()
                .filter(service -> service.hasVerdict() || !stackHasFailed)
                .map(ServiceWatch::report)
                .toList());
        if (stackHasFailed) {
            for (Report failure : stack.failures()) {
                reports.removeIf(
                        own -> own.subject().equals(failure.subject()) && own.outcome() != Report.Outcome.FAILED);
                if (reports.stream().noneMatch(own -> own.subject().equals(failure.subject()))) {
                    reports.add(failure);
                }
            }
        } else if (selection.stack().isPresent() && endedBecause.isPresent() && (!stack.exists() || stack.isBusy())) {
            reports.add(
                    Report.of(selection.stack().orElseThrow(), Report.Outcome.WAITING, "The stack has not finished.")
                            .build());
        }
        if (reports.isEmpty()) {
            throw stack.noService();
        }
        return reports.stream()
                .map(report -> report.outcome() == Report.Outcome.WAITING
                        ? report.toBuilder()
                                .notes(endedBecause.stream().toList())
                                .build()
                        : report)
                .toList();
    }

    /** This machine's time stands in until ECS has replied, as it has not for a stack with no service yet. */
    private Instant now() {
        return account.calls().clock().orElseGet(Instant::now);
    }

    /** This waits for another program on the user's side, so it goes by this machine's clock. */
    private Duration startWaitLeft() {
        return limits.startWait().minus(account.elapsedLocally());
    }

    private static boolean isPositive(Duration duration) {
        return duration.compareTo(Duration.ZERO) > 0;
    }
}
