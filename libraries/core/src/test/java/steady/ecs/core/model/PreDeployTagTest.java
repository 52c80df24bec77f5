package steady.ecs.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.Service;

/** Later releases read these texts, so they are written out here. */
class PreDeployTagTest {
    private static final Instant CREATED = Instant.ofEpochSecond(1_700_000_000);

    @Test
    void theFormatIsKeptAndMayGainMembers() {
        String value = "state=failed at=1800000000 task=0a1b cause=container-exited";
        PreDeployTag tag = new PreDeployTag(
                PreDeployTag.State.FAILED, Instant.ofEpochSecond(1_800_000_000), "0a1b", "container-exited");

        assertThat(tag.toTag()).isEqualTo(Map.of("steady:pre-deploy", value));
        assertThat(read(value)).contains(tag);
        assertThat(read(value + " later=yes")).contains(tag);
        assertThat(read("state=other at=1 task= cause=")).isEmpty();
        assertThat(tag.mayBeLaunching(tag.at())).isFalse();
    }

    @Test
    void aCreatesTagHasTheServicesTimeAndHidesNothingAfterAnHour() {
        PreDeployTag tag = read("state=started at=0 task= cause=").orElseThrow();

        assertThat(PreDeployTag.AT_CREATION.toTag()).containsValue("state=started at=0 task= cause=");
        assertThat(tag.mayBeLaunching(CREATED.plusSeconds(3599))).isTrue();
        assertThat(tag.mayBeLaunching(CREATED.plusSeconds(3600))).isFalse();
    }

    @Test
    void servicesWhoseLongNamesDifferOnlyAtTheEndDoNotShareTheirTasks() {
        String name = "w".repeat(254);

        assertThat(PreDeployTasks.startedBy("web")).isEqualTo("steady-pre-deploy/web");
        assertThat(PreDeployTasks.startedBy(name + "a"))
                .matches("[\\w/-]{1,128}")
                .isNotEqualTo(PreDeployTasks.startedBy(name + "b"));
    }

    private static Optional<PreDeployTag> read(String value) {
        return PreDeployTag.of(Service.builder()
                .createdAt(CREATED)
                .tags(tag -> tag.key("steady:pre-deploy").value(value))
                .build());
    }
}
