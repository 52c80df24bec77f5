package steady.ecs.core.check;

import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.model.Arns;

/** The checks of a service's surroundings. Each is a pure function, and fails only on what is known. */
public final class Checks {
    private static final List<Function<Surroundings, List<CheckResult>>> IN_ORDER = List.of(
            Checks::taskDefinitionExists,
            onTaskDefinition(TaskDefinitionChecks::isActive),
            onTaskDefinition(TaskDefinitionChecks::hasLoadBalancerTargets),
            onTaskDefinition(TaskDefinitionChecks::fitsNetworkConfiguration),
            onTaskDefinition(TaskDefinitionChecks::fitsFargate),
            onTaskDefinition(TaskDefinitionChecks::imagesAreWellFormed),
            onTaskDefinition(TaskDefinitionChecks::imagesExist),
            Checks::hasRoomToRoll);

    /** The results of all checks, without repeats. */
    public static List<CheckResult> run(Surroundings surroundings) {
        return IN_ORDER.stream()
                .flatMap(check -> check.apply(surroundings).stream())
                .distinct()
                .toList();
    }

    static List<CheckResult> failIf(boolean broken, String problem, String fix) {
        return List.of(broken ? new CheckResult.Fail(problem, fix) : new CheckResult.Pass());
    }

    static List<CheckResult> failIfAbsent(Fact<?> fact, String problem, String fix, CheckResult.Doubt doubt) {
        if (fact instanceof Fact.Unknown<?> unknown) {
            return List.of(new CheckResult.Unknown(unknown.why()));
        }
        return List.of(
                fact instanceof Fact.Absent ? new CheckResult.Fail(problem, fix, doubt) : new CheckResult.Pass());
    }

    private static List<CheckResult> taskDefinitionExists(Surroundings surroundings) {
        String problem = "Task definition " + Arns.nameOf(surroundings.service().taskDefinition()) + " does not exist.";
        return failIfAbsent(
                surroundings.taskDefinition(),
                problem,
                "Register it, or correct TaskDefinition.",
                CheckResult.Doubt.STALE_READ);
    }

    private static List<CheckResult> hasRoomToRoll(Surroundings surroundings) {
        return surroundings
                .service()
                .rollingLimits()
                .map(limits -> failIf(
                        limits.leaveNoRoom(),
                        "The deployment has no room to roll: " + limits.describe() + ".",
                        Cause.NO_ROOM_TO_ROLL.fix()))
                .orElse(List.of());
    }

    /** Such a check says nothing without the task definition, since the first check has already reported why. */
    private static Function<Surroundings, List<CheckResult>> onTaskDefinition(
            Function<TaskDefinitionChecks, List<CheckResult>> check) {
        return surroundings -> surroundings.taskDefinition() instanceof Fact.Known<TaskDefinition> known
                ? check
                        .apply(new TaskDefinitionChecks(known.value(), surroundings.service(), surroundings.images()))
                        .stream()
                        .map(result -> surroundings.service().namesARevision() ? result : inDoubt(result))
                        .toList()
                : List.of();
    }

    /** A family's name stands for its latest revision, so a stale read may have given an earlier one. */
    private static CheckResult inDoubt(CheckResult result) {
        return result instanceof CheckResult.Fail fail && fail.doubt() == CheckResult.Doubt.NONE
                ? fail.withDoubt(CheckResult.Doubt.STALE_READ)
                : result;
    }
}
