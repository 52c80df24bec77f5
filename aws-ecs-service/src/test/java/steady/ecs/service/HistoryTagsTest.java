package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.service.model.ServiceProperties;

/** Later releases read steady:template and steady:update, so their format is fixed. */
class HistoryTagsTest {
    private final List<Property> tracked = ServiceProperties.tracked();
    private final UpdateHistory empty = UpdateHistory.none(tracked);

    @Test
    void noTwoPropertiesShareAnId() {
        assertThat(tracked.stream()
                        .map(property ->
                                empty.start(fargate(""), List.of(property)).sent()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aTemplateThatDeclaresEverythingFitsInATag() {
        ObjectNode everything = Json.object();
        tracked.forEach(property -> Json.put(everything, property.path(), TextNode.valueOf("value")));

        assertThat(empty.tagsOnSuccess(
                                empty.start(everything, tracked).withDeployment("ecs-svc/1234567890123456789"),
                                everything,
                                List.of())
                        .values())
                .allMatch(value -> value.length() <= SteadyTags.VALUE_LIMIT && value.matches("[\\w =/-]+"));
    }

    @Test
    void theValuesAreThoseThatReleasesHaveStored() {
        assertThat(empty.tagsOnSuccess(
                        empty.start(fargate(""), List.of(ServiceProperties.DESIRED_COUNT)), fargate(""), List.of()))
                .isEqualTo(Map.of(
                        "steady:update",
                        "to=2f051afca106 state=finished sent=mf deployment=",
                        "steady:template",
                        "4Sm6pfIj59aOcjmf1HNeOpNfM3ko"));
    }
}
