package steady.ecs.cli.register;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.support.FileErrors;
import steady.ecs.cli.support.Folders;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.support.WholeFiles;

/**
 * A temporary copy of what {@code cfn submit} reads, with our role in place of the generated one. {@code cfn} writes
 * into the folder that it runs in, and an installation may be read-only.
 */
final class CfnProject implements AutoCloseable {
    private final ResourceKind kind;
    private final Path folder;

    CfnProject(ResourceKind kind) {
        this.kind = kind;
        try {
            this.folder = Files.createTempDirectory(kind.fileName());
        } catch (IOException e) {
            throw FileErrors.cannotWrite(System.getProperty("java.io.tmpdir"), e);
        }
    }

    void fill(Installation installation, byte[] roleTemplate) {
        Path project = installation.project(kind);
        Path jar = installation.jar(kind);
        copy(project.resolve(".rpdk-config"), ".rpdk-config");
        copy(project.resolve("pom.xml"), "pom.xml");
        copy(installation.schemaFile(kind), kind.fileName() + ".json");
        copy(jar, "target/" + jar.getFileName());
        // Registration runs the contract tests with the inputs that it finds in the package.
        installation.contractInputs(kind).forEach(input -> copy(input, "inputs/" + input.getFileName()));
        // JSON is YAML, and cfn passes the file to CloudFormation unread.
        WholeFiles.write(folder.resolve("resource-role.yaml"), roleTemplate);
    }

    private void copy(Path file, String name) {
        Path copy = folder.resolve(name);
        byte[] content = Installation.content(file);
        WholeFiles.writeFolder(copy.getParent(), Map.of(copy.getFileName().toString(), content), Set.of());
    }

    /** Runs {@code cfn submit}, passing its output on, and returns whether it succeeded. */
    boolean submit(Path cfn, List<String> options, PrintWriter out) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(cfn.toString(), "submit"));
        command.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true);
        builder.environment().put("PYTHONUNBUFFERED", "1");
        Process process = builder.start();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            output.lines().forEach(line -> out.println("  cfn: " + line));
            return process.waitFor() == 0;
        } finally {
            process.destroy();
        }
    }

    /** The package that a dry run made. */
    byte[] packageContent() throws IOException {
        return Files.readAllBytes(folder.resolve(kind.fileName() + ".zip"));
    }

    /** The last error in cfn's log, which is often the only place that names the cause. */
    String lastError() throws IOException {
        Path log = folder.resolve("rpdk.log");
        if (!Files.exists(log)) {
            return "";
        }
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.matches("[\\w.]+(Error|Exception|NotFound): .*"))
                .reduce("", (earlier, later) -> later.startsWith("rpdk.") && !earlier.isEmpty() ? earlier : later);
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
