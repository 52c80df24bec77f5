package steady.ecs.core.check.surroundings;

import java.util.List;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.Ports;

/** The ports on which a task is reached. */
public final class PortMappings {
    private PortMappings() {}

    public static Answer usesAwsvpc(Value taskDefinition) {
        return taskDefinition.get("NetworkMode").isOneOf("awsvpc");
    }

    /** Whether the instance forwards a host port to each container port. That is the default. */
    public static Answer usesBridge(Value taskDefinition) {
        return taskDefinition.get("NetworkMode").or("bridge").isOneOf("bridge");
    }

    /** The ports that a task takes on its instance or its own interface. An unknown one may stand for several. */
    public static List<Text> fixedHostPorts(Value taskDefinition) {
        Answer bridge = usesBridge(taskDefinition);
        return taskDefinition.get("ContainerDefinitions").items().stream()
                .flatMap(container -> container.get("PortMappings").items().stream())
                .flatMap(mapping -> bridge.isYes()
                        ? Stream.of(mapping.get("HostPort"))
                        : Stream.of(mapping.get("HostPort"), mapping.get("ContainerPort")))
                .filter(port -> !port.isAbsent() && !port.is("0").isYes())
                .map(Value::text)
                .toList();
    }

    /** Where a load balancer sends traffic for a container's port. It is absent if no mapping has that port. */
    public static Fact<Ports> trafficPorts(Value taskDefinition, Value containerName, Value containerPort) {
        Answer bridge = usesBridge(taskDefinition);
        if (!bridge.isYes()) {
            return bridge.isNo()
                    ? new Fact.Known<>(Ports.of(containerPort.text()))
                    : new Fact.Unknown<>(bridge.needs());
        }
        Members<Value> mappings = Members.of(
                        taskDefinition.get("ContainerDefinitions").items())
                .filter(container -> container.get("Name").text().equalTo(containerName.text()))
                .flatMap(container -> Members.of(container.get("PortMappings").items()))
                .filter(mapping -> mapping.get("ContainerPort").text().equalTo(containerPort.text()));
        if (mappings.certain().isEmpty()) {
            return mappings.isEmpty().isYes()
                    ? new Fact.Absent<>()
                    : new Fact.Unknown<>(mappings.isEmpty().needs());
        }
        if (mappings.all().size() > 1) {
            return new Fact.Unknown<>("which mapping of port " + containerPort + " ECS registers");
        }
        Value hostPort = mappings.certain().get(0).get("HostPort").or("0");
        return new Fact.Known<>(hostPort.is("0").isYes() ? Ports.EPHEMERAL : Ports.of(hostPort.text()));
    }
}
