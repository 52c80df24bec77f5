package steady.ecs.provider.handler;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.cloudformation.Action;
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
            invocation.aws().log(describeProperties(request.getAction(), invocation.model(), invocation.previous()));
        }
    }

    /** Names only, since a value may come from a secret or a NoEcho parameter. */
    private static String describeProperties(Action action, ObjectNode given, ObjectNode previous) {
        String line = "Properties: " + names(given.propertyStream()) + ".";
        if (action != Action.UPDATE) {
            return line;
        }
        Stream<Map.Entry<String, JsonNode>> differing = Stream.concat(given.propertyStream(), previous.propertyStream())
                .filter(property -> !given.path(property.getKey()).equals(previous.path(property.getKey())));
        return line + " Previous: " + names(previous.propertyStream()) + ". Differing: " + names(differing) + ".";
    }

    private static String names(Stream<Map.Entry<String, JsonNode>> properties) {
        List<String> names =
                properties.map(Map.Entry::getKey).distinct().sorted().toList();
        return names.isEmpty() ? "none" : String.join(", ", names);
    }
}
