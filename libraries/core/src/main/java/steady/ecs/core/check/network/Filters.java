package steady.ecs.core.check.network;

import java.util.List;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;

/** Whether security groups and network ACLs let a TCP connection through. */
record Filters(Network network) {
    /**
     * A connection that an interface makes.
     *
     * @param replyPorts those from which the caller picks its own
     */
    Path leaving(NetworkInterface from, Peer to, Ports ports, Ports replyPorts, Answer crossesSubnets) {
        return groups(from, false, to, ports)
                .then(Path.choose(
                        crossesSubnets,
                        acl(from.subnet(), false, to, ports).then(acl(from.subnet(), true, to, replyPorts)),
                        Path.OPEN));
    }

    /** A connection that is made to an interface. */
    Path entering(NetworkInterface to, Peer from, Ports ports, Ports replyPorts, Answer crossesSubnets) {
        return groups(to, true, from, ports)
                .then(Path.choose(
                        crossesSubnets,
                        acl(to.subnet(), true, from, ports).then(acl(to.subnet(), false, from, replyPorts)),
                        Path.OPEN));
    }

    /** The rules of all an interface's groups add up, and a reply always passes. */
    private Path groups(NetworkInterface location, boolean inbound, Peer peer, Ports ports) {
        List<Fact<SecurityGroup>> groups = network.groupIdsOf(location).stream()
                .map(network::securityGroup)
                .toList();
        if (groups.isEmpty()) {
            return Path.OPEN;
        }
        List<SecurityGroup> known =
                groups.stream().flatMap(group -> group.known().stream()).toList();
        Members<SecurityGroup.Rule> rules = Members.of(known)
                .flatMap(group -> inbound ? group.ingress() : group.egress())
                .orOthers(Answer.all(groups, Fact::exists).not());
        Answer passes = ports.forAll(
                rules.all().stream().map(rule -> rule.value().traffic().ports()).toList(),
                port -> rules.anyMatch(rule -> rule.matches(peer, port)));
        return new Path(
                passes, known.stream().findFirst().map(first -> closedGroups(location, known, inbound, peer, ports)));
    }

    private static Obstacle closedGroups(
            NetworkInterface location, List<SecurityGroup> groups, boolean inbound, Peer peer, Ports ports) {
        String names = groups.stream().map(SecurityGroup::name).collect(Collectors.joining(" or "));
        String problem = inbound
                ? "No ingress rule of " + names + " admits TCP " + ports + " from " + peer.name()
                : "No egress rule of " + names + " lets TCP " + ports + " out to " + peer.name();
        String rule = "for " + ports + (inbound ? " from " : " to ") + peer.suggestion();
        return groups.get(0).isDefault()
                ? new Obstacle(
                        location.place(), problem, "Give " + location.place() + " a security group with a rule " + rule)
                : new Obstacle(
                        groups.get(0).place(), problem, "Add an " + (inbound ? "ingress" : "egress") + " rule " + rule);
    }

    private Path acl(Text subnet, boolean inbound, Peer peer, Ports ports) {
        return Path.through(network.subnet(subnet).flatMap(Subnet::acl), acl -> {
            String direction = inbound ? " in from " : " out to ";
            return Path.openIf(
                    NetworkAcl.allow(inbound ? acl.inbound() : acl.outbound(), peer, ports),
                    new Obstacle(
                            acl.place(),
                            "Network ACL " + acl.place() + " does not let TCP " + ports + direction + peer.name(),
                            "Allow " + ports + (inbound ? " inbound" : " outbound")
                                    + ", before any entry that denies it. A network ACL filters replies too"));
        });
    }
}
