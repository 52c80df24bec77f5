package steady.ecs.core.check.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;

/** Reads the mount targets of a task's EFS volumes, and the network between. A file system's policy is left unknown. */
record LiveFileSystems(AwsCalls aws) {
    /** EFS describes the network interface of each mount target so, which spares a client and permissions for EFS. */
    private static final String DESCRIPTION = "EFS mount target for %s *";

    Surroundings addTo(Surroundings service) {
        Stream<Text> ids = service.taskDefinition().known().stream()
                .flatMap(definition -> definition.get("Volumes").items().stream())
                .map(volume ->
                        volume.get("EFSVolumeConfiguration", "FileSystemId").text());
        Map<Text, FileSystem> found = new HashMap<>();
        for (String id : LiveNetwork.known(ids)) {
            // A file system of another account shows no interfaces, so finding none proves nothing.
            aws.optional(() -> mountTargetsOf(id))
                    .filter(targets -> !targets.isEmpty())
                    .ifPresent(targets -> found.put(
                            new Text(id),
                            new FileSystem(
                                    Place.inAws(id),
                                    Arns.of(
                                            "elasticfilesystem",
                                            service.region(),
                                            service.account(),
                                            "file-system/" + id),
                                    Value.of(
                                            Text.unknown(id, "its policy", List.of("the policy of " + id)),
                                            Place.inAws(id)),
                                    Members.of(targets))));
        }
        List<NetworkInterface> targets = found.values().stream()
                .flatMap(each -> each.mountTargets().certain().stream())
                .toList();
        return found.isEmpty()
                ? service
                : new LiveNetwork(aws)
                        .withWaysOut(service.toBuilder().fileSystems(found).build(), targets);
    }

    private List<NetworkInterface> mountTargetsOf(String id) {
        return new Ec2Reads(aws)
                .networkInterfaces("description", List.of(DESCRIPTION.formatted(id))).stream()
                        .map(described -> LiveNetwork.interfaceOf(described, Place.inAws("the mount target of " + id)))
                        .toList();
    }
}
