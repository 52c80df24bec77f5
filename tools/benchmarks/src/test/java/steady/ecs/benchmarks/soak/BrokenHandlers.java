package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.history.AccessRequest;
import steady.ecs.simulator.history.Call;

/** For each invariant, a way to make the shipped handlers, or their roles, break it. */
final class BrokenHandlers {
    /** One invocation, whose reply may be changed. */
    private record Invocation(AccountFixture fixture, ObjectNode request, ObjectNode reply) {
        boolean is(ResourceKind kind, Action action, String status) {
            return request.path("resourceType").asText().equals(kind.typeName())
                    && request.path("action").asText().equals(action.name())
                    && reply.path("status").asText().equals(status);
        }

        boolean gateFailed() {
            return reply.path("errorCode").asText().equals("NotStabilized");
        }

        boolean says(String pattern) {
            return reply.path("message").asText().matches(pattern);
        }

        void runTaskAgain() {
            List<Call> runs = fixture.account().calls().stream()
                    .filter(call -> call.operation().equals("RunTask"))
                    .toList();
            fixture.account()
                    .call(
                            "RunTask",
                            runs.get(runs.size() - 1)
                                    .request()
                                    .<ObjectNode>deepCopy()
                                    .without("clientToken"));
        }

        void stopTask() {
            fixture.call(
                    "StopTask",
                    "{cluster: " + reply.at("/resourceModel/Cluster") + ", task: "
                            + reply.at("/callbackContext/facts/preDeploy/task") + "}");
        }

        void changeService(String fields) {
            String[] path = reply.at("/resourceModel/ServiceArn").asText().split("/", -1);
            fixture.call("UpdateService", "{cluster: '" + path[1] + "', service: '" + path[2] + "', " + fields + "}");
        }
    }

    private BrokenHandlers() {}

    static LifeCycle.Interceptor of(Invariant invariant) {
        Predicate<Invocation> clusterMade = invocation -> invocation.is(ResourceKind.CLUSTER, Action.CREATE, "SUCCESS");
        Predicate<Invocation> serviceMade = invocation -> invocation.is(ResourceKind.SERVICE, Action.CREATE, "SUCCESS");
        Predicate<Invocation> waiting = invocation -> invocation.is(ResourceKind.SERVICE, Action.CREATE, "IN_PROGRESS");
        Predicate<Invocation> launched = waiting.and(invocation -> invocation.says("Launched the pre-deploy task .*"));
        return switch (invariant) {
            case SOUND_SUCCEEDS ->
                when(serviceMade, invocation -> invocation.reply().put("status", "FAILED"));
            case DOOMED_FAILS ->
                when(Invocation::gateFailed, invocation -> invocation.reply().put("status", "SUCCESS"));
            case FAILS_EARLY ->
                when(
                        invocation ->
                                invocation.reply().path("message").asText().equals("ECS has accepted the update"),
                        invocation -> invocation.reply().put("callbackDelaySeconds", 3600));
            case CAUSE_NAMED ->
                when(Invocation::gateFailed, invocation -> invocation.reply().put("message", "It did not work"));
            case RIGHT_STATE -> when(serviceMade, invocation -> invocation.changeService("desiredCount: 9"));
            case HEALTHY ->
                when(
                        waiting.and(invocation -> invocation.says("ECS has accepted the service('s count)?")),
                        invocation -> invocation.reply().put("status", "SUCCESS"));
            case ROLLBACK_SUCCEEDS ->
                when(
                        invocation -> invocation.is(ResourceKind.SERVICE, Action.UPDATE, "SUCCESS")
                                && invocation.request().path("rollback").asBoolean(),
                        invocation -> invocation.reply().put("status", "FAILED"));
            case IDENTIFIED_AT_ONCE ->
                when(
                        waiting,
                        invocation -> invocation
                                .reply()
                                .withObjectProperty("resourceModel")
                                .remove("Name"));
            case ONE_RESOURCE ->
                when(clusterMade, invocation -> invocation.fixture().createCluster("twin"));
            case ONE_ROLLOUT -> when(serviceMade, invocation -> invocation.changeService("forceNewDeployment: true"));
            case ONE_PRE_DEPLOY_RUN -> when(launched, Invocation::runTaskAgain);
            case PRE_DEPLOY_FIRST -> when(launched, invocation -> invocation.changeService("desiredCount: 1"));
            case PRE_DEPLOY_FINISHES -> when(launched, Invocation::stopTask);
            case NOTHING_LEAKED ->
                when(
                        invocation -> invocation.is(ResourceKind.SERVICE, Action.DELETE, "IN_PROGRESS"),
                        invocation -> invocation.reply().put("status", "SUCCESS"));
            case STRANGER_UNTOUCHED ->
                when(
                        serviceMade,
                        invocation -> invocation
                                .fixture()
                                .call("UpdateService", "{cluster: 'team-other', service: 'web', desiredCount: 0}"));
            case ROLE_ALLOWS ->
                withRole(role -> role.and(request -> !request.action().equals("ecs:DescribeTaskDefinition")));
            case ROLE_CONFINES ->
                withRole(role -> role.or(request -> request.action().equals("ecs:ListTasks")));
            case IDENTIFIER_KEPT ->
                when(serviceMade, invocation -> invocation.reply().remove("resourceModel"));
            case SMALL_CONTEXT ->
                when(
                        waiting,
                        invocation -> invocation
                                .reply()
                                .withObjectProperty("callbackContext")
                                .put("padding", "x".repeat(8192)));
            case NO_CREDENTIAL ->
                when(
                        waiting,
                        invocation -> invocation
                                .reply()
                                .put(
                                        "message",
                                        invocation.fixture().credentials().sessionToken()));
            case IN_TIME ->
                when(waiting, invocation -> invocation.fixture().account().advance(Duration.ofSeconds(60)));
        };
    }

    private static LifeCycle.Interceptor withRole(UnaryOperator<Predicate<AccessRequest>> change) {
        return new LifeCycle.Interceptor() {
            @Override
            public Provider around(AccountFixture fixture, Provider handlers) {
                return handlers;
            }

            @Override
            public Predicate<AccessRequest> around(Predicate<AccessRequest> role) {
                return change.apply(role);
            }
        };
    }

    private static LifeCycle.Interceptor when(Predicate<Invocation> condition, Consumer<Invocation> change) {
        return (fixture, handlers) -> request -> {
            Invocation invocation = new Invocation(fixture, parse(request), parse(handlers.invoke(request)));
            if (condition.test(invocation)) {
                change.accept(invocation);
            }
            return invocation.reply().toString().getBytes(StandardCharsets.UTF_8);
        };
    }

    private static ObjectNode parse(byte[] json) {
        return RelaxedJson.of(new String(json, StandardCharsets.UTF_8));
    }
}
