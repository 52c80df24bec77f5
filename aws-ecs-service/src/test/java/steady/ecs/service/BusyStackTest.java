package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;

/** How the rest of the stack bears on a rollout whose tasks fail. */
class BusyStackTest {
    private static final String STACK = "AWS::CloudFormation::Stack";
    private static final String SERVICE = "Steady::ECS::Service";
    private static final Duration ONE_POLL = Duration.ofSeconds(15);

    @AutoClose
    private final ExampleStack stack = new ExampleStack();

    private final Account ecs = stack.ecs;
    private final StackRecord root = stack.web.stack();

    /** What tasks lack until another resource is complete. */
    enum Late {
        NAT_ROUTE(late -> Mistake.NO_NAT_ROUTE.make(late.ecs, "web")),
        POLICY(late -> Mistake.SECRET_NOT_GRANTED.make(late.ecs, "web")),
        TRUST_POLICY(late -> Mistake.WRONG_TRUST.make(late.ecs, "web")),
        INGRESS_RULE(late -> Mistake.TASK_GROUP_CLOSED.make(late.ecs, "web")),
        DATABASE(late -> late.ecs.inject(Fault.CRASH_LOOP, late.revision)),
        KEY_OF_THE_DATABASES_SECRET(late -> late.ecs.inject(Fault.MISSING_SECRET_KEY, late.revision));

        private final Consumer<ExampleStack> lack;

        Late(Consumer<ExampleStack> lack) {
            this.lack = lack;
        }
    }

    static Stream<Arguments> lateArrivals() {
        List<Integer> minutes =
                Boolean.getBoolean("steady.thorough") ? List.of(1, 2, 4, 7, 10, 13, 15) : List.of(4, 15);
        return Stream.of(Late.values())
                .flatMap(late -> minutes.stream()
                        .flatMap(after -> Stream.of(false, true).map(nested -> Arguments.of(late, after, nested))));
    }

    @ParameterizedTest
    @MethodSource("lateArrivals")
    void aSoundStackSucceedsWhenWhatItsTasksNeedComesLate(Late late, int minutes, boolean nested) {
        try (ExampleStack own = new ExampleStack(minutes)) {
            late.lack.accept(own);
            Runnable complete = begin(nested ? nestedIn(own.ecs, own.web.stack(), "Shared") : own.web.stack(), "Late");
            own.ecs.after(Duration.ofMinutes(minutes), () -> {
                complete.run();
                if (nested) {
                    own.web.stack().addEvent("Shared", STACK, idOf("Shared"), "CREATE_COMPLETE", "");
                }
            });
            // A new route or policy does not work at once.
            own.ecs.after(Duration.ofMinutes(minutes).plusSeconds(20), () -> {
                Mistake.mend(own.ecs, "web");
                own.ecs.heal(own.revision);
            });

            succeeded(own.create("DesiredCount: " + (nested ? 1 : 4)));
        }
    }

    @Test
    void aServiceInANestedStackWaitsForWhatItsRootIsMaking() {
        StackRecord child = nestedIn(ecs, root, "App");
        root.setStatus("CREATE_IN_PROGRESS");
        Runnable complete = begin(root, "NatGateway");
        Mistake.NO_NAT_ROUTE.make(ecs, "web");
        ecs.after(Duration.ofMinutes(12), complete);
        Instant start = ecs.now();

        Request request = stack.web
                .createRequest(ExampleSurroundings.serviceProperties("web", stack.revision))
                .withStackId(child.id());
        child.addEvent(request.logicalId(), SERVICE, "", "CREATE_IN_PROGRESS", "");
        failed(new Operation(ServiceFixture.HANDLERS.type(), request, ecs).run(), "NotStabilized");

        // Its own parent, which is in progress throughout, does not count.
        assertThat(stack.since(start))
                .isBetween(Duration.ofMinutes(13), Duration.ofMinutes(13).plus(ONE_POLL));
    }

    @Test
    void aResourceThatNeverCompletesExtendsTheGraceToStallSecondsAndNoFurther() {
        begin(root, "WaitCondition");
        Mistake.TASK_GROUP_CLOSED.make(ecs, "web");
        Instant start = ecs.now();

        assertThat(failed(stack.create("Convergence: {StallSeconds: 900}"), "NotStabilized"))
                .contains("sg-tasks admits");
        assertThat(stack.since(start)).isBetween(Duration.ofMinutes(15), Duration.ofMinutes(18));
        assertThat(stack.web.log()).anyMatch(line -> line.contains("the stack is still making WaitCondition"));
    }

