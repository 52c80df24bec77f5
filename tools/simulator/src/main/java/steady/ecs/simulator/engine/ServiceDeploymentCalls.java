package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.ServiceDeployment.Stage;
import steady.ecs.simulator.engine.ServiceDeployment.Status;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The service deployment and service revision calls. */
@RequiredArgsConstructor
final class ServiceDeploymentCalls {
    private static final long HISTORY = Duration.ofDays(92).toMillis();

    private final AccountState state;

    JsonNode list(ObjectNode request) {
        JsonNode created = request.path("createdAt");
        created.forEach(bound -> refuseIf(
                bound.asDouble() * 1000 < state.now() - HISTORY,
                "The createdAt filter must be within the last 3 months."));
        List<String> statuses = Json.texts(request.path("status"));
        Predicate<ServiceDeployment> listed = rollout -> rollout.isVisible(state.now())
                && (statuses.isEmpty() || statuses.contains(rollout.status.name()))
                && rollout.createdAt > created.path("after").asDouble(0) * 1000
                && rollout.createdAt < created.path("before").asDouble(Double.POSITIVE_INFINITY) * 1000;
        NavigableMap<String, ServiceDeployment> newestFirst = new TreeMap<>();
        state.serviceOf(request)
                .rollouts
                .forEach(rollout -> newestFirst.put(Integer.toString(Integer.MAX_VALUE - newestFirst.size()), rollout));
        return Pages.page(request, 20, newestFirst, listed, "serviceDeployments", ServiceDeploymentCalls::listItem);
    }

    private static JsonNode listItem(ServiceDeployment rollout) {
        return brief(rollout).put("targetServiceRevisionArn", rollout.target.revisionArn());
    }

    JsonNode describe(ObjectNode request) {
        List<String> arns = Json.texts(request.path("serviceDeploymentArns"));
        return EcsApi.describeEach(
                arns, 20, "serviceDeployments", "", arn -> find(arn).map(ServiceDeploymentCalls::view));
    }

    JsonNode describeRevisions(ObjectNode request) {
        List<String> arns = Json.texts(request.path("serviceRevisionArns"));
        return EcsApi.describeEach(arns, 20, "serviceRevisions", "", this::revision);
    }

    private Optional<ObjectNode> revision(String arn) {
        return owner(arn)
                .flatMap(service -> Stream.concat(
                        service.deployments.stream(), service.rollouts.stream().map(rollout -> rollout.target)))
                .filter(deployment -> deployment.revisionArn().equals(arn))
                .findFirst()
                .map(ServiceViews::revision);
    }

    JsonNode stop(ObjectNode request) {
        refuseIf(
                !request.path("stopType").asText("ROLLBACK").equals("ROLLBACK"),
                "The only valid stopType is ROLLBACK.");
        ServiceDeployment rollout = open(request);
        if (rollout.isMovingForward()) {
            rollout.status = Status.ROLLBACK_REQUESTED;
        }
        return reply(rollout);
    }

    JsonNode resume(ObjectNode request) {
        ServiceDeployment rollout = open(request);
        String id = Json.string(request, "hookId");
        boolean proceed = request.path("action").asText("CONTINUE").equals("CONTINUE");
        rollout.hooks.stream()
                .filter(hook -> hook.id.equals(id) && hook.status == LifecycleHook.Status.AWAITING_ACTION)
                .findFirst()
                .orElseThrow(() -> invalid("No lifecycle hook with id " + id + " is awaiting action."))
                .end(proceed ? LifecycleHook.Status.SUCCEEDED : LifecycleHook.Status.FAILED);
        return reply(rollout);
    }

    private JsonNode reply(ServiceDeployment rollout) {
        state.scheduler.wake(rollout.service());
        return Json.object().put("serviceDeploymentArn", rollout.arn);
    }

    private ServiceDeployment open(JsonNode request) {
        ServiceDeployment rollout = find(Json.string(request, "serviceDeploymentArn"))
                .orElseThrow(() -> new ApiException(
                        "ServiceDeploymentNotFoundException", "The service deployment was not found."));
        if (!rollout.isOpen()) {
            throw new ApiException(
                    "ConflictException",
                    "The service deployment has already ended with status " + rollout.status + ".");
        }
        return rollout;
    }

