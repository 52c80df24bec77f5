package steady.ecs.simulator.engine;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.simulator.scenario.ServiceSelector;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.SurroundingsFault.Capacity;
import steady.ecs.simulator.scenario.SurroundingsFault.Denied;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.scenario.SurroundingsFault.Missing;
import steady.ecs.simulator.scenario.SurroundingsFault.RoleNotAssumable;
import steady.ecs.simulator.scenario.SurroundingsFault.SecretNotFound;
import steady.ecs.simulator.scenario.SurroundingsFault.Targets;
import steady.ecs.simulator.scenario.SurroundingsFault.Unreachable;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What is broken around each service, and what that does to the tasks that it launches. */
public final class SurroundingsFaults {
    private enum Step {
        PLACE,
        ASSUME_ROLES,
        FETCH,
        OPEN_LOG_STREAM,
        REGISTER,
        CHECK_HEALTH
    }

    /** At each destination a task first connects, and is then authorised. */
    private static final Comparator<SurroundingsFault> AS_A_TASK_MEETS_THEM = Comparator.comparing(
                    SurroundingsFaults::step)
            .thenComparing(fault -> destination(fault).orElse(Destination.LOGS))
            .thenComparing(fault -> !(fault instanceof Unreachable))
            .thenComparing(SecretNotFound.class::isInstance);

    private final Map<ServiceSelector, List<SurroundingsFault>> faults = new HashMap<>();

    public void set(ServiceSelector service, Collection<? extends SurroundingsFault> broken) {
        faults.put(service, List.copyOf(broken));
    }

    /** The outcome of the first fault that the task meets, if it meets one. */
    Optional<TaskOutcome> outcomeOf(LaunchRequest launch) {
        return launch.relatedService()
                .map(service -> faults.get(new ServiceSelector(launch.cluster().name, service.name)))
                .flatMap(broken -> broken.stream()
                        .filter(fault -> !(fault instanceof Capacity && launch.onFargate()))
                        .filter(fault -> !(fault instanceof Targets && launch.isOneOff()))
                        .min(AS_A_TASK_MEETS_THEM))
                .map(fault -> outcomeOf(fault, launch));
    }

    private static Step step(SurroundingsFault fault) {
        if (fault instanceof Capacity) {
            return Step.PLACE;
        } else if (fault instanceof RoleNotAssumable) {
            return Step.ASSUME_ROLES;
        } else if (fault instanceof Missing) {
            return Step.OPEN_LOG_STREAM;
        } else if (fault instanceof Targets) {
            return fault == Targets.CANNOT_BE_REGISTERED ? Step.REGISTER : Step.CHECK_HEALTH;
        }
        return Step.FETCH;
    }

    private static Optional<Destination> destination(SurroundingsFault fault) {
        if (fault instanceof Unreachable unreachable) {
            return Optional.of(unreachable.destination());
        }
        if (fault instanceof SecretNotFound) {
            return Optional.of(Destination.SECRETS_MANAGER);
        }
        return fault instanceof Denied denied ? Optional.of(denied.action().destination()) : Optional.empty();
    }

    private static TaskOutcome outcomeOf(SurroundingsFault fault, LaunchRequest launch) {
        StartFailures start = new StartFailures(launch.definition(), launch.onFargate());
        if (fault instanceof Unreachable unreachable) {
            return start.unreachable(unreachable);
        } else if (fault instanceof Denied denied) {
            return start.denied(denied);
        } else if (fault instanceof SecretNotFound missing) {
            return start.secretMissing(missing.secret());
        } else if (fault instanceof RoleNotAssumable) {
            String field = fault == RoleNotAssumable.TASK_ROLE ? "taskRoleArn" : "executionRoleArn";
            return EcsMessages.roleNotAssumable(
                    Arns.role(Json.text(launch.definition().json, field).orElse("stand-in")));
        } else if (fault instanceof Targets targets) {
            return outcomeOf(targets);
        } else if (fault instanceof Capacity capacity) {
            return TaskOutcome.unplaceable(event(capacity, launch));
        }
        return start.logGroupMissing();
    }

    private static TaskOutcome outcomeOf(Targets fault) {
        return switch (fault) {
            case HEALTH_CHECKS_TIME_OUT -> TaskOutcome.unhealthyTarget("Request timed out");
            case HEALTH_CHECKS_FAIL -> TaskOutcome.neverHealthy(TaskOutcome.Check.LOAD_BALANCER);
            case ZONE_NOT_ENABLED ->
                TaskOutcome.unhealthyTarget(
                        "Target is in an Availability Zone that is not enabled for the load balancer");
            case CANNOT_BE_REGISTERED ->
                TaskOutcome.notRegistered(
                        "The Availability Zone for IP address '192.0.2.20' must be 'all' for Application Load Balancer target groups, when not within the VPC");
        };
    }

    private static String event(Capacity fault, LaunchRequest launch) {
        String instance = Arns.digest(launch.cluster().name);
        return switch (fault) {
            case NO_INSTANCES -> EcsMessages.noInstances(launch);
            case INSUFFICIENT_MEMORY -> EcsMessages.closestInstance(instance, Instance.NO_MEMORY);
            case INSUFFICIENT_CPU -> EcsMessages.closestInstance(instance, Instance.NO_CPU);
            case PORT_IN_USE -> EcsMessages.closestInstance(instance, Instance.PORT_IN_USE);
            case NO_NETWORK_INTERFACE -> EcsMessages.closestInstance(instance, "encountered error \"RESOURCE:ENI\"");
            case MISSING_ATTRIBUTE ->
                EcsMessages.closestInstance(instance, "is missing an attribute required by your task");
        };
    }
}
