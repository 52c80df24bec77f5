package steady.ecs.provider.handler;

import java.util.function.Supplier;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.provider.HandlerFailure;

/** A stale reply can lack a resource that exists, and a read has no callback in which to look again. */
public final class MissingResource {
    private static final int LOOKS = 4;

    /** The pauses start as they would after this many attempts, so that all of them last about a second. */
    private static final int PAUSES_SKIPPED = 1;

    /**
     * Repeats a look-up a few times while it fails with NotFound. The look-up should return a deleted resource like any
     * other, since that answer is final.
     */
    public static <T> T lookAgain(AwsCalls aws, Supplier<T> lookUp) {
        HandlerFailure missing = null;
        for (int look = 1; ; look++) {
            try {
                return lookUp.get();
            } catch (HandlerFailure failure) {
                boolean ecsReplied = aws.clock().isPresent();
                boolean mayBeStale = failure.code() == HandlerErrorCode.NotFound && ecsReplied;
                if (!mayBeStale || look == LOOKS || !aws.pauseAfter(PAUSES_SKIPPED + look)) {
                    throw failure;
                }
                missing = failure;
            } catch (AwsError error) {
                throw missing != null && error.is(AwsError.OUT_OF_TIME) ? missing : error;
            }
        }
    }
}
