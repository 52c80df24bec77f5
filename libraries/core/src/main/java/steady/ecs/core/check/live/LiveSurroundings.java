package steady.ecs.core.check.live;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.check.Fact;
import steady.ecs.core.check.Surroundings;

/** Reads a service's surroundings from AWS. A read that is denied or fails gives an unknown fact. */
@RequiredArgsConstructor
public final class LiveSurroundings {
    private final EcsReader ecs;
    private final EcrImages ecr;
    private final Consumer<String> log;

    public Surroundings read(Surroundings.PlannedService service) {
        Fact<TaskDefinition> definition = taskDefinition(service);
        // A service is often created with zero tasks, before a pipeline has pushed its first image.
        if (definition instanceof Fact.Known<TaskDefinition> known && service.desiredCount() > 0) {
            Map<String, Fact<String>> images = images(known.value());
            if (!service.onFargate() && images.containsValue(new Fact.Absent<String>())) {
                excuseCachedImages(images, service.runningTaskDefinitions());
            }
            return new Surroundings(service, definition, images);
        }
        return new Surroundings(service, definition, Map.of());
    }

    private Fact<TaskDefinition> taskDefinition(Surroundings.PlannedService service) {
        if (service.taskDefinition().isEmpty()) {
            return new Fact.Unknown<>("the service names no task definition");
        }
        try {
            return new Fact.Known<>(ecs.taskDefinition(service.taskDefinition()));
        } catch (AwsError error) {
            boolean isMissing = error.is("ClientException") && error.says("Unable to describe task definition");
            // ECS keeps running a revision that has been deleted, so its absence matters only if it is sent.
            return isMissing && service.sendsTaskDefinition() ? new Fact.Absent<>() : skipped(error);
        }
    }

    /** Once ECR has failed to answer, the remaining images are not asked about, since each call could take as long. */
    private Map<String, Fact<String>> images(TaskDefinition definition) {
        Map<String, Fact<String>> images = new LinkedHashMap<>();
        List<String> names = definition.containerDefinitions().stream()
                .filter(container -> container.image() != null && !Boolean.FALSE.equals(container.essential()))
                .map(ContainerDefinition::image)
                .toList();
        try {
            names.forEach(name -> images.computeIfAbsent(name, ecr::find));
        } catch (AwsError error) {
            Fact<String> unknown = skipped(error);
            names.forEach(name -> images.putIfAbsent(name, unknown));
        }
        return images;
    }

    /** An instance can start a task from the image in its cache, so one that the service runs need not be in ECR. */
    private void excuseCachedImages(Map<String, Fact<String>> images, List<String> runningTaskDefinitions) {
        try {
            runningTaskDefinitions.stream()
                    .flatMap(name -> ecs.taskDefinition(name).containerDefinitions().stream())
                    .map(ContainerDefinition::image)
                    .forEach(image -> images.replace(
                            image,
                            new Fact.Absent<>(),
                            new Fact.Unknown<>("instances may have image " + image + " in their cache")));
        } catch (AwsError error) {
            Fact<String> unknown = skipped(error);
            images.replaceAll((image, fact) -> fact instanceof Fact.Absent ? unknown : fact);
        }
    }

    private <T> Fact<T> skipped(AwsError error) {
        log.accept("Skipping a preflight check: " + error.getMessage());
        return new Fact.Unknown<>(error.getMessage());
    }
}
