package steady.ecs.cli.register;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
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
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.support.WholeFiles;

/** {@code steady register}: the only command that reaches AWS. */
@Command(
        name = "register",
        description = "Register both types in an AWS account and region, through cfn submit.",
        sortOptions = false)
public final class RegisterCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private RegisterOptions options;

    /** What a dry run writes, by name, once both types are packaged. */
    private final Map<String, byte[]> dryRunFiles = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.check();
        ExecutionRole role = options.role();
        Installation installation = Installation.locate();
        Path cfn = findCfn(installation);
        // Look for both jars first, so that a missing one cannot leave just one type registered.
        Arrays.stream(ResourceKind.values()).forEach(installation::jar);
        if (options.dryRun()) {
            WholeFiles.checkFolder(options.outputDir());
        }
        options.printPlan(installation, out());
        for (ResourceKind kind : ResourceKind.values()) {
            if (!submit(installation, kind, role, cfn)) {
                return ExitCode.FAILED;
            }
        }
        if (options.dryRun()) {
            WholeFiles.writeFolder(options.outputDir(), dryRunFiles, Set.of());
            dryRunFiles
                    .keySet()
                    .forEach(
                            name -> out().println("Wrote " + options.outputDir().resolve(name)));
        }
        return 0;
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

    private boolean submit(Installation installation, ResourceKind kind, ExecutionRole role, Path cfn)
            throws IOException, InterruptedException {
        out().println((options.dryRun() ? "Packaging " : "Registering ") + kind.typeName());
        try (CfnProject project = new CfnProject(kind)) {
            project.fill(installation, role);
            if (!project.submit(cfn, options.forCfn(), out())) {
                String failure = "steady: cfn submit failed for " + kind.typeName() + ". " + project.lastError();
                spec.commandLine().getErr().println(failure.strip());
                return false;
            }
            if (options.dryRun()) {
                dryRunFiles.put(kind.fileName() + ".zip", project.packageContent());
                if (options.createsRoles()) {
                    dryRunFiles.put(kind.fileName() + "-role.json", project.roleTemplate());
                }
            } else {
                out().println("Registered " + kind.typeName());
            }
            return true;
        }
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
