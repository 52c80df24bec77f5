package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ServiceRule.CONFLICTING_SETTINGS;
import static steady.ecs.core.check.rules.ServiceRule.INVALID_DAEMON;
import static steady.ecs.core.check.rules.ServiceRule.NETWORK_MODE_MISMATCH;
import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_VALUE;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NOT_ON_FARGATE;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.Surroundings;

/** What ECS refuses when a service is created. */
record ServiceChecks(Value service, Answer onFargate, Results results) {
    static List<CheckResult> run(Surroundings surroundings) {
        Value service = surroundings.service();
        Results results = new Results();
        ServiceChecks checks =
                new ServiceChecks(service, Capacity.of(surroundings).onFargate(), results);
        ValueLimits.SERVICE.forEach(limit -> limit.check(service, results));
        surroundings
                .cluster()
                .known()
                .ifPresent(cluster -> ValueLimits.CLUSTER.forEach(limit -> limit.check(cluster.settings(), results)));
        checks.namesATaskDefinition();
        checks.fitsFargate();
        checks.hasPublicAddressOnlyOnFargate();
        checks.hasNoPlatformVersionOnEc2();
        checks.daemonIsSupported();
        checks.daemonHasNoCount();
        checks.roleHasAUse();
        Settings.knownAt(service, "LoadBalancers").forEach(checks::namesOneLoadBalancer);
        checks.placementIsConsistent();
        CapacityStrategyChecks.run(surroundings, results);
        RolloutChecks.run(surroundings, results);
        // Under the EXTERNAL controller, each task set brings its own task definition and network.
        results.addIf(Settings.hasController(service, "EXTERNAL").not(), ServiceFitChecks.run(surroundings));
        return results.all();
    }

    private void namesATaskDefinition() {
        results.failIf(
                INVALID_VALUE,
                Settings.hasController(service, "ECS")
                        .and(Answer.of(service.get("TaskDefinition").isAbsent())),
                service,
                "Service " + service.place() + " has no TaskDefinition.",
                "Name one.");
    }

    private void fitsFargate() {
        for (String key : List.of("PlacementConstraints", "PlacementStrategies")) {
            results.failIf(
                    NOT_ON_FARGATE,
                    onFargate.and(service.get(key).isSet()),
                    service.get(key),
                    "Service " + service.place() + " has " + key + ", which Fargate does not support.",
                    "Remove them. Fargate spreads tasks over the zones by itself.");
        }
        results.failIf(
                NOT_ON_FARGATE,
                onFargate.and(Settings.hasClassicLoadBalancer(service)),
                service.get("LoadBalancers"),
                "Service " + service.place() + " has a Classic Load Balancer, which Fargate does not support.",
                "Give a TargetGroupArn in place of LoadBalancerName.");
    }

    private void hasPublicAddressOnlyOnFargate() {
        Value launchType = service.get("LaunchType");
        Value address = service.get("NetworkConfiguration", "AwsvpcConfiguration", "AssignPublicIp");
        // The cluster's default strategy can be changed from outside its template.
        boolean leavesItToTheCluster =
                launchType.isAbsent() && service.get("CapacityProviderStrategy").isAbsent();
        results.add(NETWORK_MODE_MISMATCH
                .failIf(
                        address.is("ENABLED").and(onFargate.not()),
                        address.place(),
                        "AssignPublicIp is ENABLED, but service " + service.place() + " does not run on Fargate.",
                        "Remove it, or set LaunchType to FARGATE.")
                .warningIf(leavesItToTheCluster
                        || !Settings.hasController(service, "EXTERNAL").isNo()));
    }

    private void hasNoPlatformVersionOnEc2() {
        Value version = service.get("PlatformVersion");
        // LATEST is the default, which a caller may leave out of its request.
        results.add(CONFLICTING_SETTINGS
                .failIf(
                        service.get("LaunchType").is("EC2").and(version.isSet()),
                        version.place(),
                        "PlatformVersion is for Fargate, but the LaunchType is EC2.",
                        "Remove it.")
                .warningIf(!version.is("LATEST").isNo()));
    }

