package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.plan.TargetCheck;
import steady.ecs.core.check.fact.Value;

/** Tells the agent what the templates say about each service's real containers, and the report what becomes of them. */
final class ServiceContainers {
    /** Something that happened to a service's containers. The stack is spelt as in a stack event. */
    record Line(long seconds, String stack, String logicalId, String message) {}

    /** A port of a running container, and its address on loopback. */
    record Address(String stack, String logicalId, String container, int port, String address) {}

    private record Place(String stack, String logicalId) {}

    private final ContainerAgent agent;
    private final JsonNode typeConfiguration;
    private final Map<String, Place> placesByService = new LinkedHashMap<>();
    private final List<Line> lines = new ArrayList<>();

    /** The type configuration is the service type's. */
    ServiceContainers(ContainerAgent agent, JsonNode typeConfiguration, LongSupplier seconds, RehearsalReport report) {
        this.agent = agent;
        this.typeConfiguration = typeConfiguration;
        agent.listen((service, message) -> {
            Place place = placesByService.get(service);
            Line line = new Line(seconds.getAsLong(), place.stack(), place.logicalId(), message);
            lines.add(line);
            report.containerLine(line);
        });
    }

    /** The path is the root stack's name and the logical ids that lead to the service, joined by slashes. */
    void add(String path, JsonNode properties, String serviceArn) {
        int last = path.lastIndexOf('/');
        placesByService.put(
                ContainerAgent.nameOf(serviceArn), new Place(path.substring(0, last), path.substring(last + 1)));
        String soak = "/Convergence/SoakSeconds";
        agent.setSoak(
                serviceArn,
                Duration.ofSeconds(
                        properties.at(soak).asInt(typeConfiguration.at(soak).asInt())));
    }

    void putTargetGroup(String arn, Value properties) {
        agent.putTargetCheck(arn, TargetCheck.of(properties));
    }

    List<Line> lines() {
        return List.copyOf(lines);
    }

    List<Address> addresses() {
        List<Address> addresses = new ArrayList<>();
        placesByService.forEach((service, place) -> agent.addresses(service)
                .forEach(each -> addresses.add(
                        new Address(place.stack(), place.logicalId(), each.container(), each.port(), each.address()))));
        return addresses;
    }
}
