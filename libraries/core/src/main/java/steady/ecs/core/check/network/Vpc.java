package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;

/**
 * A VPC.
 *
 * @param blocks its IPv4 addresses
 * @param hasOwnDns no, or else unknown: a hosted zone, resolver rule or DHCP option set may change what AWS's names mean
 * @param defaultGroup the id of its default security group
 */
public record Vpc(
        Place place,
        Members<Text> blocks,
        Answer dnsSupport,
        Answer dnsHostnames,
        Answer hasOwnDns,
        Members<VpcEndpoint> endpoints,
        Text defaultGroup) {

    /** Private DNS names, of endpoints and of EFS, need both attributes. */
    public Path resolvesPrivateNames() {
        String off = dnsSupport.isNo() ? "EnableDnsSupport" : "EnableDnsHostnames";
        return Path.openIf(
                dnsSupport.and(dnsHostnames),
                new Obstacle(
                        place,
                        "VPC " + place + " has " + off + " off, so private DNS names do not resolve",
                        "Set " + off + ": true"));
    }
}
