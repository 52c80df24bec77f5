package steady.ecs.provider.coldstart;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Lambda's init phase, which runs from the JVM's start to the end of the entry point's constructor. An entry point that
 * is constructed later in a JVM's life, as by a test or a tool, has none.
 */
public final class InitPhase {
    /** Lambda ends an init phase after this long, and starts it again within the first invocation. */
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Duration WARM_UP_LIMIT = Duration.ofSeconds(7);

    /** A request that waited for the init phase arrives at once. After a longer gap, Lambda had initialised ahead. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(2);

    private static final AtomicBoolean FIRST_ENTRY_POINT = new AtomicBoolean(true);

    private final Supplier<Duration> jvmAge;

    /** The JVM's age when the phase ended. It is null if there was no phase, and after the first invocation. */
    private Duration ended;

    /** Unwinds a warm-up whose time is up. */
    private static final class OutOfTime extends RuntimeException {
        private static final long serialVersionUID = 1L;

        OutOfTime() {
            super(null, null, false, false);
        }
    }

    private InitPhase(Supplier<Duration> jvmAge) {
        this.jvmAge = jvmAge;
    }

    /**
     * Spends what is left of the first 7 s on a warm-up, unless an earlier entry point has had its turn.
     *
     * @param warmUp is given a check to run between its steps, which throws once the time is up
     */
    public static InitPhase warmUp(Consumer<Runnable> warmUp) {
        return warmUp(warmUp, FIRST_ENTRY_POINT, InitPhase::ageOfThisJvm);
    }

    static InitPhase warmUp(Consumer<Runnable> warmUp, AtomicBoolean first, Supplier<Duration> jvmAge) {
        InitPhase phase = new InitPhase(jvmAge);
        if (first.getAndSet(false) && jvmAge.get().compareTo(LIMIT) < 0) {
            phase.attempt(warmUp);
            phase.ended = jvmAge.get();
        }
        return phase;
    }

    /** How long the invocation that begins now has already waited for this phase. Only the first one can have. */
    public Duration takeTimeWaited() {
        if (ended == null) {
            return Duration.ZERO;
        }
        Duration age = jvmAge.get();
        Duration gap = age.minus(ended);
        ended = null;
        return gap.compareTo(LONGEST_GAP) <= 0 ? age : Duration.ZERO;
    }

    private void attempt(Consumer<Runnable> warmUp) {
        try {
            stopIfLate();
            warmUp.accept(this::stopIfLate);
        } catch (Exception | LinkageError ignored) {
            // The first invocation does what is left. If that fails too, it has a log and a reply to say so in.
        }
    }

    private void stopIfLate() {
        if (jvmAge.get().compareTo(WARM_UP_LIMIT) >= 0) {
            throw new OutOfTime();
        }
    }

    private static Duration ageOfThisJvm() {
        try {
            return Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        } catch (LinkageError noManagementModule) {
            return LIMIT;
        }
    }
}
