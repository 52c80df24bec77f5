package steady.ecs.service.preflight;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.properties.Json;
import steady.ecs.service.gate.ConvergenceSettings;
import steady.ecs.service.gate.RollingLimits;
import steady.ecs.service.watch.TaskDefinitions;

/**
 * Finds what would doom a rollout before anything is written. It only reads, reports all its findings together, and
 * skips a check that is denied or unsure.
 */
public final class Preflight {
    private final Invocation invocation;
    private final JsonNode service;
    private final List<String> findings = new ArrayList<>();

    /** @param service the properties that the service will have */
    public Preflight(Invocation invocation, JsonNode service) {
        this.invocation = invocation;
        this.service = service;
    }

    public void beforeCreate() {
        if (isWanted()) {
            checkDefinition(true);
            report();
        }
    }

    /**
     * Checks an update that starts a rollout.
     *
     * @param sendsDefinition whether the update changes the task definition
     * @param liveCount the count that ECS will have to roll, or 0 if the service has no old tasks to replace
     */
    public void beforeUpdate(boolean sendsDefinition, int liveCount) {
        if (isWanted()) {
            checkDefinition(sendsDefinition);
            checkRoomToRoll(liveCount);
            report();
        }
    }

    private boolean isWanted() {
        return ConvergenceSettings.of(invocation.model(), invocation.typeConfiguration())
                        .failFast()
                && !"EXTERNAL"
                        .equals(Json.at(service, "DeploymentController.Type").asText());
    }

    private void checkDefinition(boolean isSent) {
        String name = service.path("TaskDefinition").asText();
        if (name.isEmpty()) {
            return;
        }
        try {
            TaskDefinition definition = TaskDefinitions.describe(invocation.aws(), name);
            DefinitionChecks checks = new DefinitionChecks(definition, service);
            checks.inactive().filter(finding -> isSent).forEach(findings::add);
            checks.misfits().forEach(findings::add);
            // A service is often created at zero tasks, ahead of the pipeline that pushes its first image.
            if (service.path("DesiredCount").asInt(1) > 0) {
                checkImages(definition, checks.name());
            }
        } catch (AwsError error) {
            if (isSent && error.is("ClientException") && error.says("Unable to describe task definition")) {
                findings.add("Task definition " + Arns.nameOf(name) + " does not exist. Register it, or correct"
                        + " TaskDefinition.");
            } else {
                invocation.log("Skipping a preflight check: " + error.getMessage());
            }
        }
    }

    private void checkImages(TaskDefinition definition, String name) {
        EcrImages ecr = new EcrImages(invocation);
        definition.containerDefinitions().stream()
                .filter(container -> !Boolean.FALSE.equals(container.essential()) && container.image() != null)
                .map(ContainerDefinition::image)
                .distinct()
                .filter(ecr::isMissing)
                .forEach(image -> findings.add("Image " + image + " does not exist in ECR. Push it, or correct Image in"
                        + " task definition " + name + "."));
    }

    private void checkRoomToRoll(int count) {
        JsonNode settings = service.path("DeploymentConfiguration");
        boolean rolling = settings.path("Strategy").asText("ROLLING").equals("ROLLING")
                && !service.path("SchedulingStrategy").asText().equals("DAEMON");
        RollingLimits percentages = new RollingLimits(
                settings.path("MinimumHealthyPercent").asInt(100),
                settings.path("MaximumPercent").asInt(200),
                count);
        if (rolling && percentages.leaveNoRoom()) {
            findings.add("The deployment has no room to roll: " + percentages.describe()
                    + ". Raise MaximumPercent or lower MinimumHealthyPercent.");
        }
    }

    private void report() {
        if (!findings.isEmpty()) {
            throw HandlerFailure.invalid(
                    String.join(" ", findings) + " Preflight found this, and nothing was changed.");
        }
    }
}
