package steady.ecs.core.check.network;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A route table, without the local route that each has.
 *
 * @param isMain whether it is the VPC's main table, which a subnet uses for want of its own. That subnet is then its place.
 */
public record RouteTable(Place place, Text id, boolean isMain, Members<Route> routes) {
    /**
     * A route to an internet gateway, to a NAT gateway, or else to something whose far side is not modelled.
     *
     * @param destination an IPv4 block or a prefix list's id; absent for IPv6
     * @param isBlackhole whether its target has been deleted or detached
     */
    public record Route(Place place, Value destination, Value gateway, Value natGateway, boolean isBlackhole) {}

    String name() {
        return isMain ? "the VPC's main route table, which subnet " + place + " uses," : "route table " + place;
    }

    Answer hasIpv6Route() {
        return routes.anyMatch(route -> Answer.of(route.destination().isAbsent()));
    }

    /** The path to a public address, which could be any. For each, the route with the longest matching prefix is taken. */
    Path toPublicAddress(Function<Route, Path> follow, Path withoutRoute) {
        List<Member<Route>> broadestFirst = routes.all().stream()
                .filter(route -> !route.value().destination().isAbsent())
                .sorted(Comparator.comparingLong(
                        route -> -blockOf(route).map(AddressRange::size).orElse(0L)))
                .toList();
        List<Path> followed = broadestFirst.stream()
                .map(route -> route.value().isBlackhole() ? blackhole(route.value()) : follow.apply(route.value()))
                .toList();
        List<Path> paths = new ArrayList<>();
        for (long address : publicAddressesAtBoundaries(broadestFirst)) {
            Path path = withoutRoute;
            for (int i = 0; i < broadestFirst.size(); i++) {
                path = Path.choose(matches(broadestFirst.get(i), address), followed.get(i), path);
            }
            paths.add(path);
        }
        Answer isOpen = Unanimous.of(paths.stream().map(Path::isOpen).toList(), "the address of the destination");
        return new Path(isOpen, paths.get(0).obstacle()).unless(routes.hasOthers());
    }

    private Path blackhole(Route route) {
        return Path.blocked(new Obstacle(
                place,
                "The route for " + route.destination() + " in " + name() + " is a blackhole, since its target is gone",
                "Point it at a NAT gateway or an internet gateway that exists"));
    }

    private static Answer matches(Member<Route> route, long address) {
        Value destination = route.value().destination();
        Answer holds = blockOf(route)
                .map(block -> Answer.of(block.contains(address)))
                .orElseGet(() -> Fact.outside("prefix list", destination.text()).exists());
        return route.belongs().and(holds);
    }

    /** One address from each stretch of public addresses that the routes treat alike. */
    private static List<Long> publicAddressesAtBoundaries(List<Member<Route>> routes) {
        return Stream.concat(
                        AddressRange.NOT_PUBLIC.stream(), routes.stream().flatMap(route -> blockOf(route).stream()))
                .flatMap(block -> Stream.of(block.first(), block.last() + 1))
                .filter(AddressRange.EVERYTHING::contains)
                .filter(address -> AddressRange.NOT_PUBLIC.stream().noneMatch(block -> block.contains(address)))
                .distinct()
                .toList();
    }

    private static Optional<AddressRange> blockOf(Member<Route> route) {
        return AddressRange.of(route.value().destination().text());
    }
}
