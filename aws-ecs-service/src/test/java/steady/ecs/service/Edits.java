package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import steady.ecs.provider.testing.Drift;
import steady.ecs.provider.testing.Schema;

/** The service web in a {@link ServiceFixture}, for tests of what an update sends. No operation waits for tasks. */
record Edits(ServiceFixture fixture) {
    static final String SPOT = "CapacityProviderStrategy: [{CapacityProvider: 'FARGATE_SPOT', Weight: 1}]";
    static final String ON_SPOT = "LaunchType: null, " + SPOT;

    Edits {
        fixture.web.typeConfiguration("{Convergence: {WaitFor: 'ACCEPTED'}}");
    }

    /** Updates to the usual template with these changes, and returns the fields of each UpdateService call. */
    List<JsonNode> sent(String changes) {
        fixture.ecs.clearCalls();
        succeeded(fixture.web.update(fargate(changes)));
        fixture.ecs.advance(Duration.ofMinutes(15));
        return fixture.calls("UpdateService").stream()
                .<JsonNode>map(call -> call.request().<ObjectNode>deepCopy().without(List.of("cluster", "service")))
                .toList();
    }

    /** As {@link #sent}, for a forced update, which first asks for the current state with an empty call. */
    JsonNode forced(String changes) {
        List<JsonNode> calls = sent(changes);
        assertThat(calls).hasSize(2).startsWith(props("{}"));
        return calls.get(1);
    }

    /** The message of an update that fails with this code and writes nothing, although its tags changed too. */
    String refused(String changes, String code) {
        fixture.ecs.clearCalls();
        String message =
                failed(fixture.web.update(with(fargate(changes), "{Tags: [{Key: 'new', Value: 'tag'}]}")), code);
        assertThat(fixture.writes()).isEmpty();
        return message;
    }

    void defaultStrategy(String provider) {
        fixture.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['FARGATE', 'FARGATE_SPOT'],"
                        + " defaultCapacityProviderStrategy: [{capacityProvider: '" + provider + "', weight: 1}]}");
        fixture.ecs.advance(Duration.ofMinutes(1));
    }

    /** The drift that a read from the identifier alone shows against the usual template with these changes. */
    List<String> drift(String changes) {
        return new Drift(new Schema(ServiceFixture.HANDLERS.type().schema()))
                .between(fargate(changes), succeeded(fixture.web.read()).model());
    }

    int rollouts() {
        return fixture.ecs.rollouts("web").size();
    }

    String live(String pointer) {
        return fixture.live().at(pointer).asText();
    }
}
