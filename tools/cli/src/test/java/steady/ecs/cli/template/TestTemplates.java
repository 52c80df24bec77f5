package steady.ecs.cli.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Named;
import steady.ecs.cli.template.syntax.Source;

/** Templates for tests, and the ways in which editors save them. */
public final class TestTemplates {
    private TestTemplates() {}

    public static Template of(String text) {
        return Template.of(Source.decode("t.yaml", text.getBytes(UTF_8)));
    }

    public static Inputs inputs(Map<String, String> parameters) {
        return new Inputs(Inputs.STACK_NAME, "us-east-1", "123456789012", parameters, Map.of());
    }

    public static Path example(String name) {
        return Path.of(System.getProperty("steady.root"), "examples", name);
    }

    public static List<Named<Function<String, byte[]>>> waysToSave() {
        return List.of(
                saved("UTF-8", "", "\n"),
                saved("UTF-8", "\uFEFF", "\n"),
                saved("UTF-8", "", "\r\n"),
                saved("UTF-8", "", "\r"),
                saved("UTF-16LE", "\uFEFF", "\r\n"),
                saved("UTF-16BE", "\uFEFF", "\n"),
                saved("UTF-16LE", "", "\n"),
                saved("UTF-16BE", "", "\n"),
                saved("UTF-32LE", "\uFEFF", "\n"),
                saved("UTF-32BE", "\uFEFF", "\r\n"),
                saved("UTF-32LE", "", "\n"),
                saved("UTF-32BE", "", "\n"));
    }

    private static Named<Function<String, byte[]>> saved(String charset, String mark, String lineEnd) {
        String name = charset + (mark.isEmpty() ? "" : " with a mark") + ", lines end in "
                + lineEnd.replace("\r", "CR").replace("\n", "LF");
        return Named.of(name, text -> (mark + text.replace("\n", lineEnd)).getBytes(Charset.forName(charset)));
    }
}
