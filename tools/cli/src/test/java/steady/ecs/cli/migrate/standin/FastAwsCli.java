package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.Program;
import steady.ecs.simulator.support.ApiException;

/**
 * Answers the {@code aws} commands of one run of a bash script, and can interrupt the script at any of them. The real
 * CLI takes about a second to start, so here {@code aws} is a shell function that talks to this JVM over loopback.
 */
public final class FastAwsCli {
    /** How a script is interrupted. */
    public enum Cut {
        /** The call has no effect and reports an error, as with expired credentials. */
        FAILS_BEFORE,
        /** The call takes effect and reports an error, as when its reply is lost. */
        FAILS_AFTER,
        /** The call takes effect, and the script gets SIGKILL. */
        KILLED_AFTER
    }

    /** A run, with the service and operation of each call. */
    public record Run(int exitCode, String output, List<String> calls) {}

    private static final String AWS = """
            () {
              local outcome text
              { printf '%s\\0' $(($# + 1)) "$PWD" "$@" >&7; read -r outcome <&7; IFS= read -r -d '' text <&7; } \\
                7<>"/dev/tcp/127.0.0.1/$FAST_AWS_PORT"
              case $outcome in
                success) printf %s "$text" ;;
                error) echo "$text" >&2; return 254 ;;
                *) kill -KILL $$; exit 1 ;;
              esac
            }""";

    private final CloudFormation cloudFormation;
    private final Jmespath jmespath;
    private final List<String> calls = new ArrayList<>();
    private int cutAt = -1;
    private Cut cut;
    private RuntimeException fault;

    public FastAwsCli(CloudFormation cloudFormation, Jmespath jmespath) {
        this.cloudFormation = cloudFormation;
        this.jmespath = jmespath;
    }

    /** Interrupts the script at a call, counted from 0. */
    public FastAwsCli cutting(int call, Cut how) {
        cutAt = call;
        cut = how;
        return this;
    }

    public Run run(Program script) throws IOException, InterruptedException {
        Thread answering;
        Program.Result result;
        try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            answering = new Thread(() -> serve(server));
            answering.start();
            result = script.env("BASH_FUNC_aws%%", AWS)
                    .env("BASH_FUNC_sleep%%", "() { :; }")
                    .env("FAST_AWS_PORT", server.getLocalPort())
                    .run();
        }
        answering.join();
        if (fault != null) {
            throw fault;
        }
        return new Run(result.exitCode(), result.output(), calls);
    }

    private void serve(ServerSocket server) {
        while (!server.isClosed()) {
            try (Socket socket = server.accept()) {
                InputStream in = new BufferedInputStream(socket.getInputStream());
                List<String> words = new ArrayList<>();
                for (int left = Integer.parseInt(readWord(in)); left > 0; left--) {
                    words.add(readWord(in));
                }
                socket.getOutputStream().write((answer(Path.of(words.remove(0)), words) + "\0").getBytes(UTF_8));
            } catch (IOException | RuntimeException e) {
                if (!server.isClosed()) {
                    fault = new IllegalStateException("after " + calls, e);
                }
            }
        }
    }

    private String answer(Path folder, List<String> words) throws IOException {
        if (cut == Cut.KILLED_AFTER && calls.size() > cutAt) {
            // A subshell has outlived the script.
            return "kill\n";
        }
        boolean isCut = calls.size() == cutAt;
        calls.add(words.get(0) + " " + words.get(1));
        String lost = "error\nCould not connect to the endpoint URL";
        if (isCut && cut == Cut.FAILS_BEFORE) {
            return lost;
        }
        String answer;
        try {
            answer = "success\n" + new CliCall(cloudFormation, jmespath, folder, words).run();
        } catch (ApiException e) {
            answer = "error\nAn error occurred (" + e.code() + "): " + e.getMessage();
        }
        if (!isCut) {
            return answer;
        }
        return cut == Cut.FAILS_AFTER ? lost : "kill\n";
    }

    private static String readWord(InputStream in) throws IOException {
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        for (int next = in.read(); next > 0; next = in.read()) {
            word.write(next);
        }
        return word.toString(UTF_8);
    }
}
