package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import lombok.Getter;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.proxy.HandlerRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.Arns;
import steady.ecs.core.stack.Stacks;
import steady.ecs.provider.Digests;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.stack.ResourceEvents;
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
    private boolean identified;
    private Boolean inferredRollback;

    Invocation(HandlerRequest<?, Object, ?> request, AwsCalls aws) {
        this.request = request;
        this.aws = aws;

        this.model = Json.treeOf(request.getRequestData().getResourceProperties());
        this.previous = Json.treeOf(request.getRequestData().getPreviousResourceProperties());
        this.owned = action() == Action.UPDATE || action() == Action.DELETE || !isFirst();
        this.identified = owned;
        if (context() instanceof Map<?, ?> stored && stored.get("rollback") instanceof Boolean found) {
            this.inferredRollback = found;
        }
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
                // CloudFormation may give a rollback the token of the update that it undoes.
                isRollback() ? Digests.of(requestDigest() + "\nrollback") : requestDigest(),
                Digests.of(request.getStackId() + "\n" + logicalId()));
    }

    public boolean isRollback() {
        return Boolean.TRUE.equals(request.getRollback() == null ? inferredRollback : request.getRollback());
    }

    /** Whether a stack sent the request. Cloud Control and the contract tests name none. */
    public boolean isInStack() {
        return request.getStackId() != null && !request.getStackId().isEmpty() && logicalId() != null;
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

    /** Declares that a create has checked its name and put the identifier in the model, which IN_PROGRESS replies need. */
    public void identify() {
        identified = true;
    }

    /**
     * Declares that the resource in the model is ours, or may be. Until then a failed create answers without a model, so
     * that CloudFormation has nothing to delete.
     */
    public void claim() {
        owned = true;
    }

    public void claimIf(boolean mayBeOurs) {
        owned = mayBeOurs;
    }

    /** Takes back {@link #claim}, when the resource may be someone else's after all. */
    public void disown() {
        owned = false;
    }

    boolean isOwned() {
        return owned;
    }

    boolean isIdentified() {
        return identified;
    }

    boolean isRollbackKnown() {
        return request.getRollback() != null || inferredRollback != null;
    }

    void inferRollback(boolean isRollback) {
        inferredRollback = isRollback;
    }

    Boolean inferredRollback() {
        return inferredRollback;
    }

    /** For a request that {@link #isInStack}. */
    ResourceEvents stackEvents() {
        return new ResourceEvents(new Stacks(aws), stackId(), logicalId());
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

    public String stackId() {
        return request.getStackId();
    }

    public String logicalId() {
        return request.getRequestData().getLogicalResourceId();
    }

    private static Map<String, String> orEmpty(Map<String, String> tags) {
        return tags == null ? Map.of() : tags;
    }
}
