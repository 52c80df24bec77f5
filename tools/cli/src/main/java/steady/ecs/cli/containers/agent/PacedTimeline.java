package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Timeline;

/**
 * Moves ECS's clock. Real time always passes on it, and it skips ahead only while no container has something to prove.
 * Thread-safe.
 */
@RequiredArgsConstructor
public final class PacedTimeline implements Timeline {
    private static final Duration STEP = Duration.ofMillis(100);

    private final Supplier<Instant> simulatedNow;
    private final Consumer<Duration> advanceSimulated;

    /** Asked at every step. */
    private final BooleanSupplier hasSomethingToProve;

    /** {@link RealTime}, except in tests. */
    private final Timeline real;

    private Optional<Instant> caughtUpAt = Optional.empty();

    @Override
    public Instant now() {
        return simulatedNow.get();
    }

    @Override
    public void advance(Duration duration) {
        Instant end = now().plus(duration);
        while (now().isBefore(end)) {
            if (!skipAStep()) {
                real.advance(STEP);
            }
        }
    }

    /** Lets time pass, and skips none. */
    public void keepRealTime() {
        while (!Thread.currentThread().isInterrupted()) {
            catchUp();
            real.advance(STEP);
        }
    }

    private synchronized boolean skipAStep() {
        boolean maySkip = !catchUp();
        if (maySkip) {
            advanceSimulated.accept(STEP);
        }
        return maySkip;
    }

    /** Tells whether a container has something to prove. */
    private synchronized boolean catchUp() {
        Instant now = real.now().truncatedTo(ChronoUnit.MILLIS);
        caughtUpAt.ifPresent(then -> advanceSimulated.accept(Duration.between(then, now)));
        caughtUpAt = Optional.of(now);
        return hasSomethingToProve.getAsBoolean();
    }
}