    @Test
    void aCrashLoopFailsOnceTheStackHasFinishedAndAWaveHasFailedSince() {
        ecs.after(Duration.ofMinutes(10), begin(root, "Database"));
        ecs.inject(Fault.CRASH_LOOP, stack.revision);
        Instant start = ecs.now();

        assertThat(failed(stack.create(), "NotStabilized")).contains("exit code 1");
        assertThat(stack.since(start)).isBetween(Duration.ofMinutes(11), Duration.ofMinutes(14));
    }

    @Test
    void aCauseThatNoResourceCouldMendFailsAtOnce() {
        begin(root, "Database");
        ecs.inject(Fault.MISSING_ENTRY_POINT, stack.revision);

        failed(stack.create(), "NotStabilized");

        assertThat(stack.since(stack.firstFailure())).isLessThanOrEqualTo(ONE_POLL);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoServicesThatFailTogetherDoNotWaitForEachOther(boolean nested) {
        Mistake.NO_NAT_ROUTE.make(ecs, "web", "api");
        beginService(nested ? nestedIn(ecs, root, "Api") : root);

        assertThat(failed(stack.create(), "NotStabilized")).contains("rtb-private has no route out");
        assertThat(stack.since(stack.firstFailure())).isLessThanOrEqualTo(ONE_POLL);
    }

    @Test
    void anotherServiceExtendsNoGrace() {
        ecs.inject(Fault.CRASH_LOOP, stack.revision);
        beginService(root);
        Instant start = ecs.now();

        failed(stack.create(), "NotStabilized");

        assertThat(stack.since(start)).isLessThan(Duration.ofMinutes(6));
    }

    /** The missing policy could be waiting for that service. */
    @Test
    void aSoundServiceInProgressLeavesTheVerdictToTheStrikeRule() {
        Mistake.SECRET_NOT_GRANTED.make(ecs, "web");
        beginService(root);
        ecs.after(Duration.ofMinutes(2), () -> Mistake.mend(ecs, "web"));

        succeeded(stack.create());
    }

    @Test
    void aThrottledReadOfTheStackIsTriedAgainBeforeTheVerdict() {
        ecs.after(Duration.ofMinutes(10), begin(root, "Database"));
        ecs.inject(Fault.CRASH_LOOP, stack.revision);
        ecs.after(Duration.ofMinutes(10), () -> ecs.heal(stack.revision));
        ecs.injectNext("ListStackResources", 2, ApiFaults.Kind.THROTTLE);

        succeeded(stack.create());
    }

    @Test
    void soIsAFailedReadOfAStackThatWasBusy() {
        ecs.after(Duration.ofMinutes(12), begin(root, "Database"));
        ecs.inject(Fault.CRASH_LOOP, stack.revision);
        ecs.after(Duration.ofMinutes(12), () -> ecs.heal(stack.revision));
        ecs.after(Duration.ofMinutes(6), () -> ecs.injectNext("DescribeStacks", 2, ApiFaults.Kind.SERVER_ERROR));

        succeeded(stack.create());
        assertThat(ecs.calls()).anyMatch(call -> call.operation().equals("DescribeStacks") && !call.tookEffect());
    }

    @Test
    void theResourceInProgressIsFoundOnALaterPage() {
        IntStream.range(0, 250)
                .forEach(each -> root.addEvent("Queue" + each, "AWS::SQS::Queue", "q", "CREATE_COMPLETE", ""));
        ecs.after(Duration.ofMinutes(8), begin(root, "Zzz"));
        Mistake.SECRET_NOT_GRANTED.make(ecs, "web");
        ecs.after(Duration.ofMinutes(8), () -> Mistake.mend(ecs, "web"));

        succeeded(stack.create());
    }

    private void beginService(StackRecord holder) {
        String arn = ecs.call("CreateService", ExampleSurroundings.serviceRequest("api", stack.revision))
                .at("/service/serviceArn")
                .asText();
        holder.addEvent("Api", SERVICE, arn, "CREATE_IN_PROGRESS", "");
    }

    /** Begins a resource, and returns what completes it. */
    private static Runnable begin(StackRecord holder, String logicalId) {
        holder.addEvent(logicalId, "AWS::Example::Resource", "", "CREATE_IN_PROGRESS", "");
        return () -> holder.addEvent(logicalId, "AWS::Example::Resource", "made", "CREATE_COMPLETE", "");
    }

    private static StackRecord nestedIn(Account account, StackRecord parent, String logicalId) {
        StackRecord child = account.stackWithId(idOf(logicalId), Optional.of(parent));
        child.setStatus("CREATE_IN_PROGRESS");
        parent.addEvent(logicalId, STACK, child.id(), "CREATE_IN_PROGRESS", "");
        return child;
    }

    private static String idOf(String nestedStack) {
        return Arns.stack(nestedStack, 9);
    }
}
