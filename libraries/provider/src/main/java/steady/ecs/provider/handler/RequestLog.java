package steady.ecs.provider.handler;

import com.amazonaws.services.lambda.runtime.Context;
import java.util.Objects;
import software.amazon.cloudformation.proxy.HandlerRequest;
import steady.ecs.core.model.Text;

/** Logs what CloudFormation does not document about how it calls a handler, so that a user's log shows it. */
final class RequestLog {
    private static final int FEATURES_LIMIT = 500;

    /** Zero if it is unknown or has been logged. It is kept because the user's log opens only with a request. */
    private int memoryMegabytes;

    void noteMemoryLimit(Context lambda) {
        try {
            memoryMegabytes = lambda.getMemoryLimitInMB();
        } catch (RuntimeException notOnLambda) {
            memoryMegabytes = 0;
        }
    }

    void begin(HandlerRequest<?, ?, ?> request, Invocation invocation) {
        if (memoryMegabytes > 0) {
            invocation.aws().log("Lambda gives this handler " + memoryMegabytes + " MB of memory.");
            memoryMegabytes = 0;
        }
        if (TimeBudget.hasCallbacks(request.getAction()) && invocation.isFirst()) {
            String resource = Objects.toString(request.getRequestData().getLogicalResourceId(), "a resource");
            String rollback = Objects.toString(request.getRollback(), "absent");
            String features = Text.clip(Objects.toString(request.getFeatures(), "absent"), FEATURES_LIMIT);
            String line = request.getAction() + " of " + resource + ": rollback flag " + rollback;
            invocation.aws().log(line + ", features " + features + ".");
        }
    }
}
