package steady.ecs.core.check.rules;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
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
        boolean runsNothing = hasNoTasks && !PreDeployChecks.runsTheServicesDefinition(surroundings.service());
        Stream<CheckResult> ofService = runAll(OF_A_SERVICE, surroundings).stream()
                .map(result -> result.warningIf(runsNothing && failsOnlyTasks(result)));
        return Stream.concat(ofService, PreDeployChecks.run(surroundings).stream())
                .distinct()
                .toList();
    }

    /** What tasks need of the network, roles, load balancers and file systems, once ECS has placed them. */
    public static List<CheckResult> ofTasks(Surroundings surroundings) {
        return runAll(OF_TASKS, surroundings);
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

    /** A check of the task definition. It says nothing if that is missing or unread, which another check reports. */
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
