package steady.ecs.core.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.rollout.StackActivity;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.support.Arns;

class StacksTest {
    private static final String STACK = "AWS::CloudFormation::Stack";
    private static final String SERVICE = "AWS::ECS::Service";
    private static final String QUEUE = "AWS::SQS::Queue";

    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final Stacks stacks = new Stacks(aws.calls);
    private final StackActivities activities = new StackActivities(stacks);
    private final StackRecord root = aws.account.addStack("root");
    private final StackRecord app = nested("App");

    StacksTest() {
        root.setStatus("UPDATE_IN_PROGRESS");
        app.addEvent("Web", SERVICE, "web-arn", "UPDATE_IN_PROGRESS", "");
    }

    @Test
    void aServiceAndTheStacksAroundItAreNoActivity() {
        assertThat(activities.aroundResource(app.id(), "Web"))
                .contains(new StackActivity(Optional.empty(), null, List.of(), null));
        assertThat(activities.aroundService(app.id(), "web-arn").orElseThrow().quietAt())
                .isBefore(aws.account.now());
    }

    @Test
    void aResourceInAnotherNestedStackIsBeingMadeUntilThatStackCompletes() {
        StackRecord data = nested("Data");
        assertThat(activity().beingMade()).contains("Data");

        data.addEvent("Queue", QUEUE, "", "CREATE_IN_PROGRESS", "");
        assertThat(activity().beingMade()).contains("Queue");

        aws.account.advance(Duration.ofMinutes(3));
        root.addEvent("Data", STACK, data.id(), "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "");
        assertThat(activity().beingMade()).isEmpty();
        assertThat(activity().quietAt()).isEqualTo(aws.account.now().plusSeconds(60));
    }

    @Test
    void otherServicesAndDeletesAreNothingBeingMade() {
        nested("Api").addEvent("Web", SERVICE, "api-arn", "CREATE_IN_PROGRESS", "");
        root.addEvent("Old", QUEUE, "old", "DELETE_IN_PROGRESS", "");
        root.addEvent("Worker", SERVICE, "worker-arn", "UPDATE_COMPLETE", "");

        assertThat(activity())
                .isEqualTo(new StackActivity(Optional.empty(), null, List.of("api-arn"), aws.account.now()));
    }

    @Test
    void aReadThatShowsOurOwnWorkAsOverIsStale() {
        app.addEvent("Web", SERVICE, "web-arn", "CREATE_COMPLETE", "");
        assertThat(activities.aroundResource(app.id(), "Web")).isEmpty();

        app.setStatus("CREATE_COMPLETE");
        assertThat(activities.aroundResource(app.id(), "Other")).isEmpty();
    }

    @Test
    void aMissingStackIsEmptyAndADeniedReadAnError() {
        assertThat(stacks.describe("other")).isEmpty();
        assertThat(stacks.holding("other-arn")).isEmpty();
        assertThat(stacks.holding("web-arn")).contains(app.id());

        aws.account.deny("cloudformation:*");
        assertThatThrownBy(() -> stacks.describe("root")).isInstanceOf(AwsError.class);
    }

    @Test
    void failuresAreThoseOfTheLatestOperationInsideTheNestedStacks() {
        app.addEvent("Earlier", QUEUE, "", "CREATE_FAILED", "last week");
        root.addEvent("Earlier", QUEUE, "", "CREATE_FAILED", "last week");
        aws.account.advance(Duration.ofDays(7));
        root.setStatus("UPDATE_IN_PROGRESS");
        app.setStatus("UPDATE_IN_PROGRESS");
        app.addEvent("Web", SERVICE, "web-arn", "UPDATE_FAILED", "it crashed");
        aws.account.advance(Duration.ofSeconds(5));
        root.addEvent("App", STACK, app.id(), "UPDATE_FAILED", "Embedded stack failed");
        root.addEvent("Data", STACK, "", "CREATE_FAILED", "no template");
        IntStream.range(0, 150).forEach(each -> root.addEvent("Queue" + each, QUEUE, "q", "UPDATE_COMPLETE", ""));
        // Its rollback is an update of its own.
        app.setStatus("UPDATE_IN_PROGRESS");

        assertThat(stacks.failures(root.id())).map(StackResource::reason).containsExactly("it crashed", "no template");
    }

    private StackActivity activity() {
        return activities.aroundResource(app.id(), "Web").orElseThrow();
    }

    private StackRecord nested(String logicalId) {
        StackRecord child = aws.account.stackWithId(Arns.stack(logicalId, 9), Optional.of(root));
        child.setStatus("UPDATE_IN_PROGRESS");
        root.addEvent(logicalId, STACK, child.id(), "UPDATE_IN_PROGRESS", "");
        return child;
    }
}
