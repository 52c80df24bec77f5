package steady.ecs.core.check.rules;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.surroundings.Surroundings;

/** The checks of a service's surroundings. Each is a pure function, and fails only on what is known. */
public final class Checks {
    private static final List<Function<Surroundings, List<CheckResult>>> OF_TASKS =
            List.of(RouteChecks::run, RoleChecks::run, LoadBalancerChecks::run, FileSystemChecks::run);

    private static final List<Function<Surroundings, List<CheckResult>>> OF_A_SERVICE =
            List.of(ServiceChecks::run, Checks::ofTasks, CapacityChecks::run);

    /** ECS has accepted a registered task definition, and itself refuses a bad request at once, so few are needed. */
    private static final List<Function<Surroundings, List<CheckResult>>> BEFORE_A_DEPLOYMENT = List.of(
            RevisionChecks::exists,
            onRevision(RevisionChecks::isActive),
            onRevision(ServiceFitChecks::hasLoadBalancerTargets),
            onRevision(ServiceFitChecks::fitsNetworkConfiguration),
            onRevision(RevisionChecks::isCompatibleWithFargate),
            onRevision(ImageChecks::areWellFormed),
            onRevision(ImageChecks::exist),
            RolloutChecks::hasRoomToRoll);

    private static final List<Function<Surroundings, List<CheckResult>>> BEFORE_A_PRE_DEPLOY_TASK = List.of(
            PreDeployChecks::ofTheService,
            onRevision(PreDeployChecks::ofItsDefinition),
            RevisionChecks::exists,
            onRevision(RevisionChecks::isActive),
            onRevision(RevisionChecks::isCompatibleWithFargate),
            onRevision(ImageChecks::areWellFormed),
            onRevision(ImageChecks::exist));

    private Checks() {}

    /** Every rule that a template can break, in the order of the manual. */
    public static List<CheckRule> rules() {
        return Stream.<CheckRule[]>of(
                        TaskDefinitionRule.values(),
                        ServiceRule.values(),
                        NetworkRule.values(),
                        RoleRule.values(),
                        LoadBalancerRule.values(),
                        CapacityRule.values())
                .flatMap(Stream::of)
                .toList();
    }

    /** What ECS requires of a task definition, whether or not a service runs it. */
    public static List<CheckResult> ofTaskDefinition(Value taskDefinition) {
        return TaskDefinitionChecks.run(taskDefinition).stream().distinct().toList();
    }

    /**
     * A service with a desired count of 0 deploys even if no task could start, so that is only a warning, unless its
     * PreDeployTask runs the same task definition.
     */
    public static List<CheckResult> ofService(Surroundings surroundings) {
        boolean hasNoTasks = surroundings.service().get("DesiredCount").is("0").isYes();
        Value preDeployTask = surroundings.service().get("PreDeployTask");
        boolean runsNothing = hasNoTasks
                && (preDeployTask.isAbsent()
                        || !preDeployTask.get("TaskDefinition").isAbsent()
                        || preDeployTask.isUnknown());
        Stream<CheckResult> ofService = OF_A_SERVICE.stream()
                .flatMap(check -> check.apply(surroundings).stream())
                .map(result -> result.warningIf(runsNothing && failsOnlyTasks(result)));
        Results ofPreDeployTask = new Results();
        if (!preDeployTask.isAbsent()) {
            ofPreDeployTask.addIf(preDeployTask.isSet(), ofPreDeployTask(surroundings.ofPreDeployTask()));
        }
        return Stream.concat(ofService, ofPreDeployTask.all().stream())
                .distinct()
                .toList();
    }

    /** The service's own checks have covered its task definition, so only one of the task's own needs them. */
    private static List<CheckResult> ofPreDeployTask(Surroundings surroundings) {
        Results results = new Results();
        PreDeployChecks.ofTheService(surroundings).forEach(results::add);
        Fact<Value> definition = surroundings.taskDefinition();
        if (definition instanceof Fact.Known<Value> known) {
            PreDeployChecks.ofItsDefinition(surroundings, known.value()).forEach(results::add);
            if (!surroundings.service().get("PreDeployTask", "TaskDefinition").isAbsent()) {
                ServiceFitChecks.canBeLaunched(surroundings, known.value()).forEach(results::add);
                Stream.of(
                                RouteChecks.run(surroundings),
                                RoleChecks.run(surroundings),
                                FileSystemChecks.run(surroundings))
                        .flatMap(List::stream)
                        .forEach(results::add);
            }
        } else {
            results.add(new CheckResult.Unknown(
                    ServiceRule.INVALID_PRE_DEPLOY_TASK,
                    surroundings.service().get("PreDeployTask").place(),
                    definition.exists().needs()));
        }
        return results.all();
    }

    /** What tasks need of the network, roles, load balancers and file systems, once ECS has placed them. */
    public static List<CheckResult> ofTasks(Surroundings surroundings) {
        return OF_TASKS.stream()
                .flatMap(check -> check.apply(surroundings).stream())
                .toList();
    }

    /** The checks that preflight runs. Each failure stops the deployment, unless it is in doubt. */
    public static List<CheckResult> beforeDeployment(Surroundings surroundings) {
        return runAll(BEFORE_A_DEPLOYMENT, surroundings);
    }

    /** The same for a PreDeployTask. It takes surroundings whose task definition is the one that the task runs. */
    public static List<CheckResult> beforePreDeployTask(Surroundings surroundings) {
        return runAll(BEFORE_A_PRE_DEPLOY_TASK, surroundings);
    }

    private static List<CheckResult> runAll(
            List<Function<Surroundings, List<CheckResult>>> checks, Surroundings surroundings) {
        return checks.stream()
                .flatMap(check -> check.apply(surroundings).stream())
                .distinct()
                .toList();
    }

    /** Such a check says nothing without the task definition, since the first check has already reported why. */
    private static Function<Surroundings, List<CheckResult>> onRevision(
            BiFunction<Surroundings, Value, List<CheckResult>> check) {
        return surroundings -> surroundings.taskDefinition().known().stream()
                .flatMap(definition -> check.apply(surroundings, definition).stream())
                .map(result -> RevisionChecks.inDoubtIfNamedByFamily(surroundings, result))
                .toList();
    }

    private static boolean failsOnlyTasks(CheckResult result) {
        return result instanceof CheckResult.Fail fail && fail.rule().entry().effect() == CheckRule.Effect.TASKS_FAIL;
    }
}
