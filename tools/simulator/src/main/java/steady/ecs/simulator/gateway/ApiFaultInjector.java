package steady.ecs.simulator.gateway;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.wire.ApiRequest;

/** Picks the trouble that a call meets: a scripted one first, else by the weather. */
public final class ApiFaultInjector {
    private final Random random;
    private final Map<String, Deque<Run<ApiFaults.Kind>>> scripted = new HashMap<>();
    private final Map<String, Deque<Run<ApiException>>> errors = new HashMap<>();
    private ApiFaults weather = ApiFaults.none();
    private boolean staleReadScripted;

    private record Run<T>(T what, int times) {}

    ApiFaultInjector(Random random) {
        this.random = random;
    }

    public void setApiFaults(ApiFaults weather) {
        this.weather = weather;
    }

    public void failNext(String operation, int times, ApiException error) {
        add(errors, operation, new Run<>(error, times));
    }

    public void injectNext(String operation, int times, ApiFaults.Kind trouble) {
        staleReadScripted |= trouble == ApiFaults.Kind.STALE_READ;
        add(scripted, operation, new Run<>(trouble, times));
    }

    ApiFaults weather() {
        return weather;
    }

    boolean readsMayBeStale() {
        return staleReadScripted || weather.chanceOf(ApiFaults.Kind.STALE_READ) > 0;
    }

    Optional<ApiFaults.Kind> draw(ApiRequest request) {
        return next(scripted, request.operation())
                .or(() -> Arrays.stream(ApiFaults.Kind.values())
                        .filter(trouble -> weather.chanceOf(trouble) > 0 && canBefall(trouble, request))
                        .filter(trouble -> random.nextDouble() < weather.chanceOf(trouble))
                        .findFirst());
    }

    void throwScriptedError(String operation) {
        Optional<ApiException> error = next(errors, operation);
        if (error.isPresent()) {
            throw error.get();
        }
    }

    private static boolean canBefall(ApiFaults.Kind trouble, ApiRequest request) {
        return switch (trouble) {
            case LOST_REPLY -> !request.service().equals("sts") && Call.isWrite(request.operation());
            case SHORT_PAGE -> ShortPages.isPaged(request.operation());
            default -> !request.service().equals("sts");
        };
    }

    private static <T> void add(Map<String, Deque<Run<T>>> queues, String operation, Run<T> run) {
        if (run.times() > 0) {
            queues.computeIfAbsent(operation, name -> new ArrayDeque<>()).add(run);
        }
    }

    private static <T> Optional<T> next(Map<String, Deque<Run<T>>> queues, String operation) {
        Deque<Run<T>> queue = queues.get(operation);
        if (queue == null || queue.isEmpty()) {
            return Optional.empty();
        }
        Run<T> run = queue.remove();
        if (run.times() > 1) {
            queue.addFirst(new Run<>(run.what(), run.times() - 1));
        }
        return Optional.of(run.what());
    }
}
