package steady.ecs.simulator.scenario;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The named ways in which a rollout goes wrong, or only seems to. See {@code Account.inject}. */
@Getter
@RequiredArgsConstructor
public enum Fault {
    MISSING_IMAGE("the image cannot be found when it is pulled", "image"),
    MISSING_ECR_TAG("ECR does not have the image, so pulls fail too", "image"),
    MISSING_SECRET_KEY("a secret lacks the JSON key that a container asks for", "DB_PASSWORD"),
    MISSING_LOG_GROUP("the log group does not exist", "log group"),
    MISSING_ENTRY_POINT("the entry point is not in the image", "/app/run.sh"),
    MALFORMED_IMAGE("the image reference cannot be parsed", "./Dockerfile"),
    CRASH_LOOP("every task exits with code 1 within seconds", "exit code 1"),
    CRASH_BESIDE_SIDECAR("every task exits with code 78, and GuardDuty's agent cannot be pulled", "exit code 78"),
    OUT_OF_MEMORY("every task is killed for using too much memory", "memory"),
    FAILING_HEALTH_CHECK("every task fails its container health check", "health check"),
    FAILING_TARGET_HEALTH("every task fails the load balancer's health check", "health check"),
    UNHEALTHY_PROXY("tasks stay pending behind an unhealthy Service Connect proxy", "ecs-service-connect"),
    NO_ROUTE_TO_REGISTRY("tasks cannot reach the image registry", "registry"),
    ACCESS_DENIED("the execution role may never read a parameter", "ssm:GetParameters"),
    EXITS_ZERO("every task exits with code 0 within seconds", "exit code 0"),
    NO_INSTANCES("no container instance ever joins", "No Container Instances"),
    ALARM("a deployment alarm fires once new tasks serve", "alarm"),
    FAILED_HOOK("a lifecycle hook fails", "hook"),
    STUCK_DRAINING("the old tasks never finish draining (updates only)", "drain"),
    FAILING_PRE_DEPLOY_TASK("the PreDeployTask's command exits with code 1", "exit code 1"),
    HANGING_PRE_DEPLOY_TASK("the PreDeployTask's command never ends", "TimeoutSeconds"),
    SLOW_PULL("the image takes five minutes to pull"),
    SPOT_INTERRUPTIONS("Spot takes back some of the first tasks"),
    SLOW_ROLE("the task role cannot be assumed for the first minute"),
    DATABASE_STARTING("the first two tasks crash while a database starts"),
    LATE_INSTANCES("container instances join after five minutes"),
    LATE_CAPACITY("Managed Instances has no capacity for 17 minutes"),
    UNPULLABLE_SIDECAR("GuardDuty's agent cannot be pulled, and tasks run without it"),
    FEW_CRASHES("one in ten of the first fifty tasks crashes"),
    ONE_BAD_ZONE("tasks cannot start in one of three zones"),
    LONG_BAKE("the rollout bakes for an hour"),
    PAUSED_HOOK("a lifecycle hook pauses the rollout for an hour"),
    PROTECTED_TASKS("the old tasks have scale-in protection for two hours (updates only)");

    private final String description;
    /**
     * What a good failure message would mention, in any letter case. It is empty for a fault that heals.
     * {@code Account.expectedInMessage} gives the actual image or log group.
     */
    private final String expectedInMessage;

    Fault(String description) {
        this(description, "");
    }

    public static Optional<Fault> named(String label) {
        return Arrays.stream(values())
                .filter(fault -> fault.label().equals(label))
                .findFirst();
    }

    /** The faults of a service's own tasks and rollouts. */
    public static List<Fault> ofRollouts() {
        return Arrays.stream(values())
                .filter(fault -> !fault.onlyInOneOffTasks())
                .toList();
    }

    /** The name on the command line, such as {@code crash-loop}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether a correct deployer must fail the rollout. The others heal by themselves. */
    public boolean doomed() {
        return !expectedInMessage.isEmpty();
    }

    /** Whether the fault leaves a service's own tasks alone, and acts on those that RunTask gives a command or a variable. */
    public boolean onlyInOneOffTasks() {
        return this == FAILING_PRE_DEPLOY_TASK || this == HANGING_PRE_DEPLOY_TASK;
    }

    /** Whether the fault needs older tasks, and so leaves a create alone. */
    public boolean onlyOnUpdate() {
        return this == STUCK_DRAINING || this == PROTECTED_TASKS;
    }
}
