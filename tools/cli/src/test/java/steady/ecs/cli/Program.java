package steady.ecs.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.lambda.PrivateTempFolder;

/** Another program, run by a test. It inherits the build's dummy AWS settings, and none of the user's. */
public final class Program {
    public static final Path ROOT = Path.of(System.getProperty("steady.root"));

    /** Only there to end a test that hangs. */
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    /** How a program ended, and its standard output and error together. */
    public record Result(int exitCode, String output) {}

    private final ProcessBuilder builder;

    private Program(List<String> command) {
        builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.matches("AWS_(.*PROFILE|ENDPOINT_URL_.*)"));
        env("AWS_CONFIG_FILE", "/dev/null").env("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
        env("no_proxy", "127.0.0.1,localhost");
    }

    public static Program of(Object... command) {
        return new Program(Arrays.stream(command).map(String::valueOf).toList());
    }

    /** The packaged command, started as the launcher starts it but with no chance of a rebuild. */
    public static Program steady(Object... arguments) throws IOException {
        return steadyWithTempFolder(Files.createTempDirectory(PrivateTempFolder.PREFIX), arguments);
    }

    public static Program steadyWithTempFolder(Path folder, Object... arguments) {
        List<Object> command = new ArrayList<>(
                List.of("-Djava.io.tmpdir=" + folder, "-jar", ROOT.resolve("tools/cli/target/steady.jar")));
        command.addAll(List.of(arguments));
        return java(command.toArray());
    }

    public static Program java(Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dsteady.root=" + ROOT));
        command.addAll(List.of(arguments));
        return of(command.toArray());
    }

    /** A command from one of the pinned Python environments, which is installed if need be. */
    public static Path pythonTool(String environment, String command) throws IOException, InterruptedException {
        Result install = of(ROOT.resolve("scripts/python-env"), environment).run();
        if (install.exitCode() != 0) {
            throw new IOException(install.output());
        }
        return ROOT.resolve(".venv").resolve(environment).resolve("bin").resolve(command);
    }

    public Program in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    /** Runs the program from a line of shell, in which {@code "$@"} stands for it. */
    public Program inShell(String line) {
        List<String> command = new ArrayList<>(List.of("bash", "-c", line, "bash"));
        command.addAll(builder.command());
        builder.command(command);
        return this;
    }

    public Program env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Result run() throws IOException, InterruptedException {
        try (Running running = start()) {
            return running.end();
        }
    }

    public Running start() throws IOException {
        Path log = Files.createTempFile("program", ".log");
        Process process = builder.redirectOutput(log.toFile()).start();
        process.getOutputStream().close();
        return new Running(process, log);
    }

    /** A program in the background, until closed. */
    public static final class Running implements AutoCloseable {
        private static final Pattern ADDRESS = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)\\D");

        private final Process process;
        private final Path log;

        private Running(Process process, Path log) {
            this.process = process;
            this.log = log;
        }

        /** Waits for a server to print where it listens. */
        public URI address() throws IOException, InterruptedException {
            return URI.create(await(ADDRESS));
        }

        /** Waits for the program to print something, and gives the pattern's first group. */
        public String await(Pattern text) throws IOException, InterruptedException {
            Instant limit = Instant.now().plus(TIMEOUT);
            do {
                Matcher found = text.matcher(output());
                if (found.find()) {
                    return found.group(1);
                }
            } while (!process.waitFor(100, TimeUnit.MILLISECONDS)
                    && Instant.now().isBefore(limit));
            throw new IOException("The program did not print " + text + ": " + output());
        }

        public Result end() throws IOException, InterruptedException {
            if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                throw new IOException("The program hung after printing: " + output());
            }
            return new Result(process.exitValue(), output());
        }

        public long pid() {
            return process.pid();
        }

        public String output() throws IOException {
            return Files.readString(log);
        }

        @Override
        public void close() {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
            process.onExit().join();
            try {
                Files.delete(log);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
