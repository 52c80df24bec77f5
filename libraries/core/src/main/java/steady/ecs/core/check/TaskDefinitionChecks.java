package steady.ecs.core.check;

import static steady.ecs.core.check.Checks.failIf;
import static steady.ecs.core.check.Checks.failIfAbsent;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Compatibility;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.NetworkMode;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinitionStatus;
import steady.ecs.core.model.Arns;

/** The checks of whether a task definition fits a service. */
record TaskDefinitionChecks(
        TaskDefinition definition, Surroundings.PlannedService service, Map<String, Fact<String>> images) {
    /**
     * A character that no part of an image reference allows, or a part that is empty. Finer faults, such as upper case,
     * are left to the first task's stop, since a rehearsal's stand-in values can have them.
     */
    private static final Pattern MALFORMED_IMAGE = Pattern.compile("[^\\w.:/@+#\\[\\]-]|^[.:/@-]|[:/@]$|/[.:@]|[^:]//");

    /** ECS keeps running a revision that was deregistered, but refuses one that is sent to it. */
    List<CheckResult> isActive() {
        boolean inactive = definition.status() == TaskDefinitionStatus.INACTIVE
                || definition.status() == TaskDefinitionStatus.DELETE_IN_PROGRESS;
        String problem = "Task definition " + name() + " is inactive.";
        return failIf(inactive && service.sendsTaskDefinition(), problem, "Use an active revision.");
    }

    List<CheckResult> hasLoadBalancerTargets() {
        return service.loadBalancers().stream()
                .flatMap(target -> hasTarget(target.containerName(), target.containerPort()).stream())
                .toList();
    }

    List<CheckResult> fitsNetworkConfiguration() {
        boolean usesAwsvpc = definition.networkMode() == NetworkMode.AWSVPC;
        String problem = usesAwsvpc
                ? "Task definition " + name()
                        + " uses the awsvpc network mode, so the service needs a NetworkConfiguration."
                : "NetworkConfiguration is for the awsvpc network mode, which task definition " + name()
                        + " does not use.";
        return failIf(usesAwsvpc != service.hasAwsvpcConfiguration(), problem, "");
    }

    /** An emulator may not work out the compatibilities, so an empty list proves nothing. */
    List<CheckResult> fitsFargate() {
        boolean mayBeCompatible = definition.compatibilities().isEmpty()
                || definition.compatibilities().contains(Compatibility.FARGATE)
                || definition.requiresCompatibilities().contains(Compatibility.FARGATE);
        return failIf(
                service.onFargate() && !mayBeCompatible,
                "Fargate cannot run task definition " + name() + ".",
                "It needs the awsvpc network mode and a task-level Cpu and Memory; RequiresCompatibilities: [FARGATE] makes ECS name anything else.");
    }

    List<CheckResult> imagesAreWellFormed() {
        String fix = "Correct Image in task definition " + name() + ".";
        return images.keySet().stream()
                .flatMap(image -> failIf(
                        MALFORMED_IMAGE.matcher(image.strip()).find(),
                        "Image \"" + image + "\" is not a valid image reference.",
                        fix)
                        .stream())
                .toList();
    }

    List<CheckResult> imagesExist() {
        String fix = "Push it, or correct Image in task definition " + name() + ".";
        return images.keySet().stream()
                .flatMap(image -> failIfAbsent(
                        images.get(image),
                        "Image " + image + " does not exist in ECR.",
                        fix,
                        CheckResult.Doubt.REPLICATION)
                        .stream())
                .toList();
    }

    private List<CheckResult> hasTarget(String container, int port) {
        List<String> names = definition.containerDefinitions().stream()
                .map(ContainerDefinition::name)
                .toList();
        if (!names.contains(container)) {
            String problem = "LoadBalancers names container \"" + container + "\", but task definition " + name()
                    + " has only " + String.join(", ", names) + ".";
            return failIf(!container.isEmpty(), problem, "");
        }
        // A mapping without a containerPort has a range of ports, which may include this one.
        boolean mayBeMapped = definition.containerDefinitions().get(names.indexOf(container)).portMappings().stream()
                .anyMatch(mapping -> mapping.containerPort() == null || mapping.containerPort() == port);
        String problem = "LoadBalancers names port " + port + ", which container \"" + container
                + "\" of task definition " + name() + " does not map.";
        return failIf(port != 0 && !mayBeMapped, problem, "");
    }

    private String name() {
        return Arns.nameOf(definition.taskDefinitionArn());
    }
}
