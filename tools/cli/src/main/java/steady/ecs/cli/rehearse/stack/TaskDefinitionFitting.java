package steady.ecs.cli.rehearse.stack;

import static steady.ecs.cli.rehearse.stack.StandInFitting.texts;
import static steady.ecs.simulator.support.Json.at;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.scenario.FargateSize;

/** Fits a task definition's stand-ins to its other values. */
record TaskDefinitionFitting(JsonNode definition, StandInFitting fitting) {
    private static final Pattern SIZE = Pattern.compile("(\\d*\\.?\\d+) ?(vCPU|GB)?", Pattern.CASE_INSENSITIVE);
    private static final int LEAST_CONTAINER_MEMORY = 6;
    private static final int LEAST_WINDOWS_CPU = 1024;

    void check() {
        boolean suitsFargate = suitsFargate(definition);
        at(definition, "RequiresCompatibilities").forEach(each -> fitting.changeIf(!suitsFargate, each, "EC2"));
        boolean needsOwnNetwork = Stream.of("Links", "Hostname", "ExtraHosts", "DnsServers")
                        .anyMatch(key -> !inContainers(key).isEmpty())
                || portMappings().stream().anyMatch(this::translatesPort);
        fitting.changeIf(needsOwnNetwork, definition.path("NetworkMode"), "bridge");
        fitTaskSize();
        fitContainerSizes();
        fitPorts();
        fitNames();
        for (JsonNode limit : inContainers("Ulimits")) {
            boolean isAbove =
                    limit.path("SoftLimit").asLong() > limit.path("HardLimit").asLong();
            fitting.changeIf(
                    isAbove, limit.path("HardLimit"), limit.path("SoftLimit").asText());
            fitting.changeIf(
                    isAbove, limit.path("SoftLimit"), limit.path("HardLimit").asText());
        }
    }

    /** Whether Fargate could run it, if its size is one that Fargate has. */
    static boolean suitsFargate(JsonNode definition) {
        return definition.path("NetworkMode").asText().equals("awsvpc")
                && definition.has("Cpu")
                && definition.has("Memory")
                && at(definition, "PlacementConstraints").isEmpty()
                && at(definition, "Volumes.Host.SourcePath").isEmpty()
                && !texts(at(definition, "ContainerDefinitions.Privileged")).contains("true");
    }

    /** Takes the smallest size of Fargate's that holds the containers, which suits instances too. */
    private void fitTaskSize() {
        JsonNode cpu = definition.path("Cpu");
        JsonNode memory = definition.path("Memory");
        boolean isWindows =
                definition.at("/RuntimePlatform/OperatingSystemFamily").asText().startsWith("WINDOWS");
        int neededCpu = Math.max(written("Cpu").sum(), isWindows ? LEAST_WINDOWS_CPU : 0);
        int neededMemory = Math.max(
                written("Memory").max().orElse(0), written("MemoryReservation").sum());
        List<FargateSize> sizes = FargateSize.all().stream()
                .filter(size -> fitting.isFree(cpu) ? size.cpu() >= neededCpu : isAbsentOr(cpu, size.cpu()))
                .filter(size ->
                        fitting.isFree(memory) ? size.memory() >= neededMemory : isAbsentOr(memory, size.memory()))
                .toList();
        fitting.among(
                cpu, sizes.stream().map(size -> String.valueOf(size.cpu())).toList());
        fitting.among(
                memory,
                sizes.stream()
                        .filter(size -> isAbsentOr(cpu, size.cpu()))
                        .map(size -> String.valueOf(size.memory()))
                        .toList());
        fitting.changeIf(units(cpu) < neededCpu, cpu, neededCpu);
        fitting.changeIf(units(memory) < neededMemory, memory, neededMemory);
    }

    private void fitContainerSizes() {
        int taskMemory = units(definition.path("Memory"));
        boolean hasTooMuchCpu = total("Cpu") > units(definition.path("Cpu"));
        boolean reservesTooMuch = total("MemoryReservation") > taskMemory;
        for (JsonNode container : at(definition, "ContainerDefinitions")) {
            JsonNode limit = container.path("Memory");
            JsonNode reservation = container.path("MemoryReservation");
            boolean isAboveLimit = reservation.asInt() > units(limit);
            fitting.changeIf(hasTooMuchCpu, container.path("Cpu"), 0);
            fitting.changeIf(limit.asInt() > taskMemory, limit, taskMemory);
            fitting.changeIf(reservesTooMuch || isAboveLimit, reservation, LEAST_CONTAINER_MEMORY);
            fitting.changeIf(isAboveLimit, limit, reservation.asText());
        }
    }

    private void fitPorts() {
        boolean mustMatch = definition.path("NetworkMode").asText().matches("awsvpc|host");
        for (JsonNode mapping : portMappings()) {
            JsonNode host = mapping.path("HostPort");
            fitting.changeIf(mustMatch, host, mapping.path("ContainerPort").asText());
            fitting.changeIf(mustMatch && host.asInt() != 0, mapping.path("ContainerPort"), host.asText());
        }
        List<JsonNode> taken = portMappings().stream()
                .map(mapping -> mapping.path(mustMatch ? "ContainerPort" : "HostPort"))
                .toList();
        int highest = taken.stream().mapToInt(JsonNode::asInt).max().orElse(0);
        for (int i = taken.size() - 1; i >= 0; i--) {
            fitting.changeIf(Collections.frequency(taken, taken.get(i)) > 1, taken.get(i), highest + 1);
        }
    }

    private void fitNames() {
        fitting.match(at(definition, "Volumes.Name"), at(definition, "ContainerDefinitions.MountPoints.SourceVolume"));
        for (JsonNode container : at(definition, "ContainerDefinitions")) {
            List<JsonNode> others = inContainers("Name").stream()
                    .filter(name -> !name.equals(container.path("Name")))
                    .toList();
            fitting.match(others, at(container, "DependsOn.ContainerName"));
            fitting.match(
                    others,
                    at(container, "Links").stream()
                            .map(link -> fitting.isFree(link)
                                    ? link
                                    : Values.text(link.asText().replaceFirst(":.*", "")))
                            .toList());
            fitting.match(others, at(container, "VolumesFrom.SourceContainer"));
        }
    }

    private boolean translatesPort(JsonNode mapping) {
        JsonNode host = mapping.path("HostPort");
        JsonNode port = mapping.path("ContainerPort");
        return host.asInt() != 0 && !host.equals(port) && !fitting.isFree(host) && !fitting.isFree(port);
    }

    private List<JsonNode> portMappings() {
        return inContainers("PortMappings");
    }

    private List<JsonNode> inContainers(String key) {
        return at(definition, "ContainerDefinitions." + key);
    }

    /** The containers' values of a size, apart from those that can still be changed. */
    private IntStream written(String size) {
        return inContainers(size).stream().filter(each -> !fitting.isFree(each)).mapToInt(JsonNode::asInt);
    }

    private int total(String size) {
        return inContainers(size).stream().mapToInt(JsonNode::asInt).sum();
    }

    private static boolean isAbsentOr(JsonNode size, int wanted) {
        return size.isMissingNode() || units(size) == wanted;
    }

    /** CPU units or MiB, which may be written as vCPUs or GB. A size that is absent sets no limit. */
    private static int units(JsonNode size) {
        Matcher number = SIZE.matcher(size.asText());
        return number.matches()
                ? (int) (Double.parseDouble(number.group(1)) * (number.group(2) == null ? 1 : 1024))
                : Integer.MAX_VALUE;
    }
}
