package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.simulator.support.Json;

/** What {@code steady check --json} prints. */
public record CheckRun(int exitCode, String output, String refusal) {
    public static CheckRun of(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Stream.concat(
                        Stream.of("check", "--json"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
        int exitCode = Steady.run(new PrintWriter(out), new PrintWriter(err), words);
        return new CheckRun(exitCode, out.toString(), err.toString());
    }

    public List<JsonNode> errors() {
        return list("findings")
                .filter(finding -> finding.get("severity").asText().equals("error"))
                .toList();
    }

    /** What would settle the open checks. */
    List<String> needs() {
        return list("unknown")
                .flatMap(check -> check.get("needs").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    private Stream<JsonNode> list(String name) {
        assertThat(exitCode).as(refusal).isNotEqualTo(ExitCode.BAD_INPUT);
        return Json.parse(output).get(name).valueStream();
    }
}
