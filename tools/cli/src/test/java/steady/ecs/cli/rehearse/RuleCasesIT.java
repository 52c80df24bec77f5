package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.cli.check.RuleCase;
import steady.ecs.cli.rehearse.Rehearsals.Run;
import steady.ecs.cli.support.BadInputException;

/** A rehearsal agrees with the checks on the cases of their rules. */
@Tag("thorough")
class RuleCasesIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();

    /** The embedded ECS takes any text for an id of EC2's, so these deploy and then fail by their finding. */
    private static final Set<String> NOT_REFUSED = Set.of("A security group's name in place of its id");

    /** The checks leave these open, but ECS would refuse them whatever the unknown value is. */
    private static final Set<String> ALWAYS_REFUSED = Set.of("A limit in a task whose memory is not known");

    @TempDir
    private Path folder;

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    static Stream<RuleCase> errors() {
        return RuleCase.all().stream().filter(each -> each.get("expect").equals("error"));
    }

    /** Every case with an unknown, since those have stand-ins, and one in {@code sample} of the rest. */
    static Stream<RuleCase> others() {
        int sample = Integer.getInteger("sample", 4);
        return RuleCase.all().stream()
                .filter(each -> !ALWAYS_REFUSED.contains(each.get("case")))
                .filter(each -> each.get("expect").equals("unknown")
                        || (!each.get("expect").equals("error")
                                && each.get("case").hashCode() % sample == 0));
    }

    @ParameterizedTest
    @MethodSource("errors")
    void anErrorFailsTheDeployment(RuleCase given) throws IOException {
        Run run;
        try {
            run = rehearse(given);
        } catch (BadInputException e) {
            // CloudFormation holds a resource to its schema before any handler runs.
            assertThat(e).as("%s", given).hasMessageMatching(".*case.json:\\d+: " + given.get("resource") + "[. ].*");
            return;
        }

        assertThat(run.result().succeeded()).as("%s", given).isFalse();
        assertThat(run.result().findings())
                .as("%s", given)
                .anyMatch(found -> found.finding().rule().code().equals(given.get("rule"))
                        && (found.failedDeployment() || NOT_REFUSED.contains(given.get("case"))));
    }

    @ParameterizedTest
    @MethodSource("others")
    void anythingElseDeploys(RuleCase given) throws IOException {
        Run run = rehearse(given);

        assertThat(run.result().succeeded())
                .as(() -> given + ": " + run.failure())
                .isTrue();
    }

    private Run rehearse(RuleCase given) throws IOException {
        List<Object> arguments = new ArrayList<>();
        arguments.add(Files.writeString(folder.resolve("case.json"), RuleCase.text(given.template())));
        given.given().region().ifPresent(region -> arguments.add("--region=" + region));
        given.given().account().ifPresent(account -> arguments.add("--account=" + account));
        return REHEARSALS.of(arguments.toArray());
    }
}
