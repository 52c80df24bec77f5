package steady.ecs.simulator.engine;

import java.time.Duration;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Launch;
import steady.ecs.simulator.scenario.SurroundingsFault.NetworkError;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;

/** What each named fault does to tasks, in ECS's own words. */
public final class FaultBehaviours {
    private static final TaskOutcome NO_SECRET_KEY = TaskOutcome.failsToStart(
            StartFailures.NO_SECRETS
                    + "execution resource retrieval failed: unable to retrieve secret from asm: service call has been retried 1 time(s): retrieved secret from Secrets Manager did not contain json key DB_PASSWORD",
            TaskOutcome.Shown.ON_TASK);
    private static final TaskOutcome NO_LOG_GROUP =
            TaskOutcome.failsToStart(StartFailures.fargateLogs("stream", StartFailures.NO_LOG_GROUP));
    private static final TaskOutcome NO_ENTRY_POINT = TaskOutcome.failsToStart(
            "CannotStartContainerError: ResourceInitializationError: failed to create new container runtime task: OCI runtime create failed: container_linux.go:370: starting container process caused: exec: \"/app/run.sh\": stat /app/run.sh: no such file or directory",
            TaskOutcome.Shown.ON_CONTAINER);
    private static final TaskOutcome NO_ROUTE = TaskOutcome.failsToStart(
                    StartFailures.fargateTokenUnreachable(Arns.REGION, NetworkError.TIMEOUT))
            .pullingFor(Duration.ofSeconds(60));
    private static final TaskOutcome DENIED = TaskOutcome.failsToStart(
            "Fetching secret data from SSM Parameter Store in us-east-1: AccessDeniedException: User: arn:aws:sts::123456789012:assumed-role/exec-role/session is not authorized to perform: ssm:GetParameters on resource: arn:aws:ssm:us-east-1:123456789012:parameter/app/api-key status code: 400, request id: 00000000-0000-0000-0000-000000000000",
            TaskOutcome.Shown.ON_TASK);
    private static final TaskOutcome NO_ADDRESSES = TaskOutcome.failsToStart(
            "Unexpected EC2 error while attempting to Create Network Interface in subnet 'subnet-01234567': InsufficientFreeAddressesInSubnet",
            TaskOutcome.Shown.ON_TASK);
    private static final TaskOutcome NO_ROLE = EcsMessages.roleNotAssumable(Arns.role("task-role"));
    private static final TaskOutcome NO_INSTANCE = TaskOutcome.unplaceable(EcsMessages.noInstances("cluster"));
    private static final TaskOutcome NO_CAPACITY = TaskOutcome.unplaceable(
                    "was unable to place a task. Reason: ResourceInitializationError: Unable to launch instance(s) for capacity provider pool. UnfulfillableCapacity: Unable to fulfill capacity due to your request configuration. Please adjust your request and try again.")
            .with(TaskOutcome.Flag.REPEATS_ITS_EVENT);
    private static final TaskOutcome BAD_REFERENCE = TaskOutcome.failsToStart(
            "InternalError: failed to create container model: failed to normalize image reference \"./Dockerfile\". Launch a new task to retry.");

    public static TaskOutcome outcomeOf(Fault fault, Launch launch) {
        return switch (fault) {
            case MISSING_IMAGE, MISSING_ECR_TAG -> EcsMessages.missingImage(launch.image());
            case MISSING_SECRET_KEY -> NO_SECRET_KEY;
            case MISSING_LOG_GROUP -> NO_LOG_GROUP;
            case MISSING_ENTRY_POINT -> NO_ENTRY_POINT;
            case MALFORMED_IMAGE -> BAD_REFERENCE;
            case CRASH_LOOP -> crash(launch);
            case CRASH_BESIDE_SIDECAR ->
                TaskOutcome.exits(78, launch.secondsBetween(5, 15)).with(TaskOutcome.Flag.GUARDDUTY_AGENT_FAILS);
            case UNHEALTHY_PROXY -> TaskOutcome.heldUpByUnhealthy("ecs-service-connect-a1B2c3");
            case OUT_OF_MEMORY -> TaskOutcome.outOfMemory(launch.secondsBetween(8, 18));
            case FAILING_HEALTH_CHECK -> TaskOutcome.neverHealthy(TaskOutcome.Check.CONTAINER);
            case FAILING_TARGET_HEALTH -> TaskOutcome.neverHealthy(TaskOutcome.Check.LOAD_BALANCER);
            case NO_ROUTE_TO_REGISTRY -> NO_ROUTE;
            case ACCESS_DENIED -> DENIED;
            case EXITS_ZERO -> TaskOutcome.exits(0, launch.secondsBetween(5, 15));
            case NO_INSTANCES -> NO_INSTANCE;
            case FAILING_PRE_DEPLOY_TASK ->
                crash(launch).logging("Applying 0042_add_orders", "Error: relation \"orders\" already exists");
            case HANGING_PRE_DEPLOY_TASK ->
                TaskOutcome.runs()
                        .with(TaskOutcome.Flag.HANGS)
                        .logging("Applying 0042_add_orders", "Waiting for a lock on \"orders\"");
            case SLOW_PULL -> TaskOutcome.runs().pullingFor(launch.secondsBetween(270, 300));
            case SPOT_INTERRUPTIONS ->
                when(
                        launch.ordinal() < 8 && launch.ordinal() % 2 == 0,
                        TaskOutcome.spotInterrupted(launch.secondsBetween(5, 18)));
            case SLOW_ROLE -> when(launch.within(Duration.ofMinutes(1)), NO_ROLE);
            case DATABASE_STARTING ->
                when(
                        launch.ordinal() < 2,
                        crash(launch).logging("Starting", "Error: connect ECONNREFUSED 10.0.3.17:5432"));
            case LATE_INSTANCES ->
                when(launch.within(Duration.ofMinutes(5)), NO_INSTANCE).with(TaskOutcome.Flag.BRINGS_AN_INSTANCE);
            case LATE_CAPACITY ->
                when(launch.within(Duration.ofMinutes(17)), NO_CAPACITY).with(TaskOutcome.Flag.BRINGS_AN_INSTANCE);
            case UNPULLABLE_SIDECAR -> TaskOutcome.runs().with(TaskOutcome.Flag.GUARDDUTY_AGENT_FAILS);
            case FEW_CRASHES -> when(launch.ordinal() < 50 && launch.ordinal() % 10 == 1, crash(launch));
            case ONE_BAD_ZONE -> when(launch.zone().endsWith("b"), NO_ADDRESSES);
            // These faults act on the rollout, and its tasks run normally.
            case ALARM, FAILED_HOOK, STUCK_DRAINING, LONG_BAKE, PAUSED_HOOK, PROTECTED_TASKS -> TaskOutcome.runs();
        };
    }

    private static TaskOutcome crash(Launch launch) {
        return TaskOutcome.exits(1, launch.secondsBetween(5, 15));
    }

    private static TaskOutcome when(boolean affected, TaskOutcome outcome) {
        return affected ? outcome : TaskOutcome.runs();
    }
}
