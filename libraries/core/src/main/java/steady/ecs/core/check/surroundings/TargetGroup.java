package steady.ecs.core.check.surroundings;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;

/**
 * A target group, or a Classic Load Balancer, which has none.
 *
 * @param settings under the names that Elastic Load Balancing gives a target group's
 * @param hostPorts the fixed ones of every task that is known, any of which could answer a health check of an instance
 */
public record TargetGroup(Value settings, boolean isClassic, Members<Listener> listeners, Members<Text> hostPorts) {
    /**
     * A listener, or a rule of one, that forwards to the group.
     *
     * @param comesLater whether it nearly always comes after a service that does not wait for it, as one on a new load
     *     balancer does
     */
    public record Listener(
            Place place, Fact<LoadBalancer> loadBalancer, Answer existsBeforeTheService, boolean comesLater) {}

    /** It has an interface in each of its subnets. */
    public record LoadBalancer(Place place, List<NetworkInterface> interfaces) {}

    public Place place() {
        return settings.place();
    }

    /** A target group belongs to one load balancer at most, so any listener tells which. */
    public Fact<LoadBalancer> loadBalancer() {
        List<Fact<LoadBalancer>> named =
                listeners.certain().stream().map(Listener::loadBalancer).toList();
        return named.stream()
                .filter(balancer -> balancer.known().isPresent())
                .findFirst()
                .or(() -> named.stream().findFirst())
                .orElseGet(() -> new Fact.Unknown<>("the load balancer of " + place()));
    }
}
