package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.Tag;

class TagTest extends SimulatorTestBase {
    private static final String SHOP = "arn:aws:ecs:us-east-1:123456789012:cluster/shop";

    private void tag(String arn, String key, String value) {
        ecs.tagResource(
                request -> request.resourceArn(arn).tags(tag -> tag.key(key).value(value)));
    }

    private List<Tag> tags(String arn) {
        return ecs.listTagsForResource(request -> request.resourceArn(arn)).tags();
    }

    @Test
    void reservedTagsDoNotCountTowardsTheLimitOfFifty() {
        account.putSystemTag(SHOP, "aws:cloudformation:stack-name", "shop");
        IntStream.range(0, 50).forEach(index -> tag(SHOP, "key" + index, "é"));
        tag(SHOP, "key0", "replaced");

        assertInvalid(() -> tag(SHOP, "another", ""), "maximum number of tags");
        assertInvalid(
                () -> ecs.untagResource(
                        request -> request.resourceArn(SHOP).tagKeys("key1", "aws:cloudformation:stack-name")),
                "reserved");
        assertThat(tags(SHOP)).hasSize(51);
        ecs.untagResource(request -> request.resourceArn(SHOP).tagKeys("key1"));
        assertThat(tags(SHOP)).hasSize(50);
    }

    @Test
    void refusesBadKeysAndValues() {
        assertInvalid(() -> tag(SHOP, "ids", "a,b"), "invalid characters");
        assertInvalid(() -> tag(SHOP, "k".repeat(129), ""), "between 1 and 128");
        assertInvalid(() -> tag(SHOP, "key", "v".repeat(257)), "between 0 and 256");
        assertInvalid(() -> tag(SHOP, "key", "Aws:value"), "reserved");
        assertThat(tags(SHOP)).isEmpty();
    }

    @Test
    void aShortArnNamesNoClusterAndCannotBeTagged() {
        account.useShortServiceArns(true);
        String arn = create("").serviceArn();

        assertThat(arn).endsWith(":service/web");
        assertThat(ecs.describeServices(request -> request.cluster("shop").services(arn))
                        .services())
                .hasSize(1);
        assertInvalid(() -> tag(arn, "key", ""), "Long arn format must be used for tagging operations");
    }

    @Test
    void tasksInheritTheirServicesTags() {
        createSteady("propagateTags: 'SERVICE', enableECSManagedTags: true, tags: [{key: 'team', value: 'shop'}]");

        assertThat(tags(running().get(0).arn()))
                .extracting(Tag::key)
                .containsExactlyInAnyOrder("team", "aws:ecs:clusterName", "aws:ecs:serviceName");
    }
}
