package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;

/** What {@code steady check --json} prints. */
record CheckRun(int exitCode, String output, String refusal) {
    static CheckRun of(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Stream.concat(
                        Stream.of("check", "--json"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
        int exitCode = Steady.run(new PrintWriter(out), new PrintWriter(err), words);
        return new CheckRun(exitCode, out.toString(), err.toString());
    }

    List<JsonNode> errors() throws IOException {
        return list("findings")
                .filter(finding -> finding.get("severity").asText().equals("error"))
                .toList();
    }

    /** What would settle the open checks. */
    List<String> needs() throws IOException {
        return list("unknown")
                .flatMap(check -> check.get("needs").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    private Stream<JsonNode> list(String name) throws IOException {
        assertThat(exitCode).as(refusal).isNotEqualTo(ExitCode.BAD_INPUT);
        return new ObjectMapper().readTree(output).get(name).valueStream();
    }
}