    private void daemonIsSupported() {
        Value strategy = service.get("SchedulingStrategy");
        Value maximum = service.get("DeploymentConfiguration", "MaximumPercent");
        daemonCannot(onFargate, strategy, "run on Fargate", "Set SchedulingStrategy to REPLICA, or run it on EC2.");
        daemonCannot(
                Settings.hasController(service, "ECS").not(),
                strategy,
                "use the " + service.get("DeploymentController", "Type") + " deployment controller",
                "Set SchedulingStrategy to REPLICA, or remove DeploymentController.");
        daemonCannot(
                maximum.isNumberThat(percent -> percent > 100).and(onFargate.not()),
                maximum,
                "have a MaximumPercent above 100",
                "Remove it.");
        for (String key : List.of("PlacementStrategies", "VolumeConfigurations")) {
            daemonCannot(service.get(key).isSet(), service.get(key), "have " + key, "Remove them.");
        }
    }

    /** ECS refuses the count, but Steady's own type leaves it out of the request. */
    private void daemonHasNoCount() {
        Value count = service.get("DesiredCount");
        results.warnIf(
                INVALID_DAEMON,
                Settings.isDaemon(service).and(count.isSet()).and(onFargate.not()),
                count,
                "A DAEMON service runs one task on each instance, so it cannot have a DesiredCount.",
                "Remove it.");
    }

    private void daemonCannot(Answer does, Value setting, String what, String fix) {
        results.failIf(
                INVALID_DAEMON,
                Settings.isDaemon(service).and(does),
                setting,
                "A DAEMON service cannot " + what + ".",
                fix);
    }

    private void roleHasAUse() {
        Value role = service.get("Role");
        Answer isOwnRole = role.isSet()
                .and(role.text().matches(new Text("*AWSServiceRoleForECS")).not());
        String fix = "Remove Role. ECS then uses its service-linked role.";
        results.failIf(
                CONFLICTING_SETTINGS,
                isOwnRole.and(service.get("LoadBalancers").isSet().not()),
                role,
                "A service without a load balancer cannot have a Role.",
                fix);
        results.failIf(
                CONFLICTING_SETTINGS,
                isOwnRole.and(service.get("NetworkConfiguration").isSet()),
                role,
                "A service in the awsvpc network mode cannot have a Role.",
                fix);
    }

    private void namesOneLoadBalancer(Value balancer) {
        Value group = balancer.get("TargetGroupArn");
        Value name = balancer.get("LoadBalancerName");
        String fix = "Give TargetGroupArn alone, or LoadBalancerName alone for a Classic Load Balancer.";
        results.failIf(
                CONFLICTING_SETTINGS,
                group.isSet().and(name.isSet()),
                name,
                "An item of LoadBalancers has both a TargetGroupArn and a LoadBalancerName.",
                fix);
        results.failIf(
                INVALID_VALUE,
                Answer.of(group.isAbsent() && name.isAbsent()),
                balancer,
                "An item of LoadBalancers has no TargetGroupArn and no LoadBalancerName.",
                fix);
    }

    private void placementIsConsistent() {
        for (Value constraint : Settings.knownAt(service, "PlacementConstraints")) {
            Value expression = constraint.get("Expression");
            Answer isNeedless = constraint.get("Type").is("distinctInstance").and(expression.isSet());
            results.failIf(
                    CONFLICTING_SETTINGS,
                    isNeedless,
                    expression,
                    "A distinctInstance placement constraint cannot have an Expression.",
                    "Remove it.");
        }
        for (Value strategy : Settings.knownAt(service, "PlacementStrategies")) {
            Value type = strategy.get("Type");
            Value field = strategy.get("Field");
            results.failIf(
                    CONFLICTING_SETTINGS,
                    type.is("random").and(field.isSet()),
                    field,
                    "A random placement strategy cannot have a Field.",
                    "Remove it.");
            results.failIf(
                    CONFLICTING_SETTINGS,
                    type.is("binpack").and(field.isOneOf("cpu", "memory").not()),
                    field,
                    "A binpack placement strategy cannot have the Field \"" + field + "\".",
                    "Use cpu or memory.");
        }
    }
}
