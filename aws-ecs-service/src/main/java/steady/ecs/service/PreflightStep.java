package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.live.EcrImages;
import steady.ecs.core.check.live.LiveSurroundings;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckResult.Doubt;
import steady.ecs.core.check.result.CheckResult.Fail;
import steady.ecs.core.check.rules.Checks;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.service.model.ConvergenceProperty;
import steady.ecs.service.model.PlannedServices;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.model.ServiceProperties;

/**
 * Runs the checks before a write that starts a rollout. It only reads. A sure finding fails the operation. For one that a
 * later look may not repeat, the result is the wait for that look, and it is empty when the write may go ahead.
 *
 * @param lookedFor how long ago this operation was first told to look again
 */
record PreflightStep(Invocation invocation, Duration lookedFor) {
    /** ECS's reads can trail by 5 min, and the write that they lack came some seconds before this operation began. */
    private static final Duration LONGEST_SECOND_LOOK = Duration.ofSeconds(295);

    Optional<Outcome> beforeCreate(JsonNode properties) {
        return isOff(properties) ? Optional.empty() : decide(failuresOf(PlannedServices.toCreate(properties)));
    }

    /** Takes the live service, and the properties that it will have after the update. */
    Optional<Outcome> beforeUpdate(Service live, JsonNode properties, boolean sendsTaskDefinition) {
        if (isOff(properties)) {
            return Optional.empty();
        }
        List<Fail> failures = failuresOf(PlannedServices.toUpdate(properties, live, sendsTaskDefinition));
        // If the template alone has no such fault, it comes from the read of the service, which may be stale.
        boolean restsOnTheRead = failures.stream().anyMatch(PreflightStep::isSure)
                && failuresOf(PlannedServices.toUpdate(declared(properties), live, sendsTaskDefinition)).stream()
                        .noneMatch(PreflightStep::isSure);
        return decide(failures.stream()
                .map(fail -> restsOnTheRead && isSure(fail) ? fail.withDoubt(Doubt.STALE_READ) : fail)
                .toList());
    }

    /**
     * FailFast does not turn off the refusals, since the task could not keep its promises.
     *
     * @param task with the properties that the service will have
     */
    Optional<Outcome> beforePreDeployTask(PreDeployProperty task, Optional<Service> live, boolean willRun) {
        if (!task.isDeclared()) {
            return Optional.empty();
        }
        PlannedService planned = PlannedServices.ofPreDeployTask(
                task, live, willRun && settings().failFast());
        Surroundings surroundings = read(planned);
        List<Fail> errors = failuresIn(Checks.beforePreDeployTask(surroundings)).stream()
                .filter(fail -> fail.severity() == CheckResult.Severity.ERROR)
                .toList();
        // ECS would not refuse every wrong container itself, so a read that failed is worth another try.
        boolean readsAgain = willRun
                && surroundings.taskDefinition() instanceof Fact.Unknown
                && lookedFor.compareTo(Consistency.SECOND_LOOK) < 0;
        return decide(errors)
                .or(() -> Optional.of(Outcome.again("Reading the pre-deploy task's definition"))
                        .filter(again -> readsAgain));
    }

    private Optional<Outcome> decide(List<Fail> failures) {
        if (failures.stream().anyMatch(fail -> lookedFor.compareTo(patienceFor(fail.doubt())) >= 0)) {
            String findings = failures.stream().map(Fail::message).collect(Collectors.joining(" "));
            throw HandlerFailure.invalid(findings + " Preflight found this, and nothing was changed.");
        }
        return failures.stream()
                .min(Comparator.comparing(fail -> patienceFor(fail.doubt())))
                .map(this::lookAgain);
    }

    private Outcome lookAgain(Fail fail) {
        String reason = fail.doubt() == Doubt.REPLICATION ? "a replica is on its way" : "ECS's reads are behind";
        return Outcome.again(
                fail.problem() + " Looking again, in case " + reason,
                patienceFor(fail.doubt()).minus(lookedFor));
    }

    private Duration patienceFor(Doubt doubt) {
        return switch (doubt) {
            case NONE -> Duration.ZERO;
            case STALE_READ -> LONGEST_SECOND_LOOK;
            case REPLICATION -> settings().grace();
        };
    }

    private List<Fail> failuresOf(PlannedService service) {
        return failuresIn(Checks.beforeDeployment(read(service)));
    }

    private Surroundings read(PlannedService service) {
        AwsCalls aws = invocation.aws();
        return new LiveSurroundings(aws.ecs(), new EcrImages(aws), aws::log).read(service, invocation.region());
    }

    private static List<Fail> failuresIn(List<CheckResult> results) {
        return results.stream()
                .filter(Fail.class::isInstance)
                .map(Fail.class::cast)
                .toList();
    }

    /** The template's properties. Under CodeDeploy it may leave the task definition to the service. */
    private JsonNode declared(JsonNode properties) {
        ObjectNode declared = invocation.model().deepCopy();
        declared.putIfAbsent("TaskDefinition", properties.get("TaskDefinition"));
        return declared;
    }

    private boolean isOff(JsonNode properties) {
        return !settings().failFast()
                || ServiceProperties.controllerOf(properties).equals("EXTERNAL");
    }

    private ConvergenceSettings settings() {
        return ConvergenceProperty.read(invocation.model(), invocation.typeConfiguration());
    }

    private static boolean isSure(Fail fail) {
        return fail.doubt() == Doubt.NONE;
    }
}
