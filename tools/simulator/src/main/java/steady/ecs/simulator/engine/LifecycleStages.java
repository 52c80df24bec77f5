package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.ServiceDeployment.Stage;
import steady.ecs.simulator.engine.ServiceDeployments.FailureReason;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Walks a rollout through its stages, with their hooks, traffic shifts and bake times. */
@RequiredArgsConstructor
final class LifecycleStages {
    private static final List<Stage> ROLLING =
            List.of(Stage.RECONCILE_SERVICE, Stage.PRE_SCALE_UP, Stage.SCALE_UP, Stage.POST_SCALE_UP, Stage.BAKE_TIME);
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long STAGE_LIMIT = 24 * HOUR;
    private static final long ALARM_BAKE = 5 * MINUTE;
    private static final long LAMBDA_RUN = 3000;

    private final AccountState state;

    void begin(ServiceDeployment rollout) {
        rollout.stagesLeft.addAll(rollout.isStaged() ? List.of(Stage.values()) : ROLLING);
        enterNext(rollout);
    }

    /** Moves on as far as it can. Returns whether the last stage is over. */
    boolean advance(ServiceDeployment rollout) {
        while (isStageOver(rollout)) {
            if (rollout.stagesLeft.isEmpty()) {
                return true;
            }
            enterNext(rollout);
        }
        return false;
    }

    /** Polls the waiting hooks, and returns why the present stage has failed, if it has. */
    Optional<FailureReason> failure(ServiceDeployment rollout) {
        rollout.hooks.stream().filter(LifecycleHook::isWaiting).forEach(hook -> poll(rollout, hook));
        if (rollout.isStaged()
                && rollout.stage == Stage.SCALE_UP
                && state.now() >= rollout.stageStartedAt + STAGE_LIMIT) {
            return Optional.of(new FailureReason("stage timed out", "because the SCALE_UP stage timed out.", true));
        }
        return rollout.hooks.stream()
                .filter(LifecycleHook::failsTheRollout)
                .findFirst()
                .map(hook -> new FailureReason("hook execution failure(s) detected", hook.failurePhrase(), true));
    }

    private void poll(ServiceDeployment rollout, LifecycleHook hook) {
        if (!hook.isPause && state.now() >= rollout.stageStartedAt + LAMBDA_RUN) {
            boolean forcedToFail = state.behaviours.has(rollout.target, Fault.FAILED_HOOK);
            hook.end(
                    forcedToFail
                            ? LifecycleHook.Status.FAILED
                            : state.external.hookReply(hook.targetArn.orElseThrow()));
        }
        if (state.now() >= hook.expiresAt) {
            hook.end(LifecycleHook.Status.TIMED_OUT);
        }
    }

    private boolean isStageOver(ServiceDeployment rollout) {
        if (state.now() < rollout.stageEndsAt || rollout.hooks.stream().anyMatch(LifecycleHook::isWaiting)) {
            return false;
        }
        return switch (rollout.stage) {
            case SCALE_UP -> isScaledUp(rollout);
            case CLEAN_UP -> rollout.service().older().isEmpty();
            default -> true;
        };
    }

    private static boolean isScaledUp(ServiceDeployment rollout) {
        boolean oldAreGone = rollout.service().older().isEmpty();
        return EarlySuccess.of(rollout.target)
                .map(early -> early.isMetBy(rollout.target) && (early.defersCleanup() || oldAreGone))
                .orElse(rollout.target.healthy >= rollout.service().desired && (rollout.isStaged() || oldAreGone));
    }

    private void enterNext(ServiceDeployment rollout) {
        rollout.stage = rollout.stagesLeft.remove();
        rollout.stageStartedAt = state.now();
        rollout.stageEndsAt = state.now() + duration(rollout);
        if (rollout.stageEndsAt > state.now()) {
            state.scheduler.wakeAt(rollout.service(), rollout.stageEndsAt);
        }
        if (rollout.isStaged() && rollout.stage == Stage.SCALE_UP) {
            state.scheduler.wakeAt(rollout.service(), state.now() + STAGE_LIMIT);
        }
        rollout.configuration
                .path("lifecycleHooks")
                .valueStream()
                .filter(hook -> Json.texts(hook.path("lifecycleStages")).contains(rollout.stage.name()))
                .forEach(hook -> startHook(rollout, hook));
        if (rollout.stage == Stage.POST_SCALE_UP) {
            startFaultHooks(rollout);
        }
    }

    /** The hook faults add a hook of their own, so that they work on a service that declares none. */
    private void startFaultHooks(ServiceDeployment rollout) {
        if (state.behaviours.has(rollout.target, Fault.FAILED_HOOK)) {
            startHook(rollout, Json.object().put("hookTargetArn", Arns.of("lambda", "function:stand-in-hook")));
        } else if (state.behaviours.has(rollout.target, Fault.PAUSED_HOOK)) {
            LifecycleHook hook = startHook(rollout, Json.object().put("targetType", "PAUSE"));
            state.clock.after(HOUR, () -> hook.end(LifecycleHook.Status.SUCCEEDED));
            state.scheduler.wakeAt(rollout.service(), state.now() + HOUR);
        }
    }

    private LifecycleHook startHook(ServiceDeployment rollout, JsonNode settings) {
        LifecycleHook hook = new LifecycleHook("hook-" + state.random.hex(12), rollout.stage, settings, state.now());
        rollout.hooks.add(hook);
        state.scheduler.wakeAt(rollout.service(), state.now() + LAMBDA_RUN);
        state.scheduler.wakeAt(rollout.service(), hook.expiresAt);
        return hook;
    }

    private long duration(ServiceDeployment rollout) {
        return switch (rollout.stage) {
            case TEST_TRAFFIC_SHIFT -> state.random.seconds(5, 15);
            case PRODUCTION_TRAFFIC_SHIFT -> state.random.seconds(5, 15) + stepBakes(rollout);
            case BAKE_TIME -> bake(rollout);
            default -> 0;
        };
    }

    private static long stepBakes(ServiceDeployment rollout) {
        JsonNode linear = rollout.configuration.path("linearConfiguration");
        JsonNode canary = rollout.configuration.path("canaryConfiguration");
        return MINUTE
                * switch (rollout.target.settings.deploymentStrategy()) {
                    case "LINEAR" ->
                        ((long) Math.ceil(100 / linear.path("stepPercent").asDouble()) - 1)
                                * linear.path("stepBakeTimeInMinutes").asLong();
                    case "CANARY" -> canary.path("canaryBakeTimeInMinutes").asLong();
                    default -> 0;
                };
    }

    private long bake(ServiceDeployment rollout) {
        long declared = rollout.configuration.path("bakeTimeInMinutes").asLong() * MINUTE;
        if (state.behaviours.has(rollout.target, Fault.LONG_BAKE)) {
            return Math.max(declared, HOUR);
        }
        boolean alarms = (rollout.watchesAlarms() && !rollout.alarmsIgnored)
                || state.behaviours.has(rollout.target, Fault.ALARM);
        return declared == 0 && alarms ? ALARM_BAKE : declared;
    }
}
