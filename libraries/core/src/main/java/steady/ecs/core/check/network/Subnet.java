package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;

/**
 * A subnet.
 *
 * @param block its IPv4 addresses
 * @param acl absent if it has the default one, which allows everything
 * @param usesIpv6ForIpv4 whether it has no IPv4 addresses, or has DNS64 on
 */
public record Subnet(
        Place place,
        Text vpc,
        Text block,
        Zone zone,
        Fact<RouteTable> routeTable,
        Fact<NetworkAcl> acl,
        Answer usesIpv6ForIpv4) {}
