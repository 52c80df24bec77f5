package steady.ecs.provider.handler;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Consistency;

/**
 * Calls that an operation is better for, but must not fail for. An error that may pass repeats the step by callback for a
 * minute. After that, or after any other error, the operation goes on without the result.
 */
public record OptionalWork(AwsCalls aws, CallbackTimer retried) {
    public <T> Optional<T> get(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (AwsError error) {
            if (error.mayPass() && !retried.hasPassed(Consistency.SECOND_LOOK, aws)) {
                throw error;
            }
            aws.log("Going on without it: " + error.getMessage());
            return Optional.empty();
        }
    }

    /** For work that may find nothing. */
    public <T> Optional<T> find(Supplier<Optional<T>> work) {
        return get(work).flatMap(Function.identity());
    }

    public void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }
}
