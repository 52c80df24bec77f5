package steady.ecs.core.check.rules;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Obstacle;
import steady.ecs.core.check.network.Path;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.surroundings.Surroundings;

/**
 * Turns the paths from, or to, each of a service's subnets into results: one for each obstacle. It is an error if no
 * subnet works, and a warning if some may, since tasks then fail only some of the time.
 */
record PathFindings(Surroundings surroundings, CheckRule rule) {
    /** The consequence follows the service's name, as in "cannot pull shop:2". */
    List<CheckResult> of(
            Members<NetworkInterface> locations, Function<NetworkInterface, Path> path, String consequence) {
        Members<Map.Entry<NetworkInterface, Path>> paths = locations.map(each -> Map.entry(each, path.apply(each)));
        Map<Obstacle, Set<String>> subnetsByObstacle = new LinkedHashMap<>();
        paths.certain()
                .forEach(each -> each.getValue()
                        .obstacle()
                        .ifPresent(obstacle -> subnetsByObstacle
                                .computeIfAbsent(obstacle, key -> new LinkedHashSet<>())
                                .add(surroundings.network().nameOf(each.getKey().subnet()))));
        if (subnetsByObstacle.isEmpty()) {
            return List.of(open(paths.allMatch(each -> each.getValue().isOpen())));
        }
        boolean someMayWork = !paths.anyMatch(each -> each.getValue().isOpen()).isNo();
        return subnetsByObstacle.entrySet().stream()
                .map(each ->
                        finding(each.getKey(), consequence, each.getValue()).warningIf(someMayWork))
                .toList();
    }

    /** The result of a check that found no obstacle. */
    CheckResult open(Answer isOpen) {
        return isOpen.isUnknown()
                ? new CheckResult.Unknown(rule, surroundings.service().place(), isOpen.needs())
                : new CheckResult.Pass();
    }

    private CheckResult finding(Obstacle obstacle, String consequence, Set<String> subnets) {
        String where = (subnets.size() == 1 ? " in subnet " : " in subnets ") + Phrases.listed(subnets);
        String service = surroundings.serviceSeenFrom(obstacle.place());
        return rule.failIf(
                Answer.YES,
                obstacle.place(),
                obstacle.problem() + ". So " + service + " " + consequence + where + ".",
                obstacle.fix() + ".");
    }
}
