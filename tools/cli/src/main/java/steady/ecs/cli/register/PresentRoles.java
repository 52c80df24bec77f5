package steady.ecs.cli.register;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;

/** The roles that the types have before this run. */
interface PresentRoles {
    /** The template of the role that an earlier run created. */
    Optional<Source> roleTemplate(ResourceKind kind);

    /** The ARN of the role that the type's default version runs as, unless an earlier run created that role. */
    default Optional<String> otherRole(ResourceKind kind) {
        return Optional.empty();
    }

    /** A dry run calls nothing, so it goes by what an earlier one wrote to the same folder. */
    static PresentRoles inFolder(Path folder) {
        return kind -> Optional.of(folder.resolve(roleFile(kind)))
                .filter(Files::isRegularFile)
                .map(Source::read);
    }

    static String roleFile(ResourceKind kind) {
        return kind.fileName() + "-role.json";
    }
}
