package steady.ecs.cli.register;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import lombok.Getter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RegionName;

/** What the user asked {@code steady register} for. */
final class RegisterOptions {
    @Option(
            names = "--region",
            converter = RegionName.class,
            paramLabel = "REGION",
            description = "The region. Default: that of your AWS settings.")
    private String region;

    @Option(names = "--profile", paramLabel = "NAME", description = "The AWS profile to take credentials from.")
    private String profile;

    @Mixin
    @Getter
    private RoleOptions role;

    @Option(names = "--no-default", description = "Register new versions, but leave stacks on the present ones.")
    @Getter
    private boolean noDefault;

    @Option(
            names = "--keep-versions",
            paramLabel = "COUNT",
            description = "First deregister each type's old versions, but for its default and this many of the newest.")
    private Integer keepVersions;

    @Option(
            names = "--dry-run",
            description = "Write the packages, the role templates and install.yaml to a folder, and call nothing.")
    @Getter
    private boolean dryRun;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "The folder for --dry-run. Default: steady-packages.")
    private Path outputDir;

    void check() {
        role.check();
        if (keepVersions != null && keepVersions < 0) {
            throw new BadInputException("--keep-versions must be 0 or more, but is " + keepVersions + ".");
        }
        if (outputDir != null && !dryRun) {
            throw new BadInputException("--output-dir is only for --dry-run.");
        }
    }

    Optional<String> region() {
        return Optional.ofNullable(region);
    }

    Optional<String> profile() {
        return Optional.ofNullable(profile);
    }

    Optional<Integer> keepVersions() {
        return Optional.ofNullable(keepVersions);
    }

    Path outputDir() {
        return Objects.requireNonNullElse(outputDir, Path.of("steady-packages"));
    }

    List<String> forCfn(ChosenRole chosen) {
        List<String> options = new ArrayList<>();
        region().ifPresent(name -> options.add("--region=" + name));
        profile().ifPresent(name -> options.add("--profile=" + name));
        chosen.ownRole().ifPresent(arn -> options.add("--role-arn=" + arn));
        if (!noDefault) {
            options.add("--set-default");
        }
        if (dryRun) {
            options.add("--dry-run");
        }
        return options;
    }
}
