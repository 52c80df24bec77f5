package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.template.Corpus.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import steady.ecs.cli.template.Corpus;
import steady.ecs.simulator.support.Json;

/** Templates with known mistakes, and their sound twins, where the build has been given them. */
@Tag("thorough")
class ReferenceTemplatesIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();

    /** What the failure says of each mistake. */
    private static final Map<String, String> REFUSALS = Map.ofEntries(
            Map.entry("awslogs-without-execution-role", "execution role ARN to support"),
            Map.entry("awslogs-without-stream-prefix", "to include awslogs-stream-prefix"),
            Map.entry("bridge-on-fargate", "Fargate only supports network mode 'awsvpc'"),
            Map.entry("container-memory-above-task", "is greater than for the task"),
            Map.entry("daemon-on-fargate", "daemon scheduling strategy does not support"),
            Map.entry("depends-on-unknown-container", "depend"),
            Map.entry("fargate-size", "No Fargate configuration exists for given values"),
            Map.entry("healthy-without-health-check", "health check"),
            Map.entry("host-port", "host ports and container ports in port mappings must match"),
            Map.entry("launch-type-and-strategy", "launch type and capacity provider strategy"),
            Map.entry("log-driver-not-on-fargate", "is not a valid log driver"),
            Map.entry("no-essential-container", "doesn't have any essential container"),
            Map.entry("no-network-configuration", "awsvpc"),
            Map.entry("no-room-to-roll", "cannot be 100"),
            Map.entry("placement-constraint-on-fargate", "constraints"),
            Map.entry("provider-not-on-cluster", "not associated with the cluster"),
            Map.entry("reservation-above-limit", "greater than or equal to 'memoryReservation'"),
            Map.entry("secrets-without-execution-role", "executionRoleArn"),
            Map.entry("target-type-instance", "has target type instance"),
            Map.entry("undefined-volume", "Unknown volume"),
            Map.entry("wrong-container-name", "container"),
            Map.entry("wrong-container-port", "port"));

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    private static Stream<JsonNode> index(String folder, String list) throws IOException {
        return Json.MAPPER
                .readTree(reference(folder + "/index.json").toFile())
                .get(list)
                .valueStream();
    }

    /** A symptom may join a service's event to a task's reason. Its punctuation varies between ECS's versions. */
    @TestFactory
    Stream<DynamicTest> aDoomedTemplateFailsWithItsSymptom() throws IOException {
        return DynamicTest.stream(
                index("doomed", "pairs"), pair -> pair.get("name").asText(), pair -> {
                    Rehearsals.Run run =
                            REHEARSALS.of(reference("doomed/" + pair.get("bad").asText()));

                    assertThat(run.result().succeeded()).isFalse();
                    assertThat(wordsOf(run.failure() + " " + String.join(" ", run.saidByEcs())))
                            .contains(fragments(pair.get("symptom").asText()));
                    assertThat(run.result().findings()).anyMatch(ReportedFinding::failedDeployment);
                });
    }

    /** Capacity is left out, since no live check looks at it. */
    @TestFactory
    Stream<DynamicTest> aMistakeHasOneCauseCodeInCheckTheHandlerAndWhy() throws IOException {
        return DynamicTest.stream(
                index("doomed", "pairs")
                        .filter(pair -> !pair.get("name").asText().matches("task-too-big|wrong-cluster")),
                pair -> pair.get("name").asText(),
                pair -> OneCause.isGivenEverywhere(
                        REHEARSALS, reference("doomed/" + pair.get("bad").asText())));
    }

    private static String[] fragments(String symptom) {
        return Stream.of(symptom.split("\\.\\.\\.|REGION|(?<=\\))\\. ", -1))
                .map(ReferenceTemplatesIT::wordsOf)
                .filter(fragment -> !fragment.isEmpty() && !fragment.equals("service"))
                .toArray(String[]::new);
    }

    private static String wordsOf(String text) {
        return text.replaceAll("\\W+", " ").strip();
    }

    @TestFactory
    Stream<DynamicTest> aMistakeIsRefused() throws IOException {
        return DynamicTest.stream(
                index("mistakes", "cases").map(each -> each.get("file").asText()),
                file -> file,
                file -> REHEARSALS
                        .of(reference("mistakes/" + file))
                        .failsWith(REFUSALS.get(file.replace(".yaml", ""))));
    }

    @TestFactory
    Stream<DynamicTest> aSoundTemplateRehearses() throws IOException {
        List<Path> sound = new ArrayList<>(List.of(
                reference("mistakes/base.yaml"), reference("stacks/nested/root.yaml"), reference("stacks/exports")));
        try (Stream<Path> files = Files.list(reference("doomed"))) {
            files.filter(file -> file.toString().matches(".*\\.(good|sound)\\.yaml"))
                    .sorted()
                    .forEach(sound::add);
        }
        return DynamicTest.stream(
                sound.stream(), Path::toString, path -> REHEARSALS.of(path).succeeds());
    }

    @TestFactory
    Stream<DynamicTest> theCorpusRehearsesWithItsNativeTypes() throws IOException {
        return DynamicTest.stream(
                Corpus.templates().stream(),
                Path::toString,
                path -> REHEARSALS.of(path).succeeds());
    }

    @Test
    void aRouteThatOneStackLacksFailsTheTasksOfAnother() {
        String noRoute = "ResourceInitializationError ... check your task network configuration";
        Path parameters = reference("stacks/exports/parameters.json");

        REHEARSALS.of(reference("stacks/nested-no-nat-route/root.yaml")).failsWith(noRoute);
        REHEARSALS
                .of(reference("stacks/exports-no-nat-route"), "--parameters-file", parameters)
                .failsWith(noRoute);
        REHEARSALS
                .of(reference("stacks/exports"), "--parameters-file", parameters)
                .succeeds();
    }
}
