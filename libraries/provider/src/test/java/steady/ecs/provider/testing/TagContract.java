package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.simulator.Account;

/** The rules for tags, which are the same on both types. */
public abstract class TagContract {
    private static final String REQUEST = "steady:request";
    private static final String HASH = "steady:config-hash";

    private final PropertySamples samples;
    private final Account ecs = Handlers.ECS.newAccount(1);
    private final ResourceDriver resource;
    private final ObjectNode minimal;
    private final String change;

    /** @param change a change of properties that is no change of tags */
    protected TagContract(PropertySamples samples, String change) {
        this.samples = samples;
        this.resource = new ResourceDriver(samples.handlers(), ecs);
        this.minimal = samples.prepare(ecs);
        this.change = change;
    }

    @AfterEach
    void closeAccount() {
        Handlers.ECS.remove(ecs);
    }

    @Test
    void mergesStackAndResourceTagsAndTheResourcesWin() {
        resource.stackTags(Map.of("team", "stack", "cost", "42"));
        succeeded(resource.create(tagged(Map.of("team", "resource"))));
        assertThat(users()).isEqualTo(Map.of("team", "resource", "cost", "42"));

        succeeded(resource.update(minimal));
        assertThat(users()).isEqualTo(Map.of("team", "stack", "cost", "42"));

        succeeded(resource.stackTags(Map.of("cost", "43")).update(minimal));
        assertThat(users()).isEqualTo(Map.of("cost", "43"));
    }

    @Test
    void aChangeOfTagsWritesOnlyTags() {
        succeeded(resource.create(tagged(Map.of("a", "1", "b", "2"))));
        String hash = live().get(HASH);
        ecs.clearCalls();

        succeeded(resource.update(tagged(Map.of("a", "9"))));

        assertThat(EcsJson.writes(ecs)).containsOnly("TagResource", "UntagResource");
        assertThat(users()).isEqualTo(Map.of("a", "9"));
        assertThat(live()).containsEntry(HASH, hash);
    }

    @Test
    void leavesTheTagsOfOthersAndOfAws() {
        succeeded(resource.create(tagged(Map.of("a", "1"))));
        tagAsSomeoneElse("scanner");
        ecs.putSystemTag(arn(), "aws:cloudformation:stack-name", "old");

        succeeded(resource.update(minimal));

        assertThat(users()).containsOnlyKeys("scanner", "aws:cloudformation:stack-name");
    }

    @Test
    void aReadHidesSteadysTagsAndThoseOfAws() {
        succeeded(resource.create(tagged(Map.of("a", "1"))));
        ecs.putSystemTag(arn(), "aws:cloudformation:stack-name", "old");

        assertThat(live()).containsKeys(REQUEST, HASH);
        assertThat(resource.read().model().get("Tags")).containsExactly(props("{Key: 'a', Value: '1'}"));
    }

    @Test
    void passesOverSystemTagsAmongTheStacks() {
        succeeded(resource.stackTags(Map.of("aws:servicecatalog:productArn", "x", "a", "1"))
                .create(minimal));

        assertThat(users()).containsOnlyKeys("a");
    }

    @Test
    void theConfigHashFollowsTheProperties() {
        succeeded(resource.create(minimal));
        Map<String, String> created = live();

        succeeded(resource.update(with(minimal, change)));
        assertThat(live().get(HASH)).matches("[0-9a-f]{32}").isNotEqualTo(created.get(HASH));
        assertThat(live().get(REQUEST)).matches("[0-9a-f]{32}").isNotEqualTo(created.get(REQUEST));

        succeeded(resource.update(minimal));
        assertThat(live()).containsEntry(HASH, created.get(HASH));
    }

    @ParameterizedTest
    @ValueSource(ints = {48, 49, 50})
    void usersTagsComeFirstWithinTheLimit(int count) {
        succeeded(resource.create(tagged(many("a", count))));
        assertThat(users()).isEqualTo(many("a", count));

        succeeded(resource.update(with(tagged(many("b", count)), change)));
        assertThat(users()).isEqualTo(many("b", count));
        assertThat(live()).hasSize(50);
        succeeded(resource.delete());
    }

    @Test
    void steadysTagsGiveWayWhenTheUsersGrowAndReturnWhenTheyShrink() {
        succeeded(resource.create(minimal));
        succeeded(resource.update(with(minimal, change)));

        succeeded(resource.update(tagged(many("a", 50))));
        assertThat(live()).isEqualTo(many("a", 50));

        succeeded(resource.update(minimal));
        assertThat(live()).containsKeys(REQUEST, HASH, SteadyTags.OWNER, SteadyTags.UPDATE, SteadyTags.TEMPLATE);
        assertThat(users()).isEmpty();
    }

