package steady.ecs.core.check.rules;

import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.InstanceGroup;
import steady.ecs.core.check.surroundings.InstanceType;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.TaskSize;

/**
 * Something that each task takes from its instance, and of which an instance has only so much.
 *
 * @param place where the task asks for it
 * @param description completes "each task"
 * @param offer how much of it an instance of a group has, given the name of its type
 * @param remedy how to need less of it, as the start of a sentence
 */
record Reservation(
        Symptom.Kind shortage,
        Place place,
        Amount amount,
        String description,
        BiFunction<InstanceGroup, Value, Amount> offer,
        String remedy) {

    private static final int UNITS_IN_A_VCPU = 1024;

    /** The system keeps some of the memory. That is taken to be at most one part in this many. */
    private static final int SYSTEM_SHARE = 8;

    /** Those that the service's tasks make, or may make. */
    static List<Reservation> of(Value service, Value definition) {
        return Stream.of(
                        memory(definition),
                        cpu(definition),
                        hostPort(definition),
                        networkInterface(definition),
                        wholeInstance(service))
                .filter(reservation -> reservation.amount.most() > 0)
                .toList();
    }

    /** How many tasks an instance of the group holds, if it is of the group's best type for this. */
    Amount tasksOnOneOf(InstanceGroup group) {
        return group.instanceTypes().stream()
                .map(type -> offer.apply(group, type).dividedBy(amount))
                .reduce(Amount.ZERO, Amount::max);
    }

    private static Reservation memory(Value definition) {
        Value own = taskSize(definition, "Memory");
        List<Value> parts =
                containers(definition).map(Reservation::reservedMemory).toList();
        // A reservation that is unknown may be absent, but the limit that then counts is no lower.
        Amount amount = Amount.choose(own.isSet(), Amount.of(own, TaskSize.mebibytes(own)), sum(parts));
        return new Reservation(
                Symptom.Kind.INSUFFICIENT_MEMORY,
                largest(own, parts),
                amount,
                "reserves " + amount.least() + " MiB of memory",
                (group, name) -> byType(name, Reservation::offeredMemory).minus(Amount.of(group.reservedMemory())),
                "Reserve less memory, or use a larger instance type");
    }

    private static Value reservedMemory(Value container) {
        return container.get(container.get("MemoryReservation").isAbsent() ? "Memory" : "MemoryReservation");
    }

    private static Amount offeredMemory(InstanceType type) {
        int nominal = type.mebibytes();
        return new Amount(
                nominal - nominal / SYSTEM_SHARE,
                nominal - 1L,
                List.of("how much of the memory of a " + type.name() + " its system keeps"));
    }

    private static Reservation cpu(Value definition) {
        Value own = taskSize(definition, "Cpu");
        List<Value> parts =
                containers(definition).map(container -> container.get("Cpu")).toList();
        Amount amount = Amount.choose(own.isSet(), Amount.of(own, TaskSize.cpuUnits(own)), sum(parts));
        return new Reservation(
                Symptom.Kind.INSUFFICIENT_CPU,
                largest(own, parts),
                amount,
                "reserves " + amount.least() + " CPU units",
                (group, name) -> byType(name, type -> Amount.exactly((long) type.vcpus() * UNITS_IN_A_VCPU)),
                "Reserve fewer CPU units, or use a larger instance type");
    }

    /** ECS ignores the task's own size on Windows instances. */
    private static Value taskSize(Value definition, String key) {
        return Settings.isWindows(definition).isYes() ? Value.absent(definition.place()) : definition.get(key);
    }

    private static Reservation hostPort(Value definition) {
        Value mode = definition.get("NetworkMode").or("bridge");
        Answer isBridged = mode.isOneOf("bridge", "default");
        Function<Value, Answer> isFixed = mapping ->
                mode.isOneOf("host").or(isBridged.and(mapping.get("HostPort").isNumberThat(port -> port > 0)));
        List<Value> mappings = Settings.at(definition, "ContainerDefinitions.PortMappings");
        Value port = mappings.stream()
                .filter(mapping -> isFixed.apply(mapping).isYes())
                .map(mapping -> mapping.get(isBridged.isYes() ? "HostPort" : "ContainerPort"))
                .findFirst()
                .orElse(mode);
        return new Reservation(
                Symptom.Kind.PORT_IN_USE,
                port.place(),
                oneIf(Answer.any(mappings, mapping -> mapping.isSet().and(isFixed.apply(mapping)))),
                port.isAbsent() ? "takes fixed host ports" : "takes host port " + port,
                (group, name) -> Amount.exactly(1),
                "Use bridge mode with no HostPort, or awsvpc mode");
    }

    private static Reservation networkInterface(Value definition) {
        Value mode = definition.get("NetworkMode");
        return new Reservation(
                Symptom.Kind.NO_NETWORK_INTERFACE,
                mode.place(),
                oneIf(PortMappings.usesAwsvpc(definition)),
                "takes a network interface (ENI)",
                (group, name) -> byType(name, Reservation::offeredInterfaces),
                "Use an instance type with more network interfaces");
    }

    /** The instance keeps one for itself. */
    private static Amount offeredInterfaces(InstanceType type) {
        int spare = type.networkInterfaces() - 1;
        return type.maySupportTrunking()
                ? Amount.atLeast(spare, List.of("the account setting awsvpcTrunking"))
                : Amount.exactly(spare);
    }

    private static Reservation wholeInstance(Value service) {
        Value constraints = service.get("PlacementConstraints");
        return new Reservation(
                Symptom.Kind.ATTRIBUTE_MISSING,
                constraints.place(),
                oneIf(constraints.anyItem(constraint -> constraint.get("Type").is("distinctInstance"))),
                "needs an instance of its own under distinctInstance",
                (group, name) -> Amount.exactly(1),
                "Remove that constraint");
    }

    private static Amount byType(Value name, Function<InstanceType, Amount> offer) {
        Fact<InstanceType> type = InstanceType.named(name);
        return type.known()
                .map(offer)
                .orElseGet(() -> Amount.atLeast(0, type.exists().needs()));
    }

    private static Stream<Value> containers(Value definition) {
        return definition.get("ContainerDefinitions").items().stream();
    }

    private static Amount sum(List<Value> parts) {
        return parts.stream().map(Amount::of).reduce(Amount.ZERO, Amount::plus);
    }

    private static Amount oneIf(Answer answer) {
        return Amount.choose(answer, Amount.exactly(1), Amount.ZERO);
    }

    private static Place largest(Value own, List<Value> parts) {
        return parts.stream()
                .filter(part -> own.isAbsent())
                .max(Comparator.comparingInt(part -> part.wholeNumber().orElse(0)))
                .orElse(own)
                .place();
    }
}
