package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TargetGroup;
import steady.ecs.core.check.surroundings.TargetGroup.Listener;

/** Whether ECS accepts a service's target groups. {@link TargetHealthChecks} has what comes after that. */
record LoadBalancerChecks(Surroundings surroundings, TargetGroup group) {
    static List<CheckResult> run(Surroundings surroundings) {
        List<CheckResult> results = new ArrayList<>();
        for (Value entry : surroundings.service().get("LoadBalancers").items()) {
            Value arn = entry.get("TargetGroupArn");
            Text name = arn.isAbsent() ? entry.get("LoadBalancerName").text() : arn.text();
            TargetGroup group = surroundings.targetGroups().get(name);
            if (group != null && !group.isClassic()) {
                LoadBalancerChecks checks = new LoadBalancerChecks(surroundings, group);
                results.addAll(List.of(checks.hasTargetType(), checks.isAssociated()));
            }
            Fact<TargetGroup> fact = group == null ? Fact.madeElsewhere("target group", name) : new Fact.Known<>(group);
            results.addAll(new TargetHealthChecks(surroundings, entry, fact).run());
        }
        return results;
    }

    private CheckResult hasTargetType() {
        Value type = group.settings().get("TargetType").or("instance");
        Answer awsvpc = surroundings.taskDefinition().matches(PortMappings::usesAwsvpc);
        return LoadBalancerRule.WRONG_TARGET_TYPE.failIf(
                awsvpc.choose(type.is("ip"), type.is("instance")).not(),
                type.place(),
                "Target group " + group.place() + " has target type " + type + ", but the tasks of "
                        + surroundings.serviceSeenFrom(type.place()) + (awsvpc.isYes() ? " use" : " do not use")
                        + " the awsvpc network mode.",
                "Set TargetType: " + (awsvpc.isYes() ? "ip" : "instance") + ".");
    }

    private CheckResult isAssociated() {
        Symptom symptom = new Symptom(
                Symptom.Kind.TARGET_GROUP_NOT_ASSOCIATED, group.place().resource());
        Answer isLate =
                group.listeners().anyMatch(Listener::existsBeforeTheService).not();
        if (group.listeners().certain().isEmpty()) {
            return LoadBalancerRule.TARGET_GROUP_NOT_ASSOCIATED
                    .failIf(
                            group.listeners().isEmpty(),
                            group.place(),
                            "No listener or rule forwards to target group " + group.place()
                                    + ", so it has no associated load balancer and ECS refuses "
                                    + surroundings.serviceSeenFrom(group.place()) + ".",
                            "Add one, and name it in the service's DependsOn.")
                    .shownAs(symptom);
        }
        Listener listener = group.listeners().certain().get(0);
        return LoadBalancerRule.TARGET_GROUP_NOT_ASSOCIATED
                .failIf(
                        isLate,
                        listener.place(),
                        surroundings.serviceSeenFrom(listener.place()) + " does not wait for " + listener.place()
                                + ", so it can be created before target group " + group.place()
                                + " has an associated load balancer, and ECS then refuses it.",
                        "Add " + listener.place() + " to the service's DependsOn.")
                .warningIf(!listener.comesLater())
                .shownAs(symptom);
    }
}
