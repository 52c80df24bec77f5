package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.CheckResult;
import steady.ecs.core.check.Checks;
import steady.ecs.core.check.Surroundings;
import steady.ecs.core.check.live.EcrImages;
import steady.ecs.core.check.live.LiveSurroundings;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.service.model.ConvergenceProperty;
import steady.ecs.service.model.PlannedServices;
import steady.ecs.service.model.ServiceProperties;

/** Runs the checks before a write that starts a rollout, and fails the operation with all that they find. */
final class PreflightStep {
    /** Takes the properties that the service will have. See {@link PlannedServices#of} for the other two arguments. */
    static void run(Invocation invocation, JsonNode properties, boolean sendsTaskDefinition, int tasksToReplace) {
        boolean failFast = ConvergenceProperty.read(invocation.model(), invocation.typeConfiguration())
                .failFast();
        if (!failFast || ServiceProperties.controllerOf(properties).equals("EXTERNAL")) {
            return;
        }
        AwsCalls aws = invocation.aws();
        Surroundings surroundings = new LiveSurroundings(aws.ecs(), new EcrImages(aws), aws::log)
                .read(PlannedServices.of(properties, sendsTaskDefinition, tasksToReplace));
        String failures = Checks.run(surroundings).stream()
                .map(result -> result instanceof CheckResult.Fail fail ? fail.message() + " " : "")
                .collect(Collectors.joining());
        if (!failures.isEmpty()) {
            throw HandlerFailure.invalid(failures + "Preflight found this, and nothing was changed.");
        }
    }
}
