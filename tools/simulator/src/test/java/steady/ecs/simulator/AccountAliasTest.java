package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AccountAliasTest extends SimulatorTestBase {
    private static final String OURS = "arn:aws:ecs:us-east-1:111122223333:";

    @Test
    void repliesShowTheAliasAndRequestsMayUseIt() {
        account.showEcsArnsIn("111122223333");

        assertThat(createSteady("cluster: '" + OURS + "cluster/shop'").serviceArn())
                .isEqualTo(OURS + "service/shop/web");
        assertThat(account.call("ListClusters", "{}").at("/clusterArns/0").asText())
                .startsWith(OURS);
    }

    @Test
    void whatACallerStoresComesBackUnchanged() {
        account.showEcsArnsIn("111122223333");
        String value = OURS + "cluster/a arn:aws:ecs:us-east-1:123456789012:cluster/b";

        ecs.tagResource(request -> request.resourceArn(OURS + "cluster/shop")
                .tags(tag -> tag.key("peers").value(value)));

        assertThat(ecs.listTagsForResource(request -> request.resourceArn(OURS + "cluster/shop"))
                        .tags())
                .anyMatch(tag -> tag.value().equals(value));
    }
}
