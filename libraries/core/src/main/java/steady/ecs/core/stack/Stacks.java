package steady.ecs.core.stack;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.DescribeStackEventsRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeStackResourcesRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksRequest;
import software.amazon.awssdk.services.cloudformation.model.ListStackResourcesRequest;
import software.amazon.awssdk.services.cloudformation.model.ListStackResourcesResponse;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.cloudformation.model.StackEvent;
import software.amazon.awssdk.services.cloudformation.model.StackResourceSummary;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Times;

/** Reads stacks, their resources and their events. A failed call throws an {@link AwsError}. */
public record Stacks(AwsCalls aws) {
    /** CloudFormation's limit for one operation on a tree of stacks is 2,500 resources, and an event page has 100. */
    private static final int MOST_EVENT_PAGES = 60;

    /** Empty if there is no such stack. */
    public Optional<Stack> describe(String nameOrId) {
        var request = DescribeStacksRequest.builder().stackName(nameOrId).build();
        return unlessMissing(
                        () -> aws.readFromAny(request, client()::describeStacks).stacks())
                .stream()
                .findFirst();
    }

    /** The id of the stack that has a resource, if one does. */
    public Optional<String> holding(String physicalId) {
        var request = DescribeStackResourcesRequest.builder()
                .physicalResourceId(physicalId)
                .build();
        return unlessMissing(() -> aws.readFromAny(request, client()::describeStackResources)
                        .stackResources())
                .stream()
                .flatMap(resource -> Stream.ofNullable(resource.stackId()))
                .findFirst();
    }

    /** A stack's resources, and at any depth those of the nested stacks that the test accepts. */
    public List<StackResource> resources(String stackId, Predicate<StackResource> opens) {
        List<StackResource> all = new ArrayList<>();
        for (StackResourceSummary summary : aws.readAllPages(
                token -> ListStackResourcesRequest.builder()
                        .stackName(stackId)
                        .nextToken(token)
                        .build(),
                client()::listStackResources,
                ListStackResourcesResponse::stackResourceSummaries,
                ListStackResourcesResponse::nextToken)) {
            StackResource resource = StackResource.of(stackId, summary);
            all.add(resource);
            if (resource.isStack() && !resource.physicalId().isEmpty() && opens.test(resource)) {
                all.addAll(resources(resource.physicalId(), opens));
            }
        }
        return all;
    }

    /**
     * The resources that the stack's latest create or update failed to make, with those of nested stacks in place of the
     * stacks themselves, the earliest first. A rollback overwrites their statuses, so only events show them.
     */
    public List<StackResource> failures(String stackId) {
        return failures(stackId, null);
    }

    /** A nested stack's rollback is an update of its own, so its events are read back to its parent's start. */
    private List<StackResource> failures(String stackId, Instant since) {
        List<StackResource> events = eventsBackTo(
                stackId,
                MOST_EVENT_PAGES,
                event -> since == null
                        ? event.physicalId().equals(stackId)
                                && event.status().matches("(CREATE|UPDATE|IMPORT)_IN_PROGRESS")
                        : event.at().isBefore(since));
        Instant start = since != null || events.isEmpty()
                ? since
                : events.get(events.size() - 1).at();
        return events.stream()
                .filter(event -> event.status().matches("(CREATE|UPDATE)_FAILED")
                        && !event.physicalId().equals(stackId))
                .filter(event -> Times.isAtOrAfter(event.at(), start))
                .flatMap(event -> {
                    List<StackResource> inside =
                            event.isStack() && !event.physicalId().isEmpty()
                                    ? failures(event.physicalId(), start)
                                    : List.of();
                    return inside.isEmpty() ? Stream.of(event) : inside.stream();
                })
                .distinct()
                .sorted(Comparator.comparing(StackResource::at))
                .toList();
    }

    /** A stack's events, the newest first, as far as the first that the test accepts or the end of these pages. */
    public List<StackResource> eventsBackTo(String stackId, int mostPages, Predicate<StackResource> isLast) {
        List<StackResource> events = new ArrayList<>();
        var request = DescribeStackEventsRequest.builder().stackName(stackId);
        for (int page = 0; page < mostPages; page++) {
            var reply = aws.readFromAny(request.build(), client()::describeStackEvents);
            for (StackEvent each : reply.stackEvents()) {
                StackResource event = StackResource.of(each);
                events.add(event);
                if (isLast.test(event)) {
                    return events;
                }
            }
            if (reply.nextToken() == null || reply.nextToken().isEmpty()) {
                break;
            }
            request.nextToken(reply.nextToken());
        }
        return events;
    }

    private static <T> List<T> unlessMissing(Supplier<List<T>> read) {
        try {
            return read.get();
        } catch (AwsError error) {
            if (error.is("ValidationError") && error.says("does not exist")) {
                return List.of();
            }
            throw error;
        }
    }

    private CloudFormationClient client() {
        return aws.client(CloudFormationClient.class, CloudFormationClient::builder, null);
    }
}
