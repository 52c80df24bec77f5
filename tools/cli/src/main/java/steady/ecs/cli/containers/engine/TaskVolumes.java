package steady.ecs.cli.containers.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.support.Json;

/**
 * Makes a task's volumes. An engine gives a new volume the files and the owner of whichever container mounts it first, so
 * each is first mounted here, in a container that never runs.
 */
@RequiredArgsConstructor
final class TaskVolumes {
    private record Mount(ContainerPlan container, Images.Image image, JsonNode settings) {
        String path() {
            return Json.string(settings, "containerPath");
        }
    }

    private final EngineRun run;
    private final TaskPlan plan;
    private final String prefix;

    /** By the container's name. One whose image could not be had is absent. */
    private final Map<String, Images.Image> images;

    private final List<String> all = new ArrayList<>();
    private final Map<String, String> made = new HashMap<>();

    /** The engine's name for a volume, which is made when it is first asked for. */
    String nameOf(String name) {
        if (!made.containsKey(name)) {
            String volume = newVolume();
            made.put(name, volume);
            if (plan.standInVolumes().contains(name)) {
                // Who may write to the real one is unknown, so anyone may.
                mountOnce(volume, run.pauseImage(), PauseImage.OPEN_FOLDER);
            } else {
                Mount source = sourceOf(name);
                mountOnce(volume, source.image().id(), ContainerArguments.mountPath(source.container(), source.path()));
            }
        }
        return made.get(name);
    }

    String newVolume() {
        String volume = prefix + "-volume" + all.size();
        run.command.call("volume", "create", "--label=" + run.label(), volume).orFail("make a volume");
        all.add(volume);
        return volume;
    }

    /** ECS fills a volume from an image that has a VOLUME at its path. Failing that, a writer's image is the likeliest. */
    private Mount sourceOf(String name) {
        return plan.containers().stream()
                .filter(container -> images.containsKey(container.name()))
                .flatMap(container -> container
                        .settings()
                        .path("mountPoints")
                        .valueStream()
                        .filter(mount -> Json.string(mount, "sourceVolume").equals(name))
                        .map(mount -> new Mount(container, images.get(container.name()), mount)))
                .max(Comparator.comparing((Mount mount) -> mount.image().hasVolumeAt(mount.path()))
                        .thenComparing(
                                mount -> !mount.settings().path("readOnly").asBoolean())
                        .thenComparing(mount -> mount.container().isEssential()))
                .orElseThrow();
    }

    /** Docker fills the volume on create. Podman does on start, which then fails for lack of the program. */
    private void mountOnce(String volume, String image, String path) {
        String name = volume + ".setup";
        run.command
                .call(
                        "create",
                        "--name=" + name,
                        "--label=" + run.label(),
                        "--pull=never",
                        "--network=none",
                        "--user=0",
                        "--workdir=/",
                        "--volume=" + volume + ":" + path,
                        "--entrypoint=/" + name,
                        image)
                .orFail("set up a volume");
        run.command.call("start", name).in(run.folder(name)).run();
        run.command.call("rm", "--force", "--volumes", name).orFail("remove " + name);
    }

    void removeAll() {
        all.forEach(volume -> run.command.call("volume", "rm", volume).orFail("remove " + volume));
    }
}
