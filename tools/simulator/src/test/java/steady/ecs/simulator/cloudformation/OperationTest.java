package steady.ecs.simulator.cloudformation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.support.Timeline;

class OperationTest {
    private static final String SUCCESS = "{'status':'SUCCESS'}";
    private static final String THROTTLED = "{'status':'FAILED','errorCode':'Throttling'}";
    private static final String WAITING = """
            {'status':'IN_PROGRESS','callbackDelaySeconds':10,
             'resourceModel':{'Id':'a','Size':2},'callbackContext':{'phase':'WATCH'}}""";
    private static final JsonNode SCHEMA = json("""
            {'typeName':'Test::Thing::Thing','primaryIdentifier':['/properties/Id'],
             'handlers':{'create':{'timeoutInMinutes':5}}}""");

    private final Clock clock = new Clock();
    private final List<JsonNode> received = new ArrayList<>();
    private final List<Long> seconds = new ArrayList<>();

    @Test
    void feedsTheModelAndContextBackAfterTheDelay() {
        Reply result = create(WAITING, SUCCESS).run();

        assertThat(result.isSuccess()).isTrue();
        assertThat(seconds).containsExactly(0L, 10L);
        assertThat(received.get(0).has("callbackContext")).isFalse();
        assertThat(received.get(1).get("callbackContext")).isEqualTo(json("{'phase':'WATCH'}"));
        assertThat(received.get(1).at("/requestData/resourceProperties")).isEqualTo(json("{'Id':'a','Size':2}"));
    }

    @Test
    void stepsOneInvocationAtATime() {
        Operation operation = create(WAITING, SUCCESS);

        assertThat(operation.step().isInProgress()).isTrue();
        assertThat(seconds).containsExactly(0L);
        assertThatThrownBy(operation::result).hasMessageContaining("still in progress");
        assertThat(operation.step().isSuccess()).isTrue();
        assertThatThrownBy(operation::step).hasMessageContaining("already ended");
    }

    @Test
    void keepsTheIdentifierWhenAFailureDropsIt() {
        Operation operation = create(WAITING, "{'status':'FAILED','resourceModel':{'Size':2}}");
        operation.run();

        assertThat(operation.identifiedModel().orElseThrow().get("Id").asText()).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 900})
    void failsAtTheSchemasTimeLimit(int delay) {
        Operation operation = create("{'status':'IN_PROGRESS','callbackDelaySeconds':" + delay + "}");

        assertThat(operation.run().message()).contains("within 5 minutes");
        assertThat(clock.now()).isEqualTo(Instant.EPOCH.plusSeconds(300));
    }

    @Test
    void retriesTheSameInvocationWithBackoffUpToTheBound() {
        Reply result = create(WAITING, THROTTLED).retrying(4).run();

        assertThat(result.errorCode()).isEqualTo("Throttling");
        assertThat(received.subList(1, received.size())).hasSize(5).containsOnly(received.get(1));
        assertThat(seconds.get(5) - seconds.get(4)).isBetween(8L, 16L);
    }

    @Test
    void retriesOnlyRetriableCodesAndOnlyWhenToldTo() {
        assertThat(create(THROTTLED, SUCCESS).run().isFailure()).isTrue();
        assertThat(create(THROTTLED, SUCCESS).retrying(1).run().isSuccess()).isTrue();
        Operation denied = create("{'status':'FAILED','errorCode':'AccessDenied'}", SUCCESS);
        assertThat(denied.retrying(1).run().isFailure()).isTrue();
    }

    @Test
    void resumesFromASavedContext() {
        create(SUCCESS)
                .resumingFrom(json("{'Id':'b'}"), json("{'phase':'OLD'}"))
                .run();

        assertThat(received.get(0).at("/callbackContext/phase").asText()).isEqualTo("OLD");
        assertThat(received.get(0).at("/requestData/resourceProperties/Id").asText())
                .isEqualTo("b");
    }

    @Test
    void deliversTwiceSometimesLaterAndUsesEitherReply() {
        Set<String> used = new HashSet<>();
        Set<Boolean> later = new HashSet<>();
        for (long seed = 0; seed < 20; seed++) {
            received.clear();
            seconds.clear();
            Operation operation = operation(n -> "{'status':'SUCCESS','message':'reply " + n + "'}");
            used.add(operation.deliveringTwice(seed, 1).step().message());
            later.add(seconds.get(1) > seconds.get(0));
            assertThat(received).hasSize(2).containsOnly(received.get(0));
            assertThat(operation.events()).hasSize(1);
        }
        assertThat(used).containsOnly("reply 0", "reply 1");
        assertThat(later).containsOnly(true, false);
    }

    @Test
    void interleavesOperationsByDueTime() {
        String quick = "{'status':'IN_PROGRESS','callbackDelaySeconds':4}";

        Operation.runAll(List.of(create(WAITING, SUCCESS), create(quick, quick, quick, SUCCESS)));

        assertThat(seconds).containsExactly(0L, 0L, 4L, 8L, 10L, 12L);
    }

    @Test
    void sendsScalarsAsStringsInBothModels() throws IOException {
        JsonNode model = json("{'Count':2,'Deep':[{'On':true,'Share':0.5}]}");
        Request request = Request.update("T", model, model).withRollback(true).withScalarsAsStrings();

        JsonNode sent = new ObjectMapper().readTree(request.toBytes());

        JsonNode strings = json("{'Count':'2','Deep':[{'On':'true','Share':'0.5'}]}");
        assertThat(sent.at("/requestData/resourceProperties")).isEqualTo(strings);
        assertThat(sent.at("/requestData/previousResourceProperties")).isEqualTo(strings);
        assertThat(sent.get("rollback").isBoolean()).isTrue();
    }

    /** A create whose handler gives these replies in turn, and then repeats the last. */
    private Operation create(String... replies) {
        return operation(n -> replies[Math.min(n, replies.length - 1)]);
    }

    private Operation operation(IntFunction<String> replies) {
        int[] calls = {0};
        Provider provider = request -> {
            received.add(json(new String(request, StandardCharsets.UTF_8)));
            seconds.add(clock.now().getEpochSecond());
            return replies.apply(calls[0]++).replace('\'', '"').getBytes(StandardCharsets.UTF_8);
        };
        ResourceType type = new ResourceType(SCHEMA, provider);
        return new Operation(type, Request.create(type.name(), json("{'Size':1}")), clock);
    }

    private static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Clock implements Timeline {
        private Instant now = Instant.EPOCH;

        @Override
        public Instant now() {
            return now;
        }

        @Override
        public void advance(Duration duration) {
            now = now.plus(duration);
        }
    }
}
