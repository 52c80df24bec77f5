package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ServiceRule.CONFLICTING_SETTINGS;
import static steady.ecs.core.check.rules.ServiceRule.NO_ROOM_TO_ROLL;

import java.util.List;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.model.RollingLimits;

/** Whether a service's deployment settings go together. */
record RolloutChecks(Value service, Value configuration, Results results) {
    static void run(Surroundings surroundings, Results results) {
        Value service = surroundings.service();
        RolloutChecks checks = new RolloutChecks(service, service.get("DeploymentConfiguration"), results);
        checks.percentagesLeaveRoom();
        checks.canRebalance();
        checks.belongsToStrategy("LinearConfiguration", "LINEAR");
        checks.belongsToStrategy("CanaryConfiguration", "CANARY");
        checks.fitsController();
    }

    /** Whether the deployment that is about to begin can replace the service's healthy tasks. */
    static List<CheckResult> hasRoomToRoll(Surroundings surroundings) {
        return surroundings.plan().flatMap(PlannedService::rollingLimits).stream()
                .map(limits -> hasRoom(limits, surroundings.service().place()))
                .toList();
    }

    private static CheckResult hasRoom(RollingLimits limits, Place place) {
        return NO_ROOM_TO_ROLL.failIf(
                Answer.of(limits.leaveNoRoom()),
                place,
                "The deployment has no room to roll: " + limits.describe() + ".",
                Cause.NO_ROOM_TO_ROLL.fix());
    }

    private void percentagesLeaveRoom() {
        Answer rolls = Settings.hasController(service, "ECS")
                .and(Settings.isDaemon(service).not())
                .and(configuration.get("Strategy").or("ROLLING").is("ROLLING"));
        Value minimum = configuration.get("MinimumHealthyPercent").or("100");
        Value maximum = configuration.get("MaximumPercent").or("200");
        Answer areBoth100 = minimum.is("100").and(maximum.is("100"));
        results.failIf(
                NO_ROOM_TO_ROLL,
                rolls.and(areBoth100),
                maximum,
                "MinimumHealthyPercent and MaximumPercent are both 100, so a deployment could neither stop a task nor add one.",
                Cause.NO_ROOM_TO_ROLL.fix());
        List<Integer> numbers = Stream.of(
                        minimum, maximum, service.get("DesiredCount").or("1"))
                .flatMap(value -> value.wholeNumber().stream().boxed())
                .toList();
        // The first deployment has no tasks to replace, so only a later one hangs.
        if (rolls.isYes() && areBoth100.isNo() && numbers.size() == 3) {
            RollingLimits limits = new RollingLimits(numbers.get(0), numbers.get(1), numbers.get(2));
            results.add(hasRoom(limits, maximum.place()).asWarning());
        }
    }

    private void canRebalance() {
        Answer constrainsZones = service.get("PlacementConstraints")
                .anyItem(
                        constraint -> constraint.get("Expression").text().matches(new Text("*ecs.availability-zone*")));
        rebalancingExcludes(
                "a MaximumPercent of 100", configuration.get("MaximumPercent").isNumberThat(percent -> percent <= 100));
        rebalancingExcludes("the DAEMON scheduling strategy", Settings.isDaemon(service));
        rebalancingExcludes(
                "the EXTERNAL launch type", service.get("LaunchType").is("EXTERNAL"));
        rebalancingExcludes("a Classic Load Balancer", Settings.hasClassicLoadBalancer(service));
        rebalancingExcludes("a placement constraint on the zone", constrainsZones);
    }

    private void rebalancingExcludes(String feature, Answer isUsed) {
        Value rebalancing = service.get("AvailabilityZoneRebalancing");
        results.failIf(
                CONFLICTING_SETTINGS,
                rebalancing.is("ENABLED").and(isUsed),
                rebalancing,
                "AvailabilityZoneRebalancing does not work with " + feature + ".",
                "Set it to DISABLED.");
    }

    private void belongsToStrategy(String key, String strategy) {
        results.failIf(
                CONFLICTING_SETTINGS,
                configuration
                        .get(key)
                        .isSet()
                        .and(configuration.get("Strategy").is(strategy).not()),
                configuration.get(key),
                key + " is only for the " + strategy + " deployment strategy.",
                "Remove it, or set Strategy to " + strategy + ".");
    }

    /** These are warnings, since AWS documents the refusals only for a change of controller. */
    private void fitsController() {
        Value controller = service.get("DeploymentController", "Type");
        for (String flag : List.of(
                "DeploymentConfiguration.DeploymentCircuitBreaker.Enable",
                "DeploymentConfiguration.Alarms.Enable",
                "ServiceConnectConfiguration.Enabled")) {
            Settings.at(service, flag)
                    .forEach(value -> results.warnIf(
                            CONFLICTING_SETTINGS,
                            value.isTrue(false)
                                    .and(Settings.hasController(service, "ECS").not()),
                            value,
                            flag + " is true, which the " + controller + " deployment controller does not support.",
                            "Remove it, or use the ECS controller."));
        }
        results.warnIf(
                CONFLICTING_SETTINGS,
                controller
                        .is("CODE_DEPLOY")
                        .and(service.get("LoadBalancers").isSet().not()),
                controller,
                "The CODE_DEPLOY deployment controller needs a load balancer.",
                "Add LoadBalancers, or use the ECS controller.");
    }
}
