package steady.ecs.core.aws;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;

/** Runs reads that the caller can do without. A failure is logged and gives an empty result. */
@RequiredArgsConstructor
public final class OptionalReads {
    private final Consumer<String> log;
    private boolean transientFailure;

    /** A read that returns null also gives an empty result. */
    public <T> Optional<T> attempt(Supplier<T> read) {
        try {
            return Optional.ofNullable(read.get());
        } catch (AwsError error) {
            log.accept("Going on without it: " + error.getMessage());
            transientFailure |= error.isTransient();
            return Optional.empty();
        }
    }

    /** Whether a read has failed that may well succeed a little later. */
    public boolean hadTransientFailure() {
        return transientFailure;
    }
}
