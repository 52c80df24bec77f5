package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Obstacle;
import steady.ecs.core.check.network.Path;
import steady.ecs.core.check.network.Ports;
import steady.ecs.core.check.network.Reachability;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TargetGroup;
import steady.ecs.core.check.surroundings.TargetGroup.LoadBalancer;
import steady.ecs.core.check.surroundings.TaskInterfaces;

/**
 * Whether a load balancer can register a service's tasks and reach them.
 *
 * @param entry an item of the service's {@code LoadBalancers}
 */
record TargetHealthChecks(Surroundings surroundings, Value entry, Fact<TargetGroup> group) {
    private static final String TRAFFIC_PORT = "traffic-port";

    List<CheckResult> run() {
        Members<NetworkInterface> targets = TaskInterfaces.of(surroundings).forReachingTasks();
        Fact<Ports> traffic = surroundings
                .taskDefinition()
                .known()
                .map(definition ->
                        PortMappings.trafficPorts(definition, entry.get("ContainerName"), entry.get("ContainerPort")))
                .orElseGet(() -> surroundings
                                .service()
                                .get("NetworkConfiguration")
                                .isSet()
                                .isYes()
                        ? new Fact.Known<>(Ports.of(entry.get("ContainerPort").text()))
                        : new Fact.Unknown<>(
                                surroundings.taskDefinition().exists().needs()));
        Ports trafficPorts = traffic.known()
                .orElseGet(() -> Ports.of(
                        Text.unknown("traffic", "of the tasks", traffic.exists().needs())));
        Value healthPort = setting("HealthCheckPort").or(TRAFFIC_PORT);
        Ports healthPorts = healthPort.is(TRAFFIC_PORT).isYes() ? trafficPorts : Ports.of(healthPort.text());

        List<CheckResult> results = new ArrayList<>();
        results.addAll(find(
                LoadBalancerRule.WRONG_VPC,
                targets,
                this::isInItsVpc,
                "cannot register its tasks",
                Symptom.Kind.TARGETS_NOT_REGISTERED));
        results.addAll(find(
                LoadBalancerRule.ZONE_NOT_ENABLED,
                targets,
                this::isInItsZones,
                "has no healthy task",
                Symptom.Kind.ZONE_NOT_ENABLED));
        results.addAll(find(
                LoadBalancerRule.TARGET_UNHEALTHY,
                targets,
                target -> reaches(target, healthPorts),
                "fails the load balancer's health check",
                Symptom.Kind.HEALTH_CHECK_TIMES_OUT));
        if (group.known().isPresent() && !healthPorts.equals(trafficPorts)) {
            surroundings
                    .taskDefinition()
                    .known()
                    .ifPresent(definition -> results.add(healthPortIsMapped(definition, healthPort, trafficPorts)));
            if (carriesTcp()) {
                new PathFindings(surroundings, LoadBalancerRule.TRAFFIC_PORT_CLOSED)
                        .of(targets, target -> reaches(target, trafficPorts), "would deploy, but get no requests")
                        .forEach(result -> results.add(result.asWarning()));
            }
        }
        return results;
    }

    private List<CheckResult> find(
            CheckRule rule,
            Members<NetworkInterface> targets,
            Function<NetworkInterface, Path> path,
            String consequence,
            Symptom.Kind kind) {
        return new PathFindings(surroundings, rule)
                .of(targets, path, consequence).stream()
                        .map(result -> result.shownAs(new Symptom(
                                kind,
                                group.known()
                                        .map(known -> known.place().resource())
                                        .orElse(""))))
                        .toList();
    }

    private Path isInItsVpc(NetworkInterface target) {
        Value vpc = setting("VpcId");
        return vpc.isAbsent()
                ? Path.OPEN
                : Path.openIf(
                        surroundings
                                .network()
                                .subnet(target.subnet())
                                .matches(subnet -> subnet.vpc().equalTo(vpc.text())),
                        new Obstacle(
                                vpc.place(),
                                "Target group " + vpc.place() + " is in another VPC than the tasks",
                                "Give both the same VPC"));
    }

