package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.simulator.engine.World;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.Exchange;
import steady.ecs.simulator.neighbours.Sts;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.wire.Answer;
import steady.ecs.simulator.wire.ApiRequest;

/** What stands between a caller and an account's services: permissions, limits and trouble. It records every call. */
public final class Gateway {
    private final World world;
    private final Sts sts;
    private final Policy policy;
    private final ApiFaultInjector troubles;
    private final Propagations propagations;
    private final RateLimits rateLimits;
    private final StaleReads staleReads;
    private final ShortPages shortPages;
    private final List<Call> calls = new ArrayList<>();
    private Consumer<Exchange> listener = exchange -> {};

    public Gateway(World world, Sts sts) {
        this.world = world;
        this.sts = sts;
        this.policy = new Policy(world.api());
        this.troubles = new ApiFaultInjector(world.dice().fork());
        this.propagations = new Propagations(world.agenda(), world.api());
        this.rateLimits = new RateLimits(world.agenda());
        this.staleReads = new StaleReads(world.agenda(), world.api(), troubles);
        this.shortPages = new ShortPages(world.api(), world.dice().fork());
    }

    public Policy policy() {
        return policy;
    }

    public ApiFaultInjector troubles() {
        return troubles;
    }

    public Propagations propagations() {
        return propagations;
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public void listen(Consumer<Exchange> listener) {
        this.listener = listener;
    }

    public void clearCalls() {
        calls.clear();
    }

    public Answer receive(ApiRequest request) {
        Instant time = world.agenda().instant();
        Optional<ApiFaults.Kind> trouble = troubles.draw(request);
        Attempt attempt = trouble.flatMap(this::obstruct).orElseGet(() -> attempt(request, trouble));
        Call call = new Call(request.service(), request.operation(), request.body(), time, attempt.outcome());
        calls.add(call);
        listener.accept(new Exchange(call, trouble, attempt.result()));
        return attempt.answer();
    }

    private record Attempt(Answer answer, String outcome) {
        static Attempt refused(ApiException error) {
            return new Attempt(new Answer.Refusal(error), error.code());
        }

        Optional<JsonNode> result() {
            return answer instanceof Answer.Result result ? Optional.of(result.body()) : Optional.empty();
        }
    }

    /** Deals with the kinds of trouble that keep a call from its service. */
    private Optional<Attempt> obstruct(ApiFaults.Kind trouble) {
        return switch (trouble) {
            case THROTTLE -> Optional.of(Attempt.refused(ApiException.throttled()));
            case SERVER_ERROR -> Optional.of(Attempt.refused(ApiException.serverError()));
            case DROPPED_CONNECTION -> Optional.of(new Attempt(Answer.Silence.CLOSE, Call.DROPPED));
            case HELD_SOCKET -> Optional.of(new Attempt(Answer.Silence.HOLD_OPEN, Call.HUNG));
            case HUNG_CALL -> {
                world.agenda().advance(troubles.weather().hangTime());
                yield Optional.of(new Attempt(Answer.Silence.CLOSE, Call.HUNG));
            }
            case LOST_REPLY, STALE_READ, SHORT_PAGE -> Optional.empty();
        };
    }

    private Attempt attempt(ApiRequest request, Optional<ApiFaults.Kind> trouble) {
        try {
            troubles.throwScriptedError(request.operation());
            JsonNode result = dispatch(request, trouble);
            return trouble.equals(Optional.of(ApiFaults.Kind.LOST_REPLY))
                    ? new Attempt(Answer.Silence.CLOSE, Call.REPLY_LOST)
                    : new Attempt(new Answer.Result(result), Call.OK);
        } catch (ApiException e) {
            return Attempt.refused(e);
        }
    }

    private JsonNode dispatch(ApiRequest request, Optional<ApiFaults.Kind> trouble) {
        String operation = request.operation();
        if (request.service().equals("sts")) {
            return sts.call(operation, request.body());
        }
        policy.authorize(request);
        return switch (request.service()) {
            case "ecs" -> ecs(operation, request.body().deepCopy(), trouble);
            case "ecr" -> world.ecr().call(operation, request.region(), request.body());
            case "logs" -> world.logs().call(operation, request.body());
            default -> metrics(request);
        };
    }

    private JsonNode ecs(String operation, ObjectNode request, Optional<ApiFaults.Kind> trouble) {
        if (troubles.weather().rateLimited()) {
            rateLimits.take(operation);
        }
        propagations.check(operation, request);
        if (trouble.equals(Optional.of(ApiFaults.Kind.SHORT_PAGE))) {
            return shortPages.call(operation, request);
        }
        return staleReads.call(operation, request, trouble.equals(Optional.of(ApiFaults.Kind.STALE_READ)));
    }

    /** Metrics are kept only in the record of calls. */
    private static JsonNode metrics(ApiRequest request) {
        if (!request.service().equals("cloudwatch") || !request.operation().equals("PutMetricData")) {
            throw new ApiException(
                    "UnknownOperationException",
                    "The simulator has no " + request.service() + ":" + request.operation());
        }
        return Json.object();
    }
}
