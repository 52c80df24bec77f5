package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import steady.ecs.cli.Program;
import steady.ecs.cli.template.syntax.Values;

/** Evaluates queries with the Python library that the AWS CLI uses, in one process that stays up. */
public final class Jmespath implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String LOOP = """
            import json, sys, jmespath
            for line in sys.stdin:
                print(json.dumps(jmespath.search(*json.loads(line))), flush=True)
            """;

    private final Process python;

    public Jmespath() throws IOException, InterruptedException {
        python = new ProcessBuilder(Program.pythonTool("cfn", "python").toString(), "-X", "utf8", "-c", LOOP).start();
    }

    synchronized JsonNode search(String query, JsonNode document) throws IOException {
        Writer questions = python.outputWriter(UTF_8);
        questions.write(Values.array().add(query).add(document) + "\n");
        questions.flush();
        String answer = python.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw new IOException(new String(python.getErrorStream().readAllBytes(), UTF_8));
        }
        return JSON.readTree(answer);
    }

    @Override
    public void close() {
        python.destroy();
    }
}
