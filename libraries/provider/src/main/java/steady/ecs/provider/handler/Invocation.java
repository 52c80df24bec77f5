package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import lombok.Getter;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.proxy.HandlerRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.Digests;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.tags.TagRequest;

/** One call from CloudFormation to a handler. Only handlers and their steps see it; other code takes the values it needs. */
public final class Invocation {
    /** The stoppedReason of a task that a delete stops. */
    public static final String DELETE_REASON = "CloudFormation stack deletion";

    private final HandlerRequest<?, Object, ?> request;

    @Getter
    private final AwsCalls aws;

    /** The desired properties. What a handler adds, such as identifiers, goes out with its reply and returns in the callback. */
    @Getter
    private final ObjectNode model;

    @Getter
    private final ObjectNode previous;

    private boolean owned;

    Invocation(HandlerRequest<?, Object, ?> request, AwsCalls aws) {
        this.request = request;
        this.aws = aws;

        this.model = Json.treeOf(request.getRequestData().getResourceProperties());
        this.previous = Json.treeOf(request.getRequestData().getPreviousResourceProperties());
        this.owned = action() == Action.UPDATE || action() == Action.DELETE || !isFirst();
    }

    public JsonNode typeConfiguration() {
        return Json.treeOf(request.getRequestData().getTypeConfiguration());
    }

    public TagRequest tags() {
        return new TagRequest(
                model,
                orEmpty(request.getRequestData().getStackTags()),
                previous,
                orEmpty(request.getRequestData().getPreviousStackTags()),
                isRollback(),
                typeConfiguration().path("BookkeepingTags").asBoolean(true),
                requestDigest());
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
     * Declares that the identifier in the model is ours. Until then a failed create answers without a model, so that its
     * rollback cannot delete someone else's resource.
     */
    public void claim() {
        owned = true;
    }

    /** Takes back {@link #claim}, when the resource may be someone else's after all. */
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