    @Test
    void refusesMoreTagsThanFitBeforeWritingAny() {
        resource.stackTags(Map.of("cost", "42"));
        assertThat(failed(resource.create(tagged(many("a", 50))), "InvalidRequest"))
                .contains("51 tags");
        assertThat(EcsJson.writes(ecs)).isEmpty();

        succeeded(resource.create(minimal));
        tagAsSomeoneElse("scanner");
        ecs.clearCalls();
        assertThat(failed(resource.update(with(tagged(many("a", 49)), change)), "InvalidRequest"))
                .contains("others added", "51 tags");
        assertThat(EcsJson.writes(ecs)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{Key: 'steady:request', Value: 'x'} | steady:request is reserved",
                "{Key: 'AWS:thing', Value: 'x'}      | AWS:thing is reserved",
                "{Key: 'a*b', Value: 'x'}            | the key a*b may hold only",
                "{Key: 'b', Value: 'x,y'}            | the value of b may hold only",
                "{Value: 'x'}                        | needs a Key"
            })
    void refusesABadTagBeforeWritingAnythingAndRollsBackFromIt(String tag, String cause) {
        succeeded(resource.create(tagged(Map.of("a", "1"))));
        ecs.clearCalls();

        assertThat(failed(resource.update(with(with(minimal, change), "{Tags: [" + tag + "]}")), "InvalidRequest"))
                .contains(cause);
        assertThat(EcsJson.writes(ecs)).isEmpty();

        succeeded(resource.rollBack());
        assertThat(users()).containsOnlyKeys("a");
    }

    @Test
    void takesTheLongestKeyAndValueAndNoLonger() {
        assertThat(failed(resource.create(tagged(Map.of("é".repeat(129), ""))), "InvalidRequest"))
                .contains("128");
        assertThat(failed(resource.create(tagged(Map.of("a", "é".repeat(257)))), "InvalidRequest"))
                .contains("256");

        Map<String, String> longest = Map.of("é".repeat(128), "é".repeat(256), "empty", "");
        succeeded(resource.create(tagged(longest)));
        assertThat(users()).isEqualTo(longest);
    }

    @Test
    void rollsBackFromATagThatAPolicyDenied() {
        succeeded(resource.create(tagged(Map.of("a", "1"))));
        ecs.denyTagKeys("secret"::equals);

        failed(resource.update(tagged(Map.of("secret", "x"))), "AccessDenied");
        succeeded(resource.rollBack());

        assertThat(users()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void worksWhereAPolicyDeniesSteadysTags() {
        ecs.denyTagKeys(key -> key.startsWith("steady:"));

        goThroughALifeCycle();

        assertThat(resource.log()).anyMatch(line -> line.contains("Going on without") && line.contains(HASH));
    }

    @Test
    void writesNoneOfItsOwnTagsWhenTheyAreTurnedOff() {
        resource.typeConfiguration("{BookkeepingTags: false}");

        goThroughALifeCycle();

        assertThat(ecs.calls()).noneMatch(call -> call.request().toString().contains("steady:"));
    }

    @Test
    void worksWithoutPermissionToTagIfTheTemplateHasNoTags() {
        ecs.deny("ecs:TagResource", "ecs:UntagResource");

        succeeded(resource.create(minimal));
        succeeded(resource.update(with(minimal, change)));
        assertThat(live()).isEmpty();
        succeeded(resource.delete());
    }

    private void goThroughALifeCycle() {
        succeeded(resource.create(tagged(Map.of("a", "1"))));
        ObjectNode created = samples.state(ecs);

        succeeded(resource.update(with(tagged(Map.of("b", "2")), change)));
        assertThat(live()).isEqualTo(Map.of("b", "2"));

        succeeded(resource.rollBack());
        assertThat((Object) samples.state(ecs)).isEqualTo(created);
        succeeded(resource.delete());
    }

    private ObjectNode tagged(Map<String, String> tags) {
        ObjectNode template = minimal.deepCopy();
        ArrayNode list = template.putArray("Tags");
        tags.forEach((key, value) -> list.addObject().put("Key", key).put("Value", value));
        return template;
    }

    private static Map<String, String> many(String prefix, int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(number -> prefix + number, String::valueOf));
    }

    private void tagAsSomeoneElse(String key) {
        ecs.call("TagResource", props("{resourceArn: '" + arn() + "', tags: [{key: '" + key + "', value: 'x'}]}"));
    }

    private String arn() {
        JsonNode described = samples.describe(ecs);
        return described.path("serviceArn").asText(described.path("clusterArn").asText());
    }

    private Map<String, String> live() {
        return EcsJson.tagsOf(samples.describe(ecs));
    }

    private Map<String, String> users() {
        Map<String, String> tags = live();
        tags.keySet().removeIf(key -> key.startsWith("steady:"));
        return tags;
    }
}
