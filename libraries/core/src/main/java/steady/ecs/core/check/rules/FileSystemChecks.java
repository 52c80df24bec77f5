package steady.ecs.core.check.rules;

import java.util.List;
import java.util.function.Function;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Obstacle;
import steady.ecs.core.check.network.Path;
import steady.ecs.core.check.network.Ports;
import steady.ecs.core.check.network.Reachability;
import steady.ecs.core.check.network.Vpc;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TaskInterfaces;

/** Whether tasks can find and reach the EFS file systems that they mount. */
record FileSystemChecks(Surroundings surroundings, TaskInterfaces interfaces) {
    static List<CheckResult> run(Surroundings surroundings) {
        return surroundings.taskDefinition().known().stream()
                .flatMap(definition -> definition.get("Volumes").items().stream()
                        .filter(volume -> Settings.isMounted(volume, definition)))
                .map(volume -> volume.get("EFSVolumeConfiguration", "FilesystemId"))
                .filter(id -> !id.isAbsent())
                .flatMap(id ->
                        new FileSystemChecks(surroundings, TaskInterfaces.of(surroundings)).check(id.text()).stream())
                .toList();
    }

    /** A name that does not resolve fails the mount before any connection is tried. */
    private List<CheckResult> check(Text id) {
        PathFindings findings = new PathFindings(surroundings, NetworkRule.EFS_MOUNT_FAILED);
        FileSystem fileSystem = surroundings.fileSystems().get(id);
        if (fileSystem == null) {
            return List.of(findings.open(Fact.madeElsewhere("file system", id).exists()));
        }
        String consequence = "cannot mount " + fileSystem.place() + " over NFS";
        Members<NetworkInterface> clients = interfaces.forReachingTasks();
        boolean neverResolves =
                clients.anyMatch(from -> resolves(from, fileSystem).isOpen()).isNo();
        Symptom symptom = new Symptom(
                neverResolves ? Symptom.Kind.EFS_NAME_UNRESOLVED : Symptom.Kind.EFS_UNREACHABLE, id.toString());
        return findings
                .of(clients, from -> resolves(from, fileSystem).then(connects(from, fileSystem)), consequence)
                .stream()
                .map(result -> result.shownAs(symptom))
                .toList();
    }

    /** The file system's name stands for its mount target in the caller's zone. */
    private Path resolves(NetworkInterface from, FileSystem fileSystem) {
        Fact<Vpc> vpc = surroundings.network().vpcOf(from.subnet());
        Obstacle noTarget = new Obstacle(
                fileSystem.place(),
                "File system " + fileSystem.place() + " has no mount target in the tasks' Availability Zone",
                "Add one in each zone that tasks run in");
        return Path.through(vpc, Vpc::resolvesPrivateNames)
                .then(Path.openIf(targetsFor(from, fileSystem).isEmpty().not(), noTarget))
                .unless(vpc.matches(Vpc::hasOwnDns))
                .then(Path.openIf(fileSystem.mountTargets().isEmpty().not(), noTarget));
    }

    /** On EC2 it is not established whether the task's interface or the instance's makes the connection. */
    private Path connects(NetworkInterface from, FileSystem fileSystem) {
        Reachability reachability = new Reachability(surroundings.network());
        Function<NetworkInterface, Path> toTarget = client -> Path.anyOf(
                targetsFor(from, fileSystem),
                target -> reachability.between(client, target, Ports.NFS, Ports.ANY),
                Path.OPEN);
        Path own = toTarget.apply(from);
        return interfaces.capacity().onFargate().isYes()
                ? own
                : own.or(Path.anyOf(interfaces.ofInstances(), toTarget, own));
    }

    private Members<NetworkInterface> targetsFor(NetworkInterface from, FileSystem fileSystem) {
        Network network = surroundings.network();
        return fileSystem
                .mountTargets()
                .filter(target -> network.zoneOf(target.subnet()).isSameAs(network.zoneOf(from.subnet())));
    }
}
