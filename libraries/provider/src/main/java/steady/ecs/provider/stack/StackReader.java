package steady.ecs.provider.stack;

import java.util.List;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.DescribeStackEventsRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksRequest;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.cloudformation.model.StackEvent;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;

/**
 * Reads the stack that a resource belongs to. A failed call throws an {@link AwsError}, whose code is ValidationError if
 * there is no such stack. The client is built by the first call, so making a reader costs nothing.
 */
@RequiredArgsConstructor
public final class StackReader {
    private final AwsCalls aws;
    private final String stackId;

    /** Some of a stack's events, newest first. The token next continues them, and is null after the oldest. */
    public record EventPage(List<StackEvent> events, String next) {
        public boolean isLast() {
            return next == null;
        }
    }

    /** Such as UPDATE_ROLLBACK_IN_PROGRESS. It is text, since CloudFormation may know more statuses than the SDK. */
    public String status() {
        var request = DescribeStacksRequest.builder().stackName(requireStackId("DescribeStacks"));
        List<Stack> stacks =
                aws.readFromAny(request.build(), client()::describeStacks).stacks();
        if (stacks.isEmpty() || stacks.get(0).stackStatusAsString() == null) {
            throw noSuchStack("DescribeStacks", "the reply has no status for " + stackId);
        }
        return stacks.get(0).stackStatusAsString();
    }

    /** The newest events if the token is null, and otherwise those after the page that gave it. */
    public EventPage events(String nextToken) {
        var request = DescribeStackEventsRequest.builder()
                .stackName(requireStackId("DescribeStackEvents"))
                .nextToken(nextToken);
        var reply = aws.readFromAny(request.build(), client()::describeStackEvents);
        return new EventPage(reply.stackEvents(), "".equals(reply.nextToken()) ? null : reply.nextToken());
    }

    /** Cloud Control sends no stack id, and DescribeStacks without one would answer with every stack in the Region. */
    private String requireStackId(String operation) {
        if (stackId == null || stackId.isEmpty()) {
            throw noSuchStack(operation, "the request names no stack");
        }
        return stackId;
    }

    private CloudFormationClient client() {
        return aws.client(CloudFormationClient.class, CloudFormationClient::builder, null);
    }

    private static AwsError noSuchStack(String operation, String detail) {
        return new AwsError(operation, "ValidationError", 0, detail);
    }
}
