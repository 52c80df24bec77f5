package steady.ecs.cli.containers.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.simulator.support.Json;

class ContainerArgumentsTest {
    private static final ContainerArguments.Names NAMES = new ContainerArguments.Names() {
        @Override
        public String volume(String name) {
            return "volume";
        }

        @Override
        public Optional<String> container(String name) {
            return Optional.of("other");
        }

        @Override
        public Optional<String> linkAddress(String container) {
            return Optional.of("192.0.2.1");
        }
    };

    private static List<String> argumentsOf(boolean isPodman, String settings, Map<String, String> environment) {
        ContainerPlan container = new ContainerPlan(
                Json.parse("{" + settings.replace('\'', '"') + "}"),
                Optional.empty(),
                environment,
                Optional.of(64),
                Set.of(),
                List.of());
        return new ContainerArguments(new Engine("engine", isPodman, "amd64"), container, NAMES).forImage("id");
    }

    @Test
    void aTemplatesTextIsNeverAnArgumentOfItsOwnBeforeTheOptionsEnd() {
        String settings =
                "'user': '--privileged', 'workingDirectory': '--privileged', 'entryPoint': ['--privileged', '-v'], 'command': ['/:/host']";

        List<String> arguments =
                argumentsOf(true, settings, Map.of("AWS_SECRET_ACCESS_KEY", "", "--privileged", "a b"));

        assertThat(arguments)
                .doesNotContain("--privileged")
                .contains(
                        "--user=--privileged", "--env=AWS_SECRET_ACCESS_KEY=", "--env=--privileged=a b", "--memory=64m")
                .endsWith("--entrypoint=--privileged", "--", "id", "-v", "/:/host");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'mountPoints': [{'containerPath': '/data:O,upperdir=/etc'}]",
                "'mountPoints': [{'containerPath': '/data,type=bind,source=/'}]",
                "'mountPoints': [{'containerPath': 'data'}]",
                "'linuxParameters': {'tmpfs': [{'containerPath': '/tmp:dev', 'size': 1}]}",
                "'linuxParameters': {'capabilities': {'drop': ['A,B']}}",
                "'links': ['db:host:host-gateway']",
                "'command': ['a\\u0000b']"
            })
    void textThatCouldBecomeAnotherFieldIsRefused(String settings) {
        assertThatThrownBy(() -> argumentsOf(true, "'name': 'web', " + settings, Map.of()))
                .isInstanceOf(ContainersFailedException.class)
                .hasMessageStartingWith("Container web is refused: ");
    }

    @Test
    void neitherEngineMayPassOnTheUsersProxy() {
        assertThat(argumentsOf(true, "", Map.of())).contains("--http-proxy=false");
        assertThat(argumentsOf(false, "", Map.of("NO_PROXY", "own")))
                .contains("--env=HTTPS_PROXY=", "--env=https_proxy=", "--env=NO_PROXY=own")
                .doesNotContain("--env=NO_PROXY=", "--http-proxy=false");
    }
}