    private Path isInItsZones(NetworkInterface target) {
        Network network = surroundings.network();
        return Path.through(
                balancer(),
                balancer -> Path.openIf(
                        Answer.any(
                                balancer.interfaces(),
                                node -> network.zoneOf(node.subnet()).isSameAs(network.zoneOf(target.subnet()))),
                        new Obstacle(
                                balancer.place(),
                                "Load balancer " + balancer.place() + " has no subnet in the tasks' Availability Zone",
                                "Give it a subnet in each zone that tasks run in")));
    }

    /** A target is healthy if any node of the load balancer reaches it. IPv6 is not modelled. */
    private Path reaches(NetworkInterface target, Ports usualPorts) {
        boolean isMoved = usualPorts.equals(Ports.EPHEMERAL)
                && Capacity.of(surroundings).instanceGroups().all().stream()
                        .anyMatch(each -> each.value().movesDynamicPorts());
        Ports ports = isMoved ? Ports.UNPRIVILEGED : usualPorts;
        Reachability reachability = new Reachability(surroundings.network());
        Answer overIpv6 = setting("IpAddressType").is("ipv6");
        if (group.known().isPresent() && !overIpv6.isNo()) {
            return Path.unknown("the IPv6 paths to the targets of "
                    + setting("IpAddressType").place());
        }
        return balancer()
                .known()
                .map(balancer -> Path.anyOf(
                        Members.of(balancer.interfaces()),
                        node -> reachability.between(node, target, ports, Ports.UNPRIVILEGED),
                        Path.OPEN))
                .orElseGet(() ->
                        reachability.fromUnknown("the load balancer", balancer().exists(), target, ports));
    }

    /** Outside the bridge network mode, a port that is not mapped still answers if a process listens on it. */
    private CheckResult healthPortIsMapped(Value definition, Value port, Ports traffic) {
        TargetGroup known = group.known().orElseThrow();
        Answer isOwn = Answer.any(PortMappings.fixedHostPorts(definition), port.text()::equalTo);
        String checks = "The health check of " + known.place() + " goes to port " + port + ", ";
        String service = surroundings.serviceSeenFrom(port.place());
        Symptom symptom =
                new Symptom(Symptom.Kind.HEALTH_CHECK_FAILS, known.place().resource());
        String fix = known.isClassic()
                ? "Check a host port that the task maps."
                : "Set HealthCheckPort to traffic-port, or to a port that the task maps.";
        Answer bridge = PortMappings.usesBridge(definition);
        boolean mayAnswer = !bridge.isYes()
                || !known.hostPorts().anyMatch(port.text()::equalTo).isNo()
                || (!traffic.equals(Ports.EPHEMERAL)
                        && !Capacity.of(surroundings)
                                .instanceGroups()
                                .hasOthers()
                                .isNo());
        Answer isUnmapped = isOwn.not().and(port.is(TRAFFIC_PORT).not()).and(bridge.or(Answer.of(carriesTcp())));
        String why = traffic.equals(Ports.EPHEMERAL)
                ? "but " + service + " has a dynamic host port."
                : "which the tasks of " + service + " do not map.";
        return LoadBalancerRule.HEALTH_PORT_UNMAPPED
                .failIf(isUnmapped, port.place(), checks + why, fix)
                .warningIf(mayAnswer)
                .shownAs(symptom);
    }

    /** A UDP target is checked over TCP, on a port of its own. */
    private boolean carriesTcp() {
        Value protocol = setting("Protocol");
        return Answer.any(List.of("UDP", "GENEVE", "QUIC"), protocol::is).isNo();
    }

    private Fact<LoadBalancer> balancer() {
        return group.flatMap(TargetGroup::loadBalancer);
    }

    private Value setting(String name) {
        return group.known()
                .map(TargetGroup::settings)
                .orElseGet(() -> Value.of(
                        Text.unknown(
                                "target group",
                                "of the health check",
                                group.exists().needs()),
                        entry.place()))
                .get(name);
    }
}
