package steady.ecs.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.scenario.Fault;

/** {@code watch}, on a service that Steady never touched, beside the shipped handler on the same deployment. */
@Tag("thorough")
class HandlersVerdictIT {
    private static final EmbeddedEcs SERVER = EmbeddedEcs.start();
    private static final ShippedHandlers HANDLERS =
            new ShippedHandlers(Installation.locate(), SERVER.endpoint(), message -> {});

    @AfterAll
    static void close() {
        HANDLERS.close();
        SERVER.close();
    }

    static Stream<Arguments> faults() {
        return Fault.ofRollouts().stream()
                .flatMap(fault -> Stream.of(true, false)
                        .filter(update -> update || !fault.onlyOnUpdate())
                        .map(update -> Arguments.of(fault, update)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void watchGivesTheHandlersVerdict(Fault fault, boolean update) {
        Reply ofHandler;
        try (LiveAccount account = prepared(fault, update)) {
            ofHandler = new Operation(HANDLERS.type(ResourceKind.SERVICE), request(account, update), account.ecs).run();
        }
        try (LiveAccount account = prepared(fault, update)) {
            if (update) {
                account.deploy("shop:2");
            } else {
                account.create("web", "shop:2", "{}");
            }
            LiveAccount.Run run =
                    account.watch("web --cluster prod --json --interval 15").exits(ofHandler.isSuccess() ? 0 : 1);

            assertThat(ofHandler.isSuccess()).isEqualTo(!fault.doomed());
            if (fault.doomed()) {
                String headline = run.verdict().get("message").asText().replaceFirst("\\.$", "");
                assertThat(ofHandler.message()).startsWith(headline);
                assertThat(run.verdict().toString())
                        .containsIgnoringCase(account.ecs.expectedInMessage(fault, "shop:2"));
            }
        }
    }

    private static LiveAccount prepared(Fault fault, boolean update) {
        LiveAccount account = new LiveAccount(SERVER);
        account.ecs.setDeregistrationDelay(Duration.ofSeconds(10));
        if (update) {
            account.running("{}");
        } else {
            account.register("{}");
        }
        account.ecs.inject(fault, account.register("{}"));
        return account;
    }

    private static Request request(LiveAccount account, boolean update) {
        String type = ResourceKind.SERVICE.typeName();
        ObjectNode next = ExampleSurroundings.serviceProperties("web", "shop:2");
        if (update) {
            next.put("ServiceArn", "arn:aws:ecs:us-east-1:123456789012:service/prod/web");
        }
        return (update
                        ? Request.update(type, next.deepCopy().put("TaskDefinition", "shop:1"), next)
                        : Request.create(type, next))
                .withCredentials(Credentials.of(account.ecs.accessKeyId()));
    }
}
