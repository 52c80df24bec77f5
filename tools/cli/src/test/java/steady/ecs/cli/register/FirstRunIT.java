package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import steady.ecs.cli.Program;

/** Holds docs/first-run.md to what its template does on the embedded ECS. */
class FirstRunIT {
    private static final String TEMPLATE = "examples/first-run.yaml";

    @Test
    void theTemplateLeavesNoCheckOpen() throws Exception {
        Program.Result result =
                Program.steady("check", "--verbose", TEMPLATE).in(Program.ROOT).run();

        assertThat(result.output().strip()).isEqualTo("0 errors, 0 warnings.");
    }

    @Test
    void eachBlockOfLinesOnThePageIsPrintedInThatOrder() throws Exception {
        String page = Files.readString(Program.ROOT.resolve("docs/first-run.md"));
        String command = page.lines()
                .map(String::strip)
                .filter(line -> line.startsWith("./steady rehearse " + TEMPLATE))
                .findFirst()
                .orElseThrow();
        String arguments = command.replace("./steady ", "") + " --stack-name first-run --logs";

        Program.Result result =
                Program.steady((Object[]) arguments.split(" ")).in(Program.ROOT).run();

        assertThat(result.output()).contains("UPDATE_ROLLBACK_COMPLETE", "0 tasks left");
        List<String> blocks = Pattern.compile("(?s)```text\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks)
                .hasSize(4)
                .allSatisfy(block -> assertThat(result.output())
                        .containsPattern(
                                block.lines().map(FirstRunIT::pattern).collect(Collectors.joining("(?s:.*?)"))));
    }

    @Test
    void anUpdateThatTakesAwayThePublicIpFailsAndSaysSo() throws Exception {
        Program.Result result = Program.steady("rehearse", TEMPLATE, "--update-parameter", "PublicIp=DISABLED")
                .in(Program.ROOT)
                .run();

        assertThat(result.output())
                .containsPattern("UPDATE_FAILED .*public IP")
                .doesNotContain("new physical resource");
    }

    /** An ellipsis stands for any part of a line. */
    private static String pattern(String line) {
        return Arrays.stream(line.split("…", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
