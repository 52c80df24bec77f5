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
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The service deployment and service revision calls. */
final class ServiceDeploymentCalls {
    private static final long HISTORY = Duration.ofDays(92).toMillis();

    private final World world;

    ServiceDeploymentCalls(World world) {
        this.world = world;
    }

    JsonNode list(ObjectNode request) {
        JsonNode created = request.path("createdAt");
        created.forEach(bound -> refuseIf(
                bound.asDouble() * 1000 < world.now() - HISTORY,
                "The createdAt filter must be within the last 3 months."));
        List<String> statuses = Json.texts(request.path("status"));
        Predicate<ServiceDeployment> listed = release -> release.isVisible(world.now())
                && (statuses.isEmpty() || statuses.contains(release.status.name()))
                && release.createdAt > created.path("after").asDouble(0) * 1000
                && release.createdAt < created.path("before").asDouble(Double.POSITIVE_INFINITY) * 1000;
        NavigableMap<String, ServiceDeployment> newestFirst = new TreeMap<>();
        world.serviceOf(request)
                .releases
                .forEach(release -> newestFirst.put(Integer.toString(Integer.MAX_VALUE - newestFirst.size()), release));
        return Pages.page(
                request,
                20,
                newestFirst,
                listed,
                "serviceDeployments",
                release -> brief(release).put("targetServiceRevisionArn", release.target.revisionArn()));
    }

    JsonNode describe(ObjectNode request) {
        return EcsApi.describeEach(
                Json.texts(request.path("serviceDeploymentArns")),
                20,
                "serviceDeployments",
                arn -> find(arn).map(ServiceDeploymentCalls::view),
                arn -> arn);
    }

    JsonNode describeRevisions(ObjectNode request) {
        return EcsApi.describeEach(
                Json.texts(request.path("serviceRevisionArns")),
                20,
                "serviceRevisions",
                arn -> owner(arn)
                        .flatMap(service -> Stream.concat(
                                service.deployments.stream(),
                                service.releases.stream().map(release -> release.target)))
                        .filter(deployment -> deployment.revisionArn().equals(arn))
                        .findFirst()
                        .map(ServiceViews::revision),
                arn -> arn);
    }

    JsonNode stop(ObjectNode request) {
        refuseIf(
                !request.path("stopType").asText("ROLLBACK").equals("ROLLBACK"),
                "The only valid stopType is ROLLBACK.");
        ServiceDeployment release = open(request);
        if (release.isMovingForward()) {
            release.status = ServiceDeployment.Status.ROLLBACK_REQUESTED;
        }
        return reply(release);
    }

    JsonNode resume(ObjectNode request) {
        ServiceDeployment release = open(request);
        String id = request.path("hookId").asText();
        release.hooks.stream()
                .filter(hook -> hook.id.equals(id) && hook.status == Hook.Status.AWAITING_ACTION)
                .findFirst()
                .orElseThrow(() -> invalid("No lifecycle hook with id " + id + " is awaiting action."))
                .settle(
                        request.path("action").asText("CONTINUE").equals("CONTINUE")
                                ? Hook.Status.SUCCEEDED
                                : Hook.Status.FAILED);
        return reply(release);
    }

    private JsonNode reply(ServiceDeployment release) {
        world.scheduler.wake(release.service());
        return Json.object().put("serviceDeploymentArn", release.arn);
    }

    private ServiceDeployment open(JsonNode request) {
        ServiceDeployment release = find(request.path("serviceDeploymentArn").asText())
                .orElseThrow(() -> new ApiException(
                        "ServiceDeploymentNotFoundException", "The service deployment was not found."));
        if (!release.isOpen()) {
            throw new ApiException(
                    "ConflictException",
                    "The service deployment has already ended with status " + release.status + ".");
        }
        return release;
    }

    private Optional<ServiceDeployment> find(String arn) {
        return owner(arn)
                .flatMap(service -> service.releases.stream())
                .filter(release -> release.arn.equals(arn) && release.isVisible(world.now()))
                .findFirst();
    }

