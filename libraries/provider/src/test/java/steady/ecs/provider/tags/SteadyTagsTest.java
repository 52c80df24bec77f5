package steady.ecs.provider.tags;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.props;

import java.util.List;
import org.junit.jupiter.api.Test;

class SteadyTagsTest {
    @Test
    void fillsAPhaseValueToTheLimitAndNoFurther() {
        String fills = "b".repeat(256 - "drain_a_".length());

        assertThat(SteadyTags.pack("drain", List.of("a", fills, "c"))).containsExactly("drain_a_" + fills, "drain_c");
        assertThat(SteadyTags.pack("drain", List.of("aa", fills))).containsExactly("drain_aa", "drain_" + fills);
        assertThat(SteadyTags.pack("drain", List.of())).isEmpty();
    }

    /** Later releases must give the same hash: the first 32 digits of the SHA-256 of the normalised properties. */
    @Test
    void theConfigHashIgnoresSpellingNamesAndTags() {
        assertThat(SteadyTags.configHash(props("""
                {TaskDefinition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1', ServiceName: 'web',
                 DesiredCount: 2, LoadBalancers: [], Tags: [{Key: 'a'}]}"""))).isEqualTo("7edcfb2a8521f8463ed85762b96f25c8");
    }
}
