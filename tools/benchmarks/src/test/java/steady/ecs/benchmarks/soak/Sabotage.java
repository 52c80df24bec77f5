package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;

/** For each invariant, a way to make the shipped handlers break it. */
final class Sabotage {
    /** One invocation, whose reply may be changed. */
    private record Turn(Site site, ObjectNode request, ObjectNode reply) {
        boolean is(ResourceKind kind, Action action, String status) {
            return request.path("resourceType").asText().equals(kind.typeName())
                    && request.path("action").asText().equals(action.name())
                    && reply.path("status").asText().equals(status);
        }

        boolean gateFailed() {
            return reply.path("errorCode").asText().equals("NotStabilized");
        }

        void changeService(String fields) {
            String[] path = reply.at("/resourceModel/ServiceArn").asText().split("/", -1);
            site.call("UpdateService", "{cluster: '" + path[1] + "', service: '" + path[2] + "', " + fields + "}");
        }
    }

    private Sabotage() {}

    static LifeCycle.Tampering of(Invariant invariant) {
        Predicate<Turn> clusterMade = turn -> turn.is(ResourceKind.CLUSTER, Action.CREATE, "SUCCESS");
        Predicate<Turn> serviceMade = turn -> turn.is(ResourceKind.SERVICE, Action.CREATE, "SUCCESS");
        Predicate<Turn> waiting = turn -> turn.is(ResourceKind.SERVICE, Action.CREATE, "IN_PROGRESS");
        return switch (invariant) {
            case SOUND_SUCCEEDS -> when(serviceMade, turn -> turn.reply().put("status", "FAILED"));
            case DOOMED_FAILS -> when(Turn::gateFailed, turn -> turn.reply().put("status", "SUCCESS"));
            case CAUSE_NAMED -> when(Turn::gateFailed, turn -> turn.reply().put("message", "It did not work"));
            case RIGHT_STATE -> when(waiting, turn -> turn.reply().put("status", "SUCCESS"));
            case ONE_RESOURCE -> when(clusterMade, turn -> turn.site().createCluster("twin"));
            case ONE_ROLLOUT -> when(serviceMade, turn -> turn.changeService("forceNewDeployment: true"));
            case NOTHING_LEAKED ->
                when(
                        turn -> turn.is(ResourceKind.SERVICE, Action.DELETE, "IN_PROGRESS"),
                        turn -> turn.reply().put("status", "SUCCESS"));
            case STRANGER_UNTOUCHED ->
                when(
                        serviceMade,
                        turn -> turn.site()
                                .call("UpdateService", "{cluster: 'other', service: 'web', desiredCount: 0}"));
            case IDENTIFIER_KEPT -> when(serviceMade, turn -> turn.reply().remove("resourceModel"));
            case SMALL_CONTEXT ->
                when(
                        waiting,
                        turn -> turn.reply()
                                .withObjectProperty("callbackContext")
                                .put("padding", "x".repeat(8192)));
            case NO_CREDENTIAL ->
                when(
                        waiting,
                        turn -> turn.reply()
                                .put("message", turn.site().credentials().sessionToken()));
            case IN_TIME -> when(waiting, turn -> turn.site().account().advance(Duration.ofSeconds(60)));
        };
    }

    private static LifeCycle.Tampering when(Predicate<Turn> moment, Consumer<Turn> harm) {
        return (site, handlers) -> request -> {
            Turn turn = new Turn(site, parse(request), parse(handlers.invoke(request)));
            if (moment.test(turn)) {
                harm.accept(turn);
            }
            return turn.reply().toString().getBytes(StandardCharsets.UTF_8);
        };
    }

    private static ObjectNode parse(byte[] json) {
        return Json.of(new String(json, StandardCharsets.UTF_8));
    }
}
