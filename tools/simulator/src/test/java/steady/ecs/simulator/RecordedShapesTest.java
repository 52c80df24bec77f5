package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import steady.ecs.simulator.support.Json;

/** Compares replies with ones recorded from ECS, which are not part of the project: see docs/development.md. */
class RecordedShapesTest extends SimulatorTestBase {
    private static final int FIRST_YEAR = 2018;

    /** The endings of members' paths, by the last year in which a recording may lack them because they were new. */
    private static final Map<Integer, List<String>> GAINED = Map.of(
            2018,
            List.of(
                    "serviceRegistries",
                    "schedulingStrategy",
                    "enableECSManagedTags",
                    "propagateTags",
                    "stopCode",
                    "healthStatus",
                    "tags",
                    "connectivity",
                    "connectivityAt"),
            2019,
            List.of(
                    "capacityProviders",
                    "defaultCapacityProviderStrategy",
                    "availabilityZone",
                    "containers[].image",
                    "imageDigest",
                    "runtimeId",
                    "containers[].cpu",
                    "inferenceAcceleratorOverrides"),
            2020,
            List.of("createdBy", "deploymentCircuitBreaker", "failedTasks", "rolloutState", "rolloutStateReason"),
            2021,
            List.of(
                    "deploymentController",
                    "enableExecuteCommand",
                    "platformFamily",
                    "ephemeralStorage",
                    "task.attributes",
                    "tasks[].attributes"),
            2024,
            List.of("availabilityZoneRebalancing", "currentServiceDeployment", "currentServiceRevisions"),
            2026,
            List.of("strategy", "bakeTimeInMinutes", "resetOnHealthyTask", "thresholdConfiguration"));

    @TestFactory
    Stream<DynamicTest> repliesHaveTheMembersAndTypesOfRecordedOnes() throws IOException {
        String reference = System.getProperty("steady.reference", "");
        assumeFalse(reference.isEmpty(), "steady.reference is not set");
        try (Stream<Path> files = Files.list(Path.of(reference, "recordings"))) {
            List<String> names = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".json") && !name.startsWith("SimulatePrincipalPolicy"))
                    .sorted()
                    .toList();
            assertThat(names).isNotEmpty();
            return names.stream().map(name -> dynamicTest(name, () -> compare(Path.of(reference, "recordings"), name)));
        }
    }

    private void compare(Path folder, String name) throws IOException {
        JsonNode recorded = Json.parse(Files.readString(folder.resolve(name)));
        JsonNode simulated = new LikeState(server.newAccount(1)).replyLike(name.split("[-.]", 2)[0], recorded);

        int year = yearOf(recorded);
        assertThat(onlyIn(recorded, simulated))
                .as("members that the simulator lacks")
                .isEmpty();
        assertThat(onlyIn(simulated, recorded))
                .as("members that ECS lacks")
                .filteredOn(member -> !wasGainedSince(year, member))
                .isEmpty();
    }

    /** The outermost members that only the first reply has, or has with another type, as "path type". */
    private static List<String> onlyIn(JsonNode reply, JsonNode other) {
        Map<String, JsonNodeType> theirs = shapeOf(other);
        return shapeOf(reply).entrySet().stream()
                .filter(member -> member.getValue() != theirs.get(member.getKey()))
                .filter(member -> !member.getKey().endsWith("[]") || theirs.containsKey(member.getKey()))
                .filter(member -> theirs.containsKey(member.getKey().replaceFirst("\\.[^.]*$", "")))
                .map(member -> member.getKey() + " " + member.getValue())
                .toList();
    }

    private static Map<String, JsonNodeType> shapeOf(JsonNode reply) {
        Map<String, JsonNodeType> shape = new TreeMap<>();
        addShape("", reply, shape);
        return shape;
    }

    private static void addShape(String path, JsonNode node, Map<String, JsonNodeType> shape) {
        shape.put(path, node.getNodeType());
        if (node.isArray()) {
            node.forEach(item -> addShape(path + "[]", item, shape));
        }
        node.forEachEntry((name, value) -> addShape(path + "." + name, value, shape));
    }

    private static boolean wasGainedSince(int year, String member) {
        return GAINED.entrySet().stream()
                .filter(gained -> gained.getKey() >= year)
                .flatMap(gained -> gained.getValue().stream())
                .anyMatch(ending -> member.contains("." + ending + " "));
    }

    /** The year of the latest time in a reply, which is the earliest in which it can have been recorded. */
    private static int yearOf(JsonNode recorded) {
        return Stream.of("createdAt", "registeredAt")
                .flatMap(field -> recorded.findValues(field).stream())
                .mapToInt(time -> Instant.ofEpochSecond(time.asLong())
                        .atZone(ZoneOffset.UTC)
                        .getYear())
                .max()
                .orElse(FIRST_YEAR);
    }
}
