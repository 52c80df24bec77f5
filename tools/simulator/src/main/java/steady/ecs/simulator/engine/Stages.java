package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.engine.ServiceDeployment.Stage;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Walks a rollout through its stages, with their hooks, traffic shifts and bake times. */
final class Stages {
    private static final List<Stage> ROLLING =
            List.of(Stage.RECONCILE_SERVICE, Stage.PRE_SCALE_UP, Stage.SCALE_UP, Stage.POST_SCALE_UP, Stage.BAKE_TIME);
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long STAGE_LIMIT = 24 * HOUR;
    private static final long ALARM_BAKE = 5 * MINUTE;
    private static final long LAMBDA_RUN = 3000;

    private final World world;

    Stages(World world) {
        this.world = world;
    }

    void begin(ServiceDeployment release) {
        release.stagesLeft.addAll(release.isStaged() ? List.of(Stage.values()) : ROLLING);
        enterNext(release);
    }

    /** Moves on as far as it can. Returns whether the last stage is over. */
    boolean advance(ServiceDeployment release) {
        while (isOver(release)) {
            if (release.stagesLeft.isEmpty()) {
                return true;
            }
            enterNext(release);
        }
        return false;
    }

    /** Hears from the hooks, and tells whether the present stage has failed. */
    Optional<ServiceDeployments.Cause> failure(ServiceDeployment release) {
        release.hooks.stream().filter(Hook::isWaiting).forEach(hook -> poll(release, hook));
        if (release.isStaged()
                && release.stage == Stage.SCALE_UP
                && world.now() >= release.stageStartedAt + STAGE_LIMIT) {
            return Optional.of(
                    new ServiceDeployments.Cause("stage timed out", "because the SCALE_UP stage timed out.", true));
        }
        return release.hooks.stream()
                .filter(Hook::failsTheRollout)
                .findFirst()
                .map(hook -> new ServiceDeployments.Cause(
                        "hook execution failure(s) detected",
                        "because " + hook.stage + " lifecycle hook(s) failed. Lifecycle hook "
                                + hook.targetArn.map(arn -> "target " + arn).orElse(hook.id)
                                + (hook.status == Hook.Status.FAILED ? " returned FAILED status." : " timed out."),
                        true));
    }

    private void poll(ServiceDeployment release, Hook hook) {
        if (!hook.isPause && world.now() >= release.stageStartedAt + LAMBDA_RUN) {
            boolean doomed = world.scripts.has(release.target, Fault.FAILED_HOOK);
            hook.settle(
                    doomed
                            ? Hook.Status.FAILED
                            : Hook.Status.valueOf(world.surroundings
                                    .hookReply(hook.targetArn.orElseThrow())
                                    .name()));
        }
        if (world.now() >= hook.expiresAt) {
            hook.settle(Hook.Status.TIMED_OUT);
        }
    }

    private boolean isOver(ServiceDeployment release) {
        if (world.now() < release.stageEndsAt || release.hooks.stream().anyMatch(Hook::isWaiting)) {
            return false;
        }
        return switch (release.stage) {
            case SCALE_UP -> isScaledUp(release);
            case CLEAN_UP -> release.service().older().isEmpty();
            default -> true;
        };
    }

    private static boolean isScaledUp(ServiceDeployment release) {
        JsonNode early = release.configuration.path("earlySuccessCriteria");
        boolean isEarly = early.path("enable").asBoolean();
        double share = isEarly ? early.path("healthyPercent").asDouble(100) : 100;
        boolean oldMayStay = release.isStaged()
                || (isEarly
                        && early.path("sourceServiceRevisionCleanup").asText().equals("DEFERRED"));
        return release.target.healthy >= Math.ceil(release.service().desired * share / 100)
                && (oldMayStay || release.service().older().isEmpty());
    }

    private void enterNext(ServiceDeployment release) {
        release.stage = release.stagesLeft.remove();
        release.stageStartedAt = world.now();
        release.stageEndsAt = world.now() + duration(release);
        if (release.stageEndsAt > world.now()) {
            world.scheduler.wakeAt(release.service(), release.stageEndsAt);
        }
        if (release.isStaged() && release.stage == Stage.SCALE_UP) {
            world.scheduler.wakeAt(release.service(), world.now() + STAGE_LIMIT);
        }
        Json.items(release.configuration.path("lifecycleHooks"))
                .filter(hook -> Json.texts(hook.path("lifecycleStages")).contains(release.stage.name()))
                .forEach(hook -> startHook(release, hook));
        if (release.stage == Stage.POST_SCALE_UP) {
            startFaultHooks(release);
        }
    }

    /** The hook faults work on any service, by standing in for a hook that it lacks. */
    private void startFaultHooks(ServiceDeployment release) {
        if (world.scripts.has(release.target, Fault.FAILED_HOOK)) {
            startHook(release, Json.object().put("hookTargetArn", Arns.of("lambda", "function:stand-in-hook")));
        } else if (world.scripts.has(release.target, Fault.PAUSED_HOOK)) {
            Hook hook = startHook(release, Json.object().put("targetType", "PAUSE"));
            world.agenda.after(HOUR, () -> hook.settle(Hook.Status.SUCCEEDED));
            world.scheduler.wakeAt(release.service(), world.now() + HOUR);
        }
    }

    private Hook startHook(ServiceDeployment release, JsonNode settings) {
        Hook hook = new Hook("hook-" + world.dice.hex(12), release.stage, settings, world.now());
        release.hooks.add(hook);
        world.scheduler.wakeAt(release.service(), world.now() + LAMBDA_RUN);
        world.scheduler.wakeAt(release.service(), hook.expiresAt);
        return hook;
    }

    private long duration(ServiceDeployment release) {
        return switch (release.stage) {
            case TEST_TRAFFIC_SHIFT -> world.dice.seconds(5, 15);
            case PRODUCTION_TRAFFIC_SHIFT -> world.dice.seconds(5, 15) + stepBakes(release);
            case BAKE_TIME -> bake(release);
            default -> 0;
        };
    }

    private static long stepBakes(ServiceDeployment release) {
        JsonNode linear = release.configuration.path("linearConfiguration");
        return MINUTE
                * switch (release.strategy()) {
                    case "LINEAR" ->
                        ((long) Math.ceil(100 / linear.path("stepPercent").asDouble()) - 1)
                                * linear.path("stepBakeTimeInMinutes").asLong();
                    case "CANARY" ->
                        release.configuration
                                .at("/canaryConfiguration/canaryBakeTimeInMinutes")
                                .asLong();
                    default -> 0;
                };
    }

    private long bake(ServiceDeployment release) {
        long declared = release.configuration.path("bakeTimeInMinutes").asLong() * MINUTE;
        if (world.scripts.has(release.target, Fault.LONG_BAKE)) {
            return Math.max(declared, HOUR);
        }
        boolean alarms =
                (release.watchesAlarms() && !release.alarmsIgnored) || world.scripts.has(release.target, Fault.ALARM);
        return declared == 0 && alarms ? ALARM_BAKE : declared;
    }
}
