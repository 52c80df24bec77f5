package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.Program;

/** The real command with the real engine, as {@code scripts/with-podman} sets it up. */
final class Podman {
    static final Pattern LABEL = Pattern.compile("(steady\\.run=\\w{12})");
    static final Pattern ADDRESS = Pattern.compile("Port 8080 of web is at (\\S+)\\n");

    /** A web server that ends when it is told to. */
    static final String SERVER = serving("httpd -f -p 8080 -h /tmp");

    /** Spares the grace and the waves of tasks that the gate would wait for in real time. */
    static final String IMPATIENT = "Convergence: {Strikes: 1, GraceSeconds: 0}";

    /** Settings that run a script after writing {@code /tmp/index.html}, and end on SIGTERM. */
    static String serving(String script) {
        return shell("trap 'exit 0' TERM; echo ${VERSION:-one} >/tmp/index.html; " + script + " & wait");
    }

    static String shell(String script) {
        return "Command: [sh, -c, \"" + script + "\"]";
    }

    static Program rehearsal(Object... arguments) throws IOException {
        Stream<Object> given =
                Stream.of(arguments).map(each -> each instanceof ContainerStack stack ? stack.write() : each);
        return Program.steady(Stream.concat(Stream.of("rehearse", "--containers", "--engine", "podman"), given)
                .toArray());
    }

    /** Runs a rehearsal to its end, which must have this exit code and leave nothing. Gives its output. */
    static String ends(int exitCode, Program rehearsal) throws IOException, InterruptedException {
        try (Program.Running running = rehearsal.start()) {
            return ends(exitCode, running);
        }
    }

    static String ends(int exitCode, Program.Running running) throws IOException, InterruptedException {
        Program.Result result = running.end();
        assertThat(result.exitCode()).as("%s", result.output()).isEqualTo(exitCode);
        assertThat(leftBy(running.await(LABEL))).as("%s", result.output()).isEmpty();
        return result.output();
    }

    /** The containers, volumes, networks, images and record of the run with this label. */
    static List<String> leftBy(String label) throws IOException, InterruptedException {
        List<String> left = new ArrayList<>();
        for (String list : List.of("ps --all", "volume ls", "network ls", "images")) {
            run((list + " --quiet --filter label=" + label).split(" "))
                    .lines()
                    .forEach(id -> left.add(list + " " + id));
        }
        Path record =
                Path.of(System.getenv("XDG_STATE_HOME"), "steady", "podman", label.substring(label.indexOf('=') + 1));
        return Stream.concat(
                        left.stream(), Stream.of(record).filter(Files::exists).map(Path::toString))
                .toList();
    }

    static List<String> running(String label) throws IOException, InterruptedException {
        return run("ps", "--format", "{{.Names}}", "--filter", "label=" + label)
                .lines()
                .toList();
    }

    /** Podman warns on standard error when a container that it lists is removed meanwhile. */
    static String run(String... arguments) throws IOException, InterruptedException {
        Path errors = Files.createTempFile("podman", ".log");
        Program.Result result = Program.of(
                        Stream.concat(Stream.of("podman"), Stream.of(arguments)).toArray())
                .inShell("\"$@\" 2>" + errors)
                .run();
        assertThat(result.exitCode()).as("%s", Files.readString(errors)).isZero();
        return result.output().strip();
    }

    /** Podman's Docker-compatible API, at the address that {@code DOCKER_HOST} takes. */
    static Program.Running service(String address) throws IOException, InterruptedException {
        Program.Running service = Program.of(
                        "podman", "--log-level", "info", "system", "service", "--time", "0", address)
                .start();
        service.await(Pattern.compile("(API service listening)"));
        return service;
    }

    /** The path of a socket has to be short. */
    static String newSocket() {
        return "unix:///run/steady-test-" + UUID.randomUUID() + ".sock";
    }

    static String get(String address) throws IOException {
        try (InputStream body = URI.create("http://" + address + "/")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8).strip();
        }
    }
}
