package steady.ecs.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TargetGroupsTest {
    private static final String WEB = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web-1/0123abcd";
    private static final String API = "arn:aws-cn:elasticloadbalancing:cn-north-1:111122223333:targetgroup/api/4567ef";

    @Test
    void everyGroupInAMessageIsNamedAndTheRestIsKept() {
        String message = "registered 1 targets in (target-group " + WEB + "),(target-group " + API + ") for $1";

        assertThat(TargetGroups.namesIn(message)).containsExactly("web-1", "api");
        assertThat(TargetGroups.withNamesForArns(message))
                .isEqualTo("registered 1 targets in (target-group web-1),(target-group api) for $1");
    }

    @Test
    void anotherArnBeforeAGroupsIsKept() {
        String role = "arn:aws:iam::111122223333:role/ecs";

        assertThat(TargetGroups.withNamesForArns(role + "," + WEB)).isEqualTo(role + ",web-1");
    }
}
