package steady.ecs.provider.handler;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.services.ecs.model.Tag;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.stack.ResourceEvents.Standing;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.TagRequest;
import steady.ecs.provider.tags.UserTags;

/**
 * Decides whether a delete may touch the resource that has its name. A create hands over its identifier before ECS has
 * accepted it, so the delete after a failed or cancelled create may find someone else's resource under that name.
 */
public record OwnershipCheck(Invocation invocation, CallbackTimer retried) {
    /**
     * The resource that a delete has found.
     *
     * @param physicalId its primary identifier
     * @param hasTemplate whether the request has more than the identifier, and so says which tags the template had
     * @param isAsDeclared whether it is what a create from the request's properties would have made
     */
    public record Found(
            String physicalId, String arn, List<Tag> tags, boolean hasTemplate, BooleanSupplier isAsDeclared) {}

    /** Fails with NotFound, which CloudFormation takes for deleted, if the resource is someone else's. */
    public void require(Found found) {
        if (!isOurs(found)) {
            throw HandlerFailure.notFound("This stack did not create " + found.arn() + ", so it is left as it is.");
        }
    }

    private boolean isOurs(Found found) {
        TagRequest request = invocation.tags();
        if (!invocation.isInStack() || SteadyTags.isOwnedBy(request, found.tags())) {
            return true;
        }
        boolean hasAnotherOwner = UserTags.toMap(found.tags()).containsKey(SteadyTags.OWNER);
        Optional<Standing> standing = new OptionalWork(invocation.aws(), retried).get(() -> standingOf(found));
        if (standing.isEmpty() && hasAnotherOwner) {
            throw new HandlerFailure(
                    HandlerErrorCode.AccessDenied,
                    found.arn() + " is tagged as another stack's, and this stack's events cannot be read to tell"
                            + " whether it was imported. Nothing was deleted. Allow cloudformation:DescribeStackEvents,"
                            + " or remove the " + SteadyTags.OWNER + " tag if it is this stack's to delete.");
        }
        return switch (standing.orElse(Standing.NOT_MENTIONED)) {
            case CREATED -> !hasAnotherOwner;
            case IMPORTED_OR_UPDATED, NOT_MENTIONED -> true;
            case NAME_WAS_TAKEN -> false;
            case NEVER_COMPLETED -> !hasAnotherOwner && mayBeOurUntaggedCreate(found, request);
        };
    }

    private Standing standingOf(Found found) {
        try {
            return invocation.stackEvents().standingOf(found.physicalId());
        } catch (AwsError error) {
            // CloudFormation does not know the stack when a tool such as cfn invoke has made up its id.
            if (error.is("ValidationError")) {
                return Standing.NOT_MENTIONED;
            }
            throw error;
        }
    }

    /** Without the owner's tag, a resource is ours only if it has just our settings, and we could not have tagged it. */
    private boolean mayBeOurUntaggedCreate(Found found, TagRequest request) {
        if ((found.hasTemplate() && !UserTags.areAsRequested(request, found.tags()))
                || !found.isAsDeclared().getAsBoolean()) {
            return false;
        }
        // An earlier release wrote steady:request and no owner, and so does this one if there is room for only one tag.
        Map<String, String> tags = UserTags.toMap(found.tags());
        return !request.steadyTagsEnabled()
                || tags.containsKey(SteadyTags.REQUEST)
                || tags.size() == UserTags.LIMIT
                || new ResourceTags(invocation.aws(), request, found.arn(), found.tags()).areSteadyTagsDenied();
    }
}
