package steady.ecs.cli.register;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.PlainText;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.support.WholeFiles;
import steady.ecs.core.aws.AwsError;

/** {@code steady register}: the only command that changes anything in AWS. */
@Command(
        name = "register",
        description = {
            "Register both types in an AWS account and region, through cfn submit.",
            "A limit or a grant that no option names stays as it is. --dry-run also writes install.yaml, which"
                    + " registers the types as a stack or a StackSet."
        },
        sortOptions = false)
public final class RegisterCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private RegisterOptions options;

    /** What a dry run writes, by name, once both types are packaged. */
    private final Map<String, byte[]> dryRunFiles = new LinkedHashMap<>();

    private final Map<ResourceKind, ChosenRole> roles = new EnumMap<>(ResourceKind.class);
    private Installation installation;

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.check();
        installation = Installation.locate();
        Path cfn = findCfn(installation);
        // Look for both jars first, so that a missing one cannot leave just one type registered.
        Arrays.stream(ResourceKind.values()).forEach(installation::jar);
        if (options.dryRun()) {
            WholeFiles.checkFolder(options.outputDir());
            chooseRoles(PresentRoles.inFolder(options.outputDir()));
        } else if (!prepareAccount(new Registry(options))) {
            return ExitCode.FAILED;
        }
        for (ResourceKind kind : ResourceKind.values()) {
            if (!submit(kind, cfn)) {
                return ExitCode.FAILED;
            }
        }
        if (options.dryRun()) {
            writeDryRun();
        }
        return 0;
    }

    private void chooseRoles(PresentRoles present) {
        for (ResourceKind kind : ResourceKind.values()) {
            roles.put(kind, ChosenRole.of(kind, options.role(), present));
        }
        new RegistrationPlan(options, installation, out()).print(roles);
    }

    private boolean prepareAccount(Registry registry) {
        try {
            chooseRoles(registry);
        } catch (AwsError error) {
            complain("The present roles cannot be read, so their limits cannot be kept. Nothing was changed. "
                    + registry.describe(error) + " (--replace-role goes on without reading them.)");
            return false;
        }
        OldVersions versions = new OldVersions(registry);
        try {
            options.keepVersions().ifPresent(count -> versions.deregisterAllBut(count, out()));
        } catch (AwsError error) {
            complain("The old versions cannot be removed, so nothing was registered. " + registry.describe(error));
            return false;
        }
        versions.warning().ifPresent(warning -> complain("warning: " + warning));
        return true;
    }

    /** The build's pinned copy if there is one, else the user's. */
    private static Path findCfn(Installation installation) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(
                        Stream.of(installation.root().resolve(".venv/cfn/bin")),
                        Arrays.stream(path.split(File.pathSeparator)).map(Path::of))
                .map(folder -> folder.resolve("cfn").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no 'cfn' on PATH. Install it with:"
                        + " pip install cloudformation-cli cloudformation-cli-java-plugin"));
    }

    private boolean submit(ResourceKind kind, Path cfn) throws IOException, InterruptedException {
        out().println((options.dryRun() ? "Packaging " : "Registering ") + kind.typeName());
        ChosenRole role = roles.get(kind);
        JsonNode template = new ExecutionRole(kind, installation.schema(kind)).template(role.limits());
        byte[] roleTemplate = (template.toPrettyString() + "\n").getBytes(UTF_8);
        try (CfnProject project = new CfnProject(kind)) {
            project.fill(installation, roleTemplate);
            if (!project.submit(cfn, options.forCfn(role), out())) {
                complain("cfn submit failed for " + kind.typeName() + ". " + project.lastError());
                return false;
            }
            if (options.dryRun()) {
                dryRunFiles.put(kind.fileName() + ".zip", project.packageContent());
                if (role.ownRole().isEmpty()) {
                    dryRunFiles.put(PresentRoles.roleFile(kind), roleTemplate);
                }
            } else {
                out().println("Registered " + kind.typeName());
            }
            return true;
        }
    }

    private void writeDryRun() throws IOException {
        InstallTemplate install = new InstallTemplate(installation);
        dryRunFiles.put(
                InstallTemplate.FILE,
                install.text(roles.get(ResourceKind.SERVICE)).getBytes(UTF_8));
        dryRunFiles.put(InstallTemplate.RELEASE_FILE, (install.release() + "\n").getBytes(UTF_8));
        WholeFiles.writeFolder(options.outputDir(), dryRunFiles, Set.of());
        dryRunFiles
                .keySet()
                .forEach(name -> out().println("Wrote " + options.outputDir().resolve(name)));
    }

    private void complain(String message) {
        spec.commandLine().getErr().println("steady: " + PlainText.of(message.strip()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
