package steady.ecs.cli.rehearse.stack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class EcsRequestTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void spellsPropertiesAsTheApiDoesAndLeavesTheUsersOwnTextAlone() throws IOException {
        ObjectNode properties = (ObjectNode) JSON.readTree("""
                {"Cpu": "256", "Volumes": [{"EFSVolumeConfiguration": {"FilesystemId": "fs-1"}}],
                 "ContainerDefinitions": [{"Cpu": "128", "Essential": "true", "DockerLabels": {"Size": "2"},
                   "Environment": [{"Name": "Timeout", "Value": "5"}]}]}""");

        assertThat(EcsRequest.of(properties)).isEqualTo(JSON.readTree("""
                {"cpu": "256", "volumes": [{"efsVolumeConfiguration": {"fileSystemId": "fs-1"}}],
                 "containerDefinitions": [{"cpu": 128, "essential": true, "dockerLabels": {"Size": "2"},
                   "environment": [{"name": "Timeout", "value": "5"}]}]}"""));
    }
}
