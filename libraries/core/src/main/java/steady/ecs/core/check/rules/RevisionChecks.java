package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.DeploymentRule.TASK_DEFINITION_INACTIVE;
import static steady.ecs.core.check.rules.DeploymentRule.TASK_DEFINITION_NOT_FOUND;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NOT_ON_FARGATE;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.Arns;

/** The checks of what ECS says about a registered task definition. */
final class RevisionChecks {
    private RevisionChecks() {}

    static List<CheckResult> exists(Surroundings surroundings) {
        return List.of(TASK_DEFINITION_NOT_FOUND
                .failIf(
                        surroundings.taskDefinition().exists().not(),
                        surroundings.service().place(),
                        "Task definition " + nameIn(surroundings) + " does not exist.",
                        "Register it, or correct TaskDefinition.")
                .mapFail(fail -> fail.withDoubt(CheckResult.Doubt.STALE_READ)));
    }

    /** ECS keeps running a revision that was deregistered, but refuses one that is sent to it. */
    static List<CheckResult> isActive(Surroundings surroundings, Value definition) {
        boolean isSent =
                surroundings.plan().filter(PlannedService::sendsTaskDefinition).isPresent();
        return List.of(TASK_DEFINITION_INACTIVE.failIf(
                definition
                        .get("Status")
                        .isOneOf("INACTIVE", "DELETE_IN_PROGRESS")
                        .and(Answer.of(isSent)),
                definition.place(),
                "Task definition " + definition.place() + " is inactive.",
                "Use an active revision."));
    }

    /** An emulator may not work out the compatibilities, so an empty list proves nothing. */
    static List<CheckResult> isCompatibleWithFargate(Surroundings surroundings, Value definition) {
        Value compatibilities = definition.get("Compatibilities");
        Answer isCompatible =
                compatibilities.anyItem(each -> each.is("FARGATE")).or(FargateChecks.isRequiredBy(definition));
        Answer isIncompatible = compatibilities.isSet().and(isCompatible.not());
        return List.of(
                NOT_ON_FARGATE.failIf(
                        isIncompatible.isNo()
                                ? Answer.NO
                                : isIncompatible.and(Capacity.of(surroundings).onFargate()),
                        definition.place(),
                        "Fargate cannot run task definition " + definition.place() + ".",
                        "It needs the awsvpc network mode and a task-level Cpu and Memory; RequiresCompatibilities: [FARGATE] makes ECS name anything else."));
    }

    /** A family's name stands for its latest revision, so a stale read may have given an earlier one. */
    static CheckResult inDoubtIfNamedByFamily(Surroundings surroundings, CheckResult result) {
        boolean namesARevision = nameIn(surroundings).contains(":");
        return result.mapFail(fail -> namesARevision || fail.doubt() != CheckResult.Doubt.NONE
                ? fail
                : fail.withDoubt(CheckResult.Doubt.STALE_READ));
    }

    private static String nameIn(Surroundings surroundings) {
        return Arns.nameOf(surroundings.service().get("TaskDefinition").toString());
    }
}
