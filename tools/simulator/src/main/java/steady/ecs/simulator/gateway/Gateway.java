package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.simulator.engine.AccountState;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.Exchange;
import steady.ecs.simulator.neighbours.Ec2;
import steady.ecs.simulator.neighbours.Iam;
import steady.ecs.simulator.neighbours.LoadBalancing;
import steady.ecs.simulator.neighbours.OtherResources;
import steady.ecs.simulator.neighbours.ResourcePolicies;
import steady.ecs.simulator.neighbours.Stacks;
import steady.ecs.simulator.neighbours.Sts;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.wire.ApiRequest;
import steady.ecs.simulator.wire.ApiResponse;

/** Applies permissions, rate limits and API faults to each call, passes it to its service, and records it. */
public final class Gateway {
    private final AccountState state;
    private final Sts sts;
    public final CallerPermissions permissions;
    public final ApiFaultInjector injector;
    public final PropagationErrors propagations;
    public final ReadLag lag;
    public final Stacks stacks = new Stacks();
    public final OtherResources otherResources = new OtherResources();
    private final RateLimits rateLimits;
    private final StaleReads staleReads;
    private final ShortPages shortPages;
    private final List<Call> calls = new ArrayList<>();
    private Consumer<Exchange> listener = exchange -> {};

    public Gateway(AccountState state, Sts sts) {
        this.state = state;
        this.sts = sts;
        this.permissions = new CallerPermissions(state.api);
        this.injector = new ApiFaultInjector(state.random.fork());
        this.propagations = new PropagationErrors(state.clock, state.api);
        this.rateLimits = new RateLimits(state.clock);
        this.lag = new ReadLag(state.clock, state.api);
        this.staleReads = new StaleReads(state.clock, state.api, lag, injector);
        this.shortPages = new ShortPages(lag, state.random.fork());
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

    public ApiResponse receive(ApiRequest request) {
        Instant time = state.clock.instant();
        Optional<ApiFaults.Kind> fault = injector.draw(request);
        Attempt attempt = fault.flatMap(this::intercept).orElseGet(() -> attempt(request, fault));
        Call call = new Call(request.service(), request.operation(), request.body(), time, attempt.outcome());
        calls.add(call);
        listener.accept(new Exchange(call, fault, attempt.result()));
        return attempt.response();
    }

    private record Attempt(ApiResponse response, String outcome) {
        static Attempt refused(ApiException error) {
            return new Attempt(new ApiResponse.Failure(error), error.code());
        }

        Optional<JsonNode> result() {
            return response instanceof ApiResponse.Result result ? Optional.of(result.body()) : Optional.empty();
        }
    }

    /** Answers the call if this fault keeps it from reaching its service. */
    private Optional<Attempt> intercept(ApiFaults.Kind fault) {
        return switch (fault) {
            case THROTTLE -> Optional.of(Attempt.refused(ApiException.throttled()));
            case SERVER_ERROR -> Optional.of(Attempt.refused(ApiException.serverError()));
            case DROPPED_CONNECTION -> Optional.of(new Attempt(ApiResponse.NoReply.CLOSE, Call.DROPPED));
            case HELD_SOCKET -> Optional.of(new Attempt(ApiResponse.NoReply.HOLD_OPEN, Call.HUNG));
            case HUNG_CALL -> {
                state.clock.advance(injector.faults.hangTime());
                yield Optional.of(new Attempt(ApiResponse.NoReply.CLOSE, Call.HUNG));
            }
            case LOST_REPLY, STALE_READ, SHORT_PAGE -> Optional.empty();
        };
    }

    private Attempt attempt(ApiRequest request, Optional<ApiFaults.Kind> fault) {
        try {
            injector.throwScriptedError(request.operation());
            JsonNode result = dispatch(request, fault);
            return fault.equals(Optional.of(ApiFaults.Kind.LOST_REPLY))
                    ? new Attempt(ApiResponse.NoReply.CLOSE, Call.REPLY_LOST)
                    : new Attempt(new ApiResponse.Result(result), Call.OK);
        } catch (ApiException e) {
            return Attempt.refused(e);
        }
    }

    private JsonNode dispatch(ApiRequest request, Optional<ApiFaults.Kind> fault) {
        String operation = request.operation();
        if (request.service().equals("sts")) {
            return sts.call(operation, request.body());
        }
        permissions.authorize(request);
        return switch (request.service()) {
            case "ecs" -> ecs(operation, request.body().deepCopy(), fault);
            case "ecr" ->
                operation.equals("GetRepositoryPolicy")
                        ? new ResourcePolicies(otherResources).call(operation, request.body())
                        : state.ecr.call(operation, request.region(), request.body());
            case "ec2" -> new Ec2(otherResources).call(operation, request.body());
            case "iam" -> new Iam(otherResources).call(operation, request.body());
            case "elasticloadbalancing" ->
                new LoadBalancing(otherResources, state.targetHealth::in).call(operation, request.body());
            case "kms", "secretsmanager" -> new ResourcePolicies(otherResources).call(operation, request.body());
            case "logs" -> state.logs.call(operation, request.body());
            case "cloudformation" -> stacks.call(operation, request.body());
            default -> metrics(request);
        };
    }

    private JsonNode ecs(String operation, ObjectNode request, Optional<ApiFaults.Kind> fault) {
        if (injector.faults.rateLimited()) {
            rateLimits.take(operation);
        }
        propagations.check(operation, request);
        if (fault.equals(Optional.of(ApiFaults.Kind.SHORT_PAGE))) {
            return shortPages.call(operation, request);
        }
        return staleReads.call(operation, request, fault.equals(Optional.of(ApiFaults.Kind.STALE_READ)));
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
