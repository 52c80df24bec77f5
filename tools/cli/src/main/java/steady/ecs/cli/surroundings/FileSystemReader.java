package steady.ecs.cli.surroundings;

import java.util.Map;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.FileSystem;

/** Reads EFS file systems and their mount targets. */
final class FileSystemReader {
    private static final String FILE_SYSTEM = "AWS::EFS::FileSystem";

    private FileSystemReader() {}

    /** By id. */
    static Map<Text, FileSystem> read(DeclaredResources resources) {
        Referrers mountTargets = resources.referrers(FILE_SYSTEM, "AWS::EFS::MountTarget", "FileSystemId");
        return resources.byRef(
                FILE_SYSTEM,
                fileSystem -> new FileSystem(
                        fileSystem.place(),
                        fileSystem.attribute("Arn"),
                        fileSystem.properties().get("FileSystemPolicy"),
                        mountTargets
                                .of(fileSystem)
                                .map(target -> new NetworkInterface(
                                        target.place(),
                                        target.properties().get("SubnetId").text(),
                                        NetworkInterface.ids(target.properties().get("SecurityGroups")),
                                        Answer.NO))));
    }
}
