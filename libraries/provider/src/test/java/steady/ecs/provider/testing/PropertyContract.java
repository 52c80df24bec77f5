package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Reply;

/** Every updatable property of a type reaches ECS, changes there, and is reset when it leaves the template. */
public abstract class PropertyContract {
    private static final int RANDOM_PAIRS = Boolean.getBoolean("steady.thorough") ? 25 : 3;

    private final PropertySamples samples;
    private final Schema schema;

    /** One resource in an account of its own. */
    private final class IsolatedResource implements AutoCloseable {
        final Account ecs = Handlers.ECS.newAccount(1);
        final ResourceDriver resource = new ResourceDriver(samples.handlers(), ecs);
        final ObjectNode minimal = samples.prepare(ecs);
        final List<ObjectNode> history = new ArrayList<>();

        /** Creates or updates, checks that there is no drift, and returns ECS's state. */
        ObjectNode apply(ObjectNode template) {
            Reply reply = history.isEmpty() ? resource.create(template) : resource.update(template);
            history.add(template);
            assertThat(reply.isSuccess())
                    .as("%s after %s", reply.message(), history)
                    .isTrue();
            assertThat(new Drift(schema)
                            .between(template, succeeded(resource.read()).model()))
                    .as("drift after %s", history)
                    .isEmpty();
            return samples.state(ecs);
        }

        void assertIs(ObjectNode state, ObjectNode fresh) {
            Stream<String> differences = Stream.concat(state.propertyStream(), fresh.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .filter(field -> !samples.exceptions(history).contains(field))
                    .filter(field -> !state.path(field).equals(fresh.path(field)))
                    .map(field -> field + " is " + state.path(field) + ", not " + fresh.path(field));
            List<String> found = differences.toList();
            assertThat(found).withFailMessage("%s after %s", found, history).isEmpty();
        }

        @Override
        public void close() {
            Handlers.ECS.remove(ecs);
        }
    }

    protected PropertyContract(PropertySamples samples) {
        this.samples = samples;
        this.schema = samples.schema();
    }

    @Test
    void everyUpdatablePathHasOneRowInTheResetTable() {
        assertThat(updatable())
                .allSatisfy(path -> assertThat(samples.resetUnits().stream().filter(unit -> Schema.isUnder(path, unit)))
                        .as(path)
                        .hasSize(1));
        assertThat(schema.paths().keySet()).containsAll(samples.resetUnits());
    }

