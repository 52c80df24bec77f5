package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.Exchange;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

/** Chooses the API faults, lagging reads and temporary errors that a life cycle's AWS calls get. */
@RequiredArgsConstructor
final class RandomApiFaults {
    /** How long the handlers let a call take. */
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

    /** The longest that AWS says a read can trail by. */
    private static final int LONGEST_LAG_SECONDS = 300;

    private static final List<List<LaggingReads>> LAGGING = List.of(
            List.of(LaggingReads.values()),
            List.of(LaggingReads.values()),
            List.of(LaggingReads.CLUSTERS, LaggingReads.SERVICES),
            List.of(LaggingReads.TASKS),
            List.of(LaggingReads.TASK_DEFINITIONS));

    private static final List<List<String>> REFUSED_ONCE = List.of(
            List.of("DescribeServices", "DescribeClusters"),
            List.of("DescribeServices", "DescribeClusters"),
            List.of("ListTasks", "ListServices"),
            List.of("DescribeTasks"),
            List.of("UpdateService", "DeleteService", "PutClusterCapacityProviders", "DeleteCluster"));

    private final Account account;
    private final RandomChoices random;
    private final SoakStatistics statistics;
    private final Trace trace;
    private ApiFaults faults = ApiFaults.none();
    private Duration lag = Duration.ZERO;
    private List<LaggingReads> lagging = List.of();

    /** How many of the handlers' writes ECS has acknowledged, apart from those of tags. */
    @Getter
    private int acknowledgedWrites;

    /** When a read last got no answer, or an empty page of tasks with more to come. */
    private Instant readFailedAt = Instant.MIN;

    /** Turns on the simulator's mixed API faults, with the chance of each halved, kept or doubled. */
    void enable() {
        faults = ApiFaults.mixed()
                .withHangTime(CALL_TIMEOUT)
                .withStaleness(Duration.ofSeconds(random.percent(70) ? 20 : 45));
        for (ApiFaults.Kind fault : ApiFaults.Kind.values()) {
            faults = faults.with(fault, faults.chanceOf(fault) * random.pick(List.of(0.5, 1.0, 1.0, 2.0)));
        }
        chooseLongStaleness();
        resume();
        trace.note(faults::toString);
        account.listen(this::count);
    }

    /** No read shows a state that is older than this. */
    Duration longestStaleness() {
        return faults.staleness().plus(lag);
    }

    /** Whether tasks cannot be seen as they are: their reads lag by over a minute, or a read has failed since this time. */
    boolean hidesTasksSince(Instant start) {
        return (lagging.contains(LaggingReads.TASKS) && lag.toSeconds() > 60) || !readFailedAt.isBefore(start);
    }

    /** Ends every fault until one of the resume methods is called. */
    void suspend() {
        account.setApiFaults(ApiFaults.none());
        account.lagReads(Duration.ZERO);
    }

    void resume() {
        account.setApiFaults(faults);
        lagging.forEach(reads -> account.lagReads(lag, reads));
    }

    void resumeWithFreshReads() {
        account.setApiFaults(faults.with(ApiFaults.Kind.STALE_READ, 0));
    }

    /** One time in five, sets one of these errors. It lasts up to 90 s from the first call that it affects. */
    void maybeAddPropagationError(Propagation... candidates) {
        if (random.percent(20)) {
            Propagation error = random.pick(List.of(candidates));
            Duration time = random.seconds(5, 90);
            account.propagate(error, time);
            statistics.count("Propagation errors set");
            trace.note(() -> words(error) + " for " + time.toSeconds() + " s");
        }
    }

    /** Answers the next call of some of ECS's operations with an expired token or a denial. */
    void refuseOnce() {
        boolean expired = random.percent(50);
        for (String operation : random.pick(REFUSED_ONCE)) {
            account.failNext(
                    operation,
                    1,
                    expired ? ApiException.expiredToken() : ApiException.accessDenied("ecs:" + operation, "*"));
        }
        statistics.count(expired ? "One-off expired tokens set" : "One-off denials set");
    }

    /** Either some reads always trail by one long time, or the occasional stale read may be that old. */
    private void chooseLongStaleness() {
        if (random.percent(12)) {
            lag = random.seconds(
                    20, LONGEST_LAG_SECONDS - (int) faults.staleness().toSeconds());
            if (random.percent(25)) {
                lag = Duration.ofSeconds(LONGEST_LAG_SECONDS);
                faults = faults.with(ApiFaults.Kind.STALE_READ, 0);
            }
            lagging = random.pick(LAGGING);
            statistics.count("Life cycles in which reads always lag");
            trace.note(() -> lagging + " lag by " + lag.toSeconds() + " s");
        } else if (random.percent(8)) {
            faults = faults.withStaleness(random.seconds(60, LONGEST_LAG_SECONDS));
            statistics.count("Life cycles in which a stale read can be minutes old");
        }
    }

    private void count(Exchange exchange) {
        Call call = exchange.call();
        if (call.isWrite() && call.outcome().equals(Call.OK) && !call.request().has("resourceArn")) {
            acknowledgedWrites++;
        }
        boolean isEmptyPage = exchange.result()
                .filter(page -> page.has("taskArns") && page.get("taskArns").isEmpty() && page.has("nextToken"))
                .isPresent();
        if (isEmptyPage || (!call.isWrite() && !call.outcome().equals(Call.OK))) {
            readFailedAt = call.time();
        }
        statistics.count("Calls");
        exchange.apiFault().ifPresent(fault -> statistics.count("Calls that drew " + words(fault)));
        trace.exchange(exchange);
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
