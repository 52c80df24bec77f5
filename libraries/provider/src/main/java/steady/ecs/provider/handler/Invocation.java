package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.proxy.HandlerRequest;
import software.amazon.cloudformation.proxy.Logger;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.properties.Json;

/** One call from CloudFormation: what it asked for, and the means to answer. */
public final class Invocation {
    private final HandlerRequest<?, Object, ?> request;
    private final AwsCalls aws;
    private final Logger logger;
    private final ObjectNode model;
    private final ObjectNode previous;
    private boolean owned;

    Invocation(HandlerRequest<?, Object, ?> request, AwsCalls aws, Logger logger) {
        this.request = request;
        this.aws = aws;
        this.logger = logger;
        this.model = Json.treeOf(request.getRequestData().getResourceProperties());
        this.previous = Json.treeOf(request.getRequestData().getPreviousResourceProperties());
        this.owned = action() == Action.UPDATE || action() == Action.DELETE || !isFirst();
    }

    public AwsCalls aws() {
        return aws;
    }

    public void log(String message) {
        logger.log(message);
    }

    /** The desired properties. What a handler adds, such as identifiers, goes out with its reply and comes back. */
    public ObjectNode model() {
        return model;
    }

    public ObjectNode previous() {
        return previous;
    }

    public JsonNode typeConfiguration() {
        return Json.treeOf(request.getRequestData().getTypeConfiguration());
    }

    public Map<String, String> stackTags() {
        return orEmpty(request.getRequestData().getStackTags());
    }

    public Map<String, String> previousStackTags() {
        return orEmpty(request.getRequestData().getPreviousStackTags());
    }

    public boolean isRollback() {
        return Boolean.TRUE.equals(request.getRollback());
    }

    public String nextToken() {
        return request.getNextToken();
    }

    public String region() {
        return request.getRegion();
    }

    public String arnOf(String resource) {
        return Arns.ecs(region(), request.getAwsAccountId(), resource);
    }

    /** Tells this operation from all others, and is the same in each of its invocations. At most 36 characters. */
    public String requestDigest() {
        return Digests.of(request.getBearerToken() + "\n" + request.getStackId() + "\n" + logicalId());
    }

    /** A name for a resource that has none, the same on every retry. */
    public String generatedName() {
        return Names.generate(request.getStackId(), logicalId(), requestDigest());
    }

    /**
     * Declares the identifier in the model ours. Until then a failed create answers without a model, so that its
     * rollback cannot delete a stranger's resource.
     */
    public void claim() {
        owned = true;
    }

    /** Takes back {@link #claim}, on a sign that the resource may be a stranger's after all. */
    public void disown() {
        owned = false;
    }

    boolean isOwned() {
        return owned;
    }

    Action action() {
        return request.getAction();
    }

    Object context() {
        return request.getCallbackContext();
    }

    boolean isFirst() {
        return context() == null || (context() instanceof Map<?, ?> map && map.isEmpty());
    }

    private String logicalId() {
        return request.getRequestData().getLogicalResourceId();
    }

    private static Map<String, String> orEmpty(Map<String, String> tags) {
        return tags == null ? Map.of() : tags;
    }
}
