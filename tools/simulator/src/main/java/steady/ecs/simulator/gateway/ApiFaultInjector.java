package steady.ecs.simulator.gateway;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.wire.ApiRequest;

/** Picks the fault for each call: a scripted one if there is any, and otherwise one by seeded chance. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class ApiFaultInjector {
    private final Random random;
    private final Map<String, Deque<Repeated<ApiFaults.Kind>>> scripted = new HashMap<>();
    private final Map<String, Deque<Repeated<ApiException>>> errors = new HashMap<>();
    public ApiFaults faults = ApiFaults.none();
    private boolean staleReadScripted;

    private record Repeated<T>(T value, int times) {}

    public void failNext(String operation, int times, ApiException error) {
        add(errors, operation, new Repeated<>(error, times));
    }

    public void cancelFailures() {
        errors.clear();
    }

    public void injectNext(String operation, int times, ApiFaults.Kind fault) {
        staleReadScripted |= fault == ApiFaults.Kind.STALE_READ;
        add(scripted, operation, new Repeated<>(fault, times));
    }

    boolean readsMayBeStale() {
        return staleReadScripted || faults.chanceOf(ApiFaults.Kind.STALE_READ) > 0;
    }

    Optional<ApiFaults.Kind> draw(ApiRequest request) {
        return next(scripted, request.operation())
                .or(() -> Arrays.stream(ApiFaults.Kind.values())
                        .filter(fault -> faults.chanceOf(fault) > 0 && appliesTo(fault, request))
                        .filter(fault -> random.nextDouble() < faults.chanceOf(fault))
                        .findFirst());
    }

    void throwScriptedError(String operation) {
        Optional<ApiException> error = next(errors, operation).or(() -> next(errors, "*"));
        if (error.isPresent()) {
            throw error.get();
        }
    }

    private static boolean appliesTo(ApiFaults.Kind fault, ApiRequest request) {
        return switch (fault) {
            case LOST_REPLY -> !request.service().equals("sts") && Call.isWrite(request.operation());
            case SHORT_PAGE -> ShortPages.isPaged(request.operation());
            default -> !request.service().equals("sts");
        };
    }

    private static <T> void add(Map<String, Deque<Repeated<T>>> queues, String operation, Repeated<T> repeated) {
        if (repeated.times() > 0) {
            queues.computeIfAbsent(operation, name -> new ArrayDeque<>()).add(repeated);
        }
    }

    private static <T> Optional<T> next(Map<String, Deque<Repeated<T>>> queues, String operation) {
        Deque<Repeated<T>> queue = queues.get(operation);
        if (queue == null || queue.isEmpty()) {
            return Optional.empty();
        }
        Repeated<T> repeated = queue.remove();
        if (repeated.times() > 1) {
            queue.addFirst(new Repeated<>(repeated.value(), repeated.times() - 1));
        }
        return Optional.of(repeated.value());
    }
}
