package steady.ecs.core.check.live;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;

/** Reads what preflight checks: the task definition and its images. A read that fails gives an unknown fact. */
@RequiredArgsConstructor
public final class LiveSurroundings {
    /** No check before a deployment needs it. */
    private static final Text ACCOUNT = Text.unknownWord("account", "ACCOUNT", List.of("the account"));

    private final EcsReader ecs;
    private final EcrImages ecr;
    private final Consumer<String> log;

    public Surroundings read(PlannedService service, String region) {
        Fact<TaskDefinition> definition = taskDefinition(service);
        Surroundings surroundings = Surroundings.of(service.settings(), new Text(region), ACCOUNT)
                .plan(Optional.of(service))
                .taskDefinition(definition.map(SdkValues::of))
                .build();
        // A service is often created with zero tasks, before a pipeline has pushed its first image.
        if (definition instanceof Fact.Known<TaskDefinition> known && service.desiredCount() > 0) {
            Map<Text, Fact<String>> images = images(known.value());
            if (images.containsValue(new Fact.Absent<String>())
                    && !Capacity.of(surroundings).onFargate().isYes()) {
                excuseCachedImages(images, service.runningTaskDefinitions());
            }
            return surroundings.toBuilder().images(images).build();
        }
        return surroundings;
    }

    private Fact<TaskDefinition> taskDefinition(PlannedService service) {
        Value name = service.settings().get("TaskDefinition");
        if (name.isAbsent()) {
            return new Fact.Unknown<>("the service names no task definition");
        }
        try {
            return new Fact.Known<>(ecs.taskDefinition(name.toString()));
        } catch (AwsError error) {
            boolean isMissing = error.is("ClientException") && error.says("Unable to describe task definition");
            // ECS keeps running a revision that has been deleted, so its absence matters only if it is sent.
            return isMissing && service.sendsTaskDefinition() ? new Fact.Absent<>() : skipped(error);
        }
    }

    /** Once ECR has failed to answer, the remaining images are not asked about, since each call could take as long. */
    private Map<Text, Fact<String>> images(TaskDefinition definition) {
        Map<Text, Fact<String>> images = new LinkedHashMap<>();
        List<String> names = definition.containerDefinitions().stream()
                .filter(container -> container.image() != null && !Boolean.FALSE.equals(container.essential()))
                .map(ContainerDefinition::image)
                .toList();
        try {
            names.forEach(name -> images.computeIfAbsent(new Text(name), image -> ecr.find(name)));
        } catch (AwsError error) {
            Fact<String> unknown = skipped(error);
            names.forEach(name -> images.putIfAbsent(new Text(name), unknown));
        }
        return images;
    }

    /** An instance can start a task from the image in its cache, so one that the service runs need not be in ECR. */
    private void excuseCachedImages(Map<Text, Fact<String>> images, List<String> runningTaskDefinitions) {
        try {
            runningTaskDefinitions.stream()
                    .flatMap(name -> ecs.taskDefinition(name).containerDefinitions().stream())
                    .map(ContainerDefinition::image)
                    .forEach(image -> images.replace(
                            new Text(image),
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