    /** The service in an ARN of the form {@code TYPE/CLUSTER/SERVICE/ID}. */
    private Stream<Service> owner(String arn) {
        List<String> path = Arns.path(arn);
        refuseIf(!Arns.isArn(arn) || path.size() != 4, "Invalid ARN: " + arn);
        return world.findCluster(path.get(1)).flatMap(cluster -> cluster.findService(path.get(2))).stream();
    }

    private static ObjectNode brief(ServiceDeployment release) {
        ObjectNode view = Json.object()
                .put("serviceDeploymentArn", release.arn)
                .put("serviceArn", release.service().arn)
                .put("clusterArn", release.service().cluster.arn)
                .put("status", release.status.name());
        release.statusReason.ifPresent(reason -> view.put("statusReason", reason));
        Json.putTime(view, "createdAt", release.createdAt);
        Json.putTime(
                view,
                "startedAt",
                release.status == ServiceDeployment.Status.PENDING ? 0 : release.createdAt + ServiceDeployment.LAG);
        Json.putTime(view, "finishedAt", release.finishedAt);
        return view;
    }

    private static ObjectNode view(ServiceDeployment release) {
        ObjectNode view = brief(release);
        Json.putTime(
                view,
                "updatedAt",
                Math.max(
                        Math.max(release.createdAt, release.stageStartedAt),
                        Math.max(release.failedAt, release.finishedAt)));
        Json.putTime(view, "stoppedAt", release.status == ServiceDeployment.Status.STOPPED ? release.finishedAt : 0);
        view.set("deploymentConfiguration", release.configuration);
        view.set("targetServiceRevision", ServiceViews.revisionSummary(release.target));
        view.set("sourceServiceRevisions", Json.array(release.sources.stream().map(ServiceViews::revisionSummary)));
        view.set("lifecycleHookDetails", Json.array(release.hooks.stream().map(ServiceDeploymentCalls::hook)));
        stage(release).ifPresent(stage -> view.put("lifecycleStage", stage.name()));
        release.rollback.ifPresent(rollback -> {
            ObjectNode detail = view.putObject("rollback").put("reason", rollback.reason());
            Json.putTime(detail, "startedAt", rollback.startedAt());
            rollback.to().ifPresent(deployment -> detail.put("serviceRevisionArn", deployment.revisionArn()));
        });
        view.putObject("deploymentCircuitBreaker")
                .put("status", monitor(release, release.breaker().path("enable").asBoolean(), release.breakerTripped))
                .put("failureCount", release.target.failedTasks)
                .put("threshold", release.breakerThreshold());
        ObjectNode alarms = view.putObject("alarms")
                .put("status", monitor(release, release.watchesAlarms(), !release.triggeredAlarms.isEmpty()));
        alarms.set("alarmNames", Json.textArray(release.alarmNames()));
        alarms.set("triggeredAlarmNames", Json.textArray(release.triggeredAlarms));
        return view;
    }

    /** A rolling deployment shows a stage only while a hook or a bake holds it. */
    private static Optional<ServiceDeployment.Stage> stage(ServiceDeployment release) {
        if (release.status != ServiceDeployment.Status.IN_PROGRESS
                || (!release.isStaged() && release.stage == ServiceDeployment.Stage.SCALE_UP)) {
            return Optional.empty();
        }
        return Optional.of(
                release.stage == ServiceDeployment.Stage.PRE_PRODUCTION_TRAFFIC_SHIFT
                        ? ServiceDeployment.Stage.PRODUCTION_TRAFFIC_SHIFT
                        : release.stage);
    }

    private static String monitor(ServiceDeployment release, boolean enabled, boolean triggered) {
        if (triggered) {
            return "TRIGGERED";
        }
        if (!enabled) {
            return "DISABLED";
        }
        return release.isMovingForward() ? "MONITORING" : "MONITORING_COMPLETE";
    }

    private static JsonNode hook(Hook hook) {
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
