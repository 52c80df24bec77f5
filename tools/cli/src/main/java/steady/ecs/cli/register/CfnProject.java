package steady.ecs.cli.register;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.support.Folders;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/**
 * A temporary copy of what {@code cfn submit} reads, with our role in place of the generated one. {@code cfn} writes
 * into the folder that it runs in, and an installation may be read-only.
 */
final class CfnProject implements AutoCloseable {
    private static final String ROLE_TEMPLATE = "resource-role.yaml";

    private final ResourceKind kind;
    private final Path folder;

    CfnProject(ResourceKind kind) throws IOException {
        this.kind = kind;
        this.folder = Files.createTempDirectory(kind.fileName());
    }

    void fill(Installation installation, ExecutionRole role) throws IOException {
        for (String name : List.of(".rpdk-config", "pom.xml")) {
            Files.copy(installation.project(kind).resolve(name), folder.resolve(name));
        }
        Files.copy(installation.schemaFile(kind), folder.resolve(kind.fileName() + ".json"));
        Path jar = installation.jar(kind);
        Files.copy(jar, Files.createDirectory(folder.resolve("target")).resolve(jar.getFileName()));
        // JSON is YAML, and cfn passes the file to CloudFormation unread.
        String roleTemplate = role.template(installation.schema(kind)).toPrettyString();
        Files.writeString(folder.resolve(ROLE_TEMPLATE), roleTemplate + "\n");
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

    /** Copies out the package that a dry run made, and returns the copy. */
    Path savePackage(Path destination) throws IOException {
        return save(kind.fileName() + ".zip", destination.resolve(kind.fileName() + ".zip"));
    }

    Path saveRoleTemplate(Path destination) throws IOException {
        return save(ROLE_TEMPLATE, destination.resolve(kind.fileName() + "-role.json"));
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

    private Path save(String name, Path copy) throws IOException {
        return Files.copy(folder.resolve(name), copy, StandardCopyOption.REPLACE_EXISTING);
    }
}