    @Test
    void theManualSaysWhatRemovingEachPropertyDoes() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("steady.root"), "docs", "differences.md"));
        String table = page.substring(page.indexOf("## Removing a property"));

        assertThat(samples.resetUnits())
                .allSatisfy(unit -> assertThat(table).contains(unit.substring(unit.lastIndexOf('.') + 1) + "`"));
    }

    @Test
    void everyUpdatablePathHasTwoSampleValues() {
        for (String path : updatable()) {
            JsonNode first = Schema.at(samples.first(), path);
            JsonNode second = Schema.at(samples.second(), path);
            assertThat(first.isMissingNode() || second.isMissingNode())
                    .as("%s lacks a sample", path)
                    .isFalse();
            assertThat(first.equals(second))
                    .as("%s has equal samples", path)
                    .isEqualTo(samples.constant().contains(path));
        }
    }

    @TestFactory
    Stream<DynamicTest> setsChangesAndRemoves() {
        return updatable().stream().map(path -> dynamicTest(path, () -> setChangeAndRemove(path)));
    }

    @TestFactory
    Stream<DynamicTest> removesAsAWhole() {
        return samples.resetUnits().stream()
                .map(unit -> dynamicTest(unit, () -> {
                    try (IsolatedResource subject = new IsolatedResource();
                            IsolatedResource fresh = new IsolatedResource()) {
                        ObjectNode set = withSample(subject.minimal, unit);
                        ObjectNode before = subject.apply(set);
                        ObjectNode expected = fresh.apply(samples.madeValid(fresh.minimal));

                        assertThat((Object) before).isNotEqualTo(expected);
                        subject.assertIs(subject.apply(samples.madeValid(subject.minimal)), expected);
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> anUpdateEndsWhereACreateWouldAndCanBeReversed() {
        return LongStream.range(0, Long.getLong("steady.pairs", RANDOM_PAIRS))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> {
                    try (IsolatedResource subject = new IsolatedResource();
                            IsolatedResource fresh = new IsolatedResource()) {
                        SplittableRandom random = new SplittableRandom(seed);
                        ObjectNode a = randomTemplate(subject.minimal, random);
                        ObjectNode b = randomTemplate(subject.minimal, random);

                        ObjectNode createdA = subject.apply(a);
                        subject.assertIs(subject.apply(b), fresh.apply(b));
                        subject.assertIs(subject.apply(a), createdA);
                    }
                }));
    }

    private void setChangeAndRemove(String path) {
        try (IsolatedResource subject = new IsolatedResource()) {
            ObjectNode set = withSample(subject.minimal, unitOf(path));
            ObjectNode changed = samples.madeValid(Schema.setting(set, path, Schema.at(samples.second(), path)));
            ObjectNode without = samples.madeValid(without(set, path));

            ObjectNode before = subject.apply(without);
            assertHolds(subject.apply(set), samples.first(), path);
            assertHolds(subject.apply(changed), samples.second(), path);
            subject.apply(set);
            subject.assertIs(subject.apply(without), before);
        }
    }

    private static void assertHolds(JsonNode state, JsonNode sample, String path) {
        JsonNode live = Schema.at(state, EcsJson.pathOf(path));
        JsonNode declared = Schema.at(sample, path);
        if (declared.isArray()) {
            assertThat(live).as(path).containsExactlyInAnyOrderElementsOf(declared);
        } else {
            assertThat((Object) live).as(path).isEqualTo(declared);
        }
    }

    private ObjectNode withSample(ObjectNode minimal, String unit) {
        return samples.madeValid(Schema.setting(minimal, unit, Schema.at(samples.first(), unit)));
    }

    /** Removes a path, or the nearest thing around it that can go. */
    private ObjectNode without(ObjectNode template, String path) {
        String optional = path;
        while (!isOptional(optional) && !Schema.parentOf(optional).isEmpty()) {
            optional = Schema.parentOf(optional);
        }
        return Schema.setting(template, optional, MissingNode.getInstance());
    }

    /** About half of the properties, their values a mix of the two samples, some of their members left out. */
    private ObjectNode randomTemplate(ObjectNode minimal, SplittableRandom random) {
        ObjectNode template = minimal;
        for (String unit : samples.resetUnits()) {
            if (random.nextBoolean()) {
                template = Schema.setting(template, unit, Schema.at(samples.first(), unit));
                for (String path : updatable().stream()
                        .filter(leaf -> Schema.isUnder(leaf, unit))
                        .toList()) {
                    template = varied(template, path, random);
                }
            }
        }
        return samples.madeValid(template);
    }

    private ObjectNode varied(ObjectNode template, String path, SplittableRandom random) {
        if (random.nextBoolean()) {
            return Schema.setting(template, path, Schema.at(samples.second(), path));
        }
        return isOptional(path) && random.nextBoolean() ? without(template, path) : template;
    }

    private boolean isOptional(String path) {
        return !schema.isRequired(path) && !samples.needed().contains(path);
    }

    private String unitOf(String path) {
        return samples.resetUnits().stream()
                .filter(unit -> Schema.isUnder(path, unit))
                .findFirst()
                .orElseThrow();
    }

    private List<String> updatable() {
        List<String> fixed = Stream.of(
                        schema.listed("createOnlyProperties"),
                        schema.listed("readOnlyProperties"),
                        samples.testedApart())
                .flatMap(Collection::stream)
                .toList();
        return schema.leaves().stream()
                .filter(path -> fixed.stream().noneMatch(other -> Schema.isUnder(path, other)))
                .toList();
    }
}
