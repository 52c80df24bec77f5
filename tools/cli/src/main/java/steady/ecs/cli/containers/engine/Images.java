package steady.ecs.cli.containers.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.ImageName;
import steady.ecs.simulator.support.Json;

/** Finds images in the engine, and pulls those that it lacks. It never replaces one that it has. Thread-safe. */
@RequiredArgsConstructor
final class Images {
    private static final Duration LONGEST_PULL = Duration.ofMinutes(20);

    /** Containers are made from the id, so that a template's text is never read as a place to find an image. */
    record Image(String id, String architecture, JsonNode config) {
        String stopSignal() {
            return Json.text(config, "StopSignal").orElse("SIGTERM");
        }

        boolean hasVolumeAt(String path) {
            String folder = path.replaceFirst("/$", "");
            return config.path("Volumes").has(folder) || config.path("Volumes").has(folder + "/");
        }
    }

    /** The image, or else why a task could not use it. */
    record Lookup(Optional<Image> image, Optional<StartFailure> failure) {
        static Lookup failed(StartFailure.Kind kind, String detail) {
            return new Lookup(Optional.empty(), Optional.of(new StartFailure(kind, detail)));
        }
    }

    private final Engine engine;
    private final EngineCommand command;

    /** The image is looked up for each task, so that under {@code serve} a new build is used. */
    synchronized Lookup find(ContainerPlan container, Optional<String> architecture) {
        if (container.image().isEmpty()) {
            return Lookup.failed(
                    StartFailure.Kind.IMAGE_MALFORMED, "\"" + container.declaredImage() + "\" is not an image's name");
        }
        ImageName name = container.image().get();
        Optional<Image> image = inspect(name.toString(), architecture);
        if (image.isEmpty()) {
            Optional<String> refusal = pull(name, architecture);
            image = inspect(name.qualified(), architecture);
            if (image.isEmpty()) {
                return Lookup.failed(
                        StartFailure.Kind.IMAGE_MISSING,
                        "the engine has no image " + name + ". Build or pull it, or give --image "
                                + container.declaredImage() + "=IMAGE"
                                + refusal.map(error -> ". The pull failed: " + error)
                                        .orElse(""));
            }
        }
        String built = image.get().architecture();
        return architecture
                .filter(wanted -> !wanted.equals(built) && !registryHas(name, wanted))
                .map(wanted -> Lookup.failed(
                        StartFailure.Kind.WRONG_ARCHITECTURE,
                        name + " is built for " + built + ", and the task runs on " + wanted
                                + ". Build it with --platform linux/" + wanted))
                .orElse(new Lookup(image, Optional.empty()));
    }

    private Optional<Image> inspect(String name, Optional<String> wanted) {
        EngineCommand.Result result =
                command.call("image", "inspect", "--", name).run();
        if (!result.succeeded()) {
            // This fails too if the engine has stopped, which is no missing image.
            command.call("version").orFail("reach its engine");
            return Optional.empty();
        }
        JsonNode image = Json.parse(result.output()).path(0);
        // Docker gives no architecture for an image of which it has only builds for other machines.
        String built = Json.text(image, "Architecture").or(() -> wanted).orElse("another architecture");
        return Optional.of(new Image(Json.string(image, "Id"), built, image.path("Config")));
    }

    /** The engine's own architecture comes first, since it may be unable to run the task's. */
    private Optional<String> pull(ImageName name, Optional<String> architecture) {
        if (!name.mayBePulled()) {
            return Optional.empty();
        }
        // Podman would take a registry named like one of its transports, such as dir:1, for a file on this machine.
        String source = (engine.isPodman() ? "docker://" : "") + name.qualified();
        Optional<String> refusal = Optional.empty();
        for (String each : Stream.concat(Stream.of(engine.architecture()), architecture.stream())
                .distinct()
                .toList()) {
            EngineCommand.Result result = command.call("pull", "--quiet", "--platform=linux/" + each, "--", source)
                    .waitingUpTo(LONGEST_PULL)
                    .run();
            if (result.succeeded()) {
                return Optional.empty();
            }
            refusal = Optional.of(result.error());
        }
        return refusal;
    }

    /** ECS would pull another build of an image that is published for several architectures. */
    private boolean registryHas(ImageName name, String architecture) {
        if (!name.mayBePulled()) {
            return false;
        }
        EngineCommand.Result list = command.call("manifest", "inspect", "--", name.qualified())
                .waitingUpTo(Duration.ofMinutes(1))
                .run();
        return list.succeeded()
                && Json.at(Json.parse(list.output()), "manifests.platform.architecture").stream()
                        .anyMatch(listed -> listed.asText().equals(architecture));
    }
}
