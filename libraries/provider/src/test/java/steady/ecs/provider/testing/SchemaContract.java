package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;

/** A type's schema takes whatever the native type's takes, and other people's resources work under it. */
public abstract class SchemaContract {
    private static final Set<String> CONSTRAINTS = Set.of(
            "type",
            "enum",
            "required",
            "minimum",
            "maximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "minItems",
            "maxItems",
            "uniqueItems",
            "pattern",
            "patternProperties");

    private final Handlers handlers;
    private final Schema schema;
    private final String nativeName;

    protected SchemaContract(Handlers handlers) {
        this.handlers = handlers;
        this.schema = new Schema(handlers.type().schema());
        this.nativeName = handlers.type().name().replace("Steady::", "AWS::");
    }

    /** The properties that the native type lacks. */
    protected abstract List<String> ownProperties();

    /** The time limits that the handlers keep to. */
    protected abstract Map<Action, Duration> timeouts();

    @Test
    void theHandlersKnowTheirTimeLimits() {
        assertThat(timeouts()).containsOnlyKeys(Action.CREATE, Action.UPDATE, Action.DELETE);
        timeouts()
                .forEach((action, limit) -> assertThat(handlers.type().timeout(action))
                        .as("%s", action)
                        .isEqualTo(limit));
    }

    @Test
    void hasExactlyTheNativePathsAndItsOwn() throws IOException {
        assertThat(schema.paths().keySet().stream()
                        .filter(path -> ownProperties().stream().noneMatch(own -> Schema.isUnder(path, own))))
                .containsExactlyInAnyOrderElementsOf(surface()
                        .get("paths")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .toList());
    }

    @Test
    void keepsTheNativeConstraintsAndAddsOnlyThoseOfEcs() throws IOException {
        JsonNode surface = surface();
        surface.get("paths").forEachEntry((path, theirs) -> {
            ObjectNode ours = schema.paths().get(path);
            theirs.forEachEntry((keyword, value) -> assertThat((Object) ours.get(keyword))
                    .as("%s %s", path, keyword)
                    .isEqualTo(value));
            CONSTRAINTS.stream()
                    .filter(keyword -> ours.has(keyword) && !theirs.has(keyword))
                    .forEach(keyword -> assertThat((Object) ours.get(keyword))
                            .as("%s %s", path, keyword)
                            .isEqualTo(surface.path("cfnLintPatches").path(path).get(keyword)));
        });
        assertThat(schema.root().path("required")).isEmpty();
    }

    @Test
    void replacesAndReturnsWhatTheNativeTypeDoes() throws IOException {
        JsonNode surface = surface();
        for (String list : List.of("createOnly", "conditionalCreateOnly", "readOnly")) {
            assertThat(schema.listed(list + "Properties"))
                    .as(list)
                    .containsExactlyInAnyOrderElementsOf(Json.texts(surface.get(list)));
        }
        assertThat(schema.listed("primaryIdentifier"))
                .containsExactly(surface.at("/primaryIdentifier/0").asText());
        assertThat(schema.listed("writeOnlyProperties").stream()
                        .filter(path -> !ownProperties().contains(path)))
                .isSubsetOf(Json.texts(surface.get("writeOnly")));
        surface.get("propertyTransform")
                .forEachEntry((path, transform) ->
                        assertThat(schema.transformOf(path)).as(path).isPresent());
    }

    @TestFactory
    Stream<DynamicTest> createsReadsAndDeletesOtherPeoplesResources() throws IOException {
        List<JsonNode> cases = Files.readAllLines(outside("steady.corpus", "resources.jsonl")).stream()
                .map(line -> Json.parse(line).orElseThrow())
                .filter(each -> each.get("type").asText().equals(nativeName))
                .toList();
        assertThat(cases).isNotEmpty();
        return cases.stream()
                .flatMap(each -> Stream.of(false, true)
                        .map(asStrings -> dynamicTest(
                                each.get("source").asText() + " " + each.get("logicalId")
                                        + (asStrings ? " as strings" : ""),
                                () -> createReadAndDelete((ObjectNode) each.get("properties"), asStrings))));
    }

    private void createReadAndDelete(ObjectNode properties, boolean asStrings) {
        Account ecs = Handlers.ECS.newAccount(1);
        try {
            ecs.assumeExternalResources();
            ecs.setDeregistrationDelay(Duration.ofSeconds(10));
            ResourceDriver resource = new ResourceDriver(handlers, ecs);
            Request request = Request.create(handlers.type().name(), properties)
                    .withCredentials(Credentials.of(ecs.accessKeyId()));
            Reply created = resource.start(asStrings ? request.withScalarsAsStrings() : request)
                    .run();
            assertThat(created.isSuccess())
                    .as("%s: %s", created.message(), properties)
                    .isTrue();

            assertThat(new Drift(schema)
                            .between(properties, succeeded(resource.read()).model()))
                    .isEmpty();

            succeeded(resource.delete());
            assertThat(ecs.tasksLeft()).isZero();
            failed(resource.read(), "NotFound");
        } finally {
            Handlers.ECS.remove(ecs);
        }
    }

    private JsonNode surface() throws IOException {
        return Json.parse(Files.readString(outside("steady.reference", "native-surface.json")))
                .orElseThrow()
                .get(nativeName);
    }

    private static Path outside(String property, String file) {
        String folder = System.getProperty(property, "");
        assumeFalse(folder.isEmpty(), property + " is not set");
        return Path.of(folder, file);
    }
}