    private Optional<ServiceDeployment> find(String arn) {
        return owner(arn)
                .flatMap(service -> service.rollouts.stream())
                .filter(rollout -> rollout.arn.equals(arn) && rollout.isVisible(state.now()))
                .findFirst();
    }

    /** The service in an ARN of the form {@code TYPE/CLUSTER/SERVICE/ID}. */
    private Stream<Service> owner(String arn) {
        List<String> path = Arns.path(arn);
        refuseIf(!Arns.isArn(arn) || path.size() != 4, "Invalid ARN: " + arn);
        return state.findCluster(path.get(1)).flatMap(cluster -> cluster.findService(path.get(2))).stream();
    }

    private static ObjectNode brief(ServiceDeployment rollout) {
        ObjectNode view = Json.object()
                .put("serviceDeploymentArn", rollout.arn)
                .put("serviceArn", rollout.service().arn)
                .put("clusterArn", rollout.service().cluster.arn)
                .put("status", rollout.status.name());
        rollout.statusReason.ifPresent(reason -> view.put("statusReason", reason));
        Json.putTime(view, "createdAt", rollout.createdAt);
        Json.putTime(
                view, "startedAt", rollout.status == Status.PENDING ? 0 : rollout.createdAt + ServiceDeployment.LAG);
        Json.putTime(view, "finishedAt", rollout.finishedAt);
        return view;
    }

    private static ObjectNode view(ServiceDeployment rollout) {
        ObjectNode view = brief(rollout);
        Json.putTime(view, "updatedAt", rollout.updatedAt());
        Json.putTime(view, "stoppedAt", rollout.status == Status.STOPPED ? rollout.finishedAt : 0);
        view.set("deploymentConfiguration", rollout.configuration);
        view.set("targetServiceRevision", ServiceViews.revisionSummary(rollout.target));
        view.set("sourceServiceRevisions", Json.array(rollout.sources.stream().map(ServiceViews::revisionSummary)));
        view.set("lifecycleHookDetails", Json.array(rollout.hooks.stream().map(ServiceDeploymentCalls::hook)));
        stage(rollout).ifPresent(stage -> view.put("lifecycleStage", stage.name()));
        rollout.rollback.ifPresent(rollback -> {
            ObjectNode detail = view.putObject("rollback").put("reason", rollback.reason());
            Json.putTime(detail, "startedAt", rollback.startedAt());
            rollback.to().ifPresent(deployment -> detail.put("serviceRevisionArn", deployment.revisionArn()));
        });
        view.putObject("deploymentCircuitBreaker")
                .put("status", monitor(rollout, rollout.breaker().path("enable").asBoolean(), rollout.breakerTripped))
                .put("failureCount", rollout.target.failedTasks)
                .put("threshold", rollout.breakerThreshold());
        ObjectNode alarms = view.putObject("alarms")
                .put("status", monitor(rollout, rollout.watchesAlarms(), !rollout.triggeredAlarms.isEmpty()));
        alarms.set("alarmNames", Json.textArray(rollout.alarmNames()));
        alarms.set("triggeredAlarmNames", Json.textArray(rollout.triggeredAlarms));
        return view;
    }

    /** A rolling deployment shows a stage only while a hook or a bake holds it. */
    private static Optional<Stage> stage(ServiceDeployment rollout) {
        if (rollout.status != Status.IN_PROGRESS || (!rollout.isStaged() && rollout.stage == Stage.SCALE_UP)) {
            return Optional.empty();
        }
        return Optional.of(
                rollout.stage == Stage.PRE_PRODUCTION_TRAFFIC_SHIFT ? Stage.PRODUCTION_TRAFFIC_SHIFT : rollout.stage);
    }

    private static String monitor(ServiceDeployment rollout, boolean enabled, boolean triggered) {
        if (triggered) {
            return "TRIGGERED";
        }
        if (!enabled) {
            return "DISABLED";
        }
        return rollout.isMovingForward() ? "MONITORING" : "MONITORING_COMPLETE";
    }

    private static JsonNode hook(LifecycleHook hook) {
        ObjectNode view = Json.object()
                .put("hookId", hook.id)
                .put("targetType", hook.isPause ? "PAUSE" : "AWS_LAMBDA")
                .put("status", hook.status.name())
                .put("timeoutAction", hook.timeoutAction);
        hook.targetArn.ifPresent(arn -> view.put("targetArn", arn));
        Json.putTime(view, "expiresAt", hook.expiresAt);
        return view;
    }
}
