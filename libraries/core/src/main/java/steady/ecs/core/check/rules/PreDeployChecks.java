package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ServiceRule.INVALID_PRE_DEPLOY_TASK;
import static steady.ecs.core.check.rules.ServiceRule.NO_SERVICE_CONNECT_BEFORE_DEPLOY;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.PreDeployTasks;

/** Whether a service's PreDeployTask can run exactly once, and before any new task. */
record PreDeployChecks(Value service, Value task, Results results) {
    private static final int DEFAULT_RESTART_PERIOD_SECONDS = 300;

    /** Every check of a template's PreDeployTask. There are none for a service without one. */
    static List<CheckResult> run(Surroundings ofService) {
        Value task = ofService.service().get("PreDeployTask");
        if (task.isAbsent()) {
            return List.of();
        }
        Surroundings surroundings = ofService.ofPreDeployTask();
        List<CheckResult> all = new ArrayList<>(ofTheService(surroundings));
        if (surroundings.taskDefinition() instanceof Fact.Known<Value> known) {
            all.addAll(ofItsDefinition(surroundings, known.value()));
            if (!runsTheServicesDefinition(ofService.service())) {
                // The service's own checks cover only its own task definition.
                all.addAll(ServiceFitChecks.canBeLaunched(surroundings, known.value()));
                all.addAll(RouteChecks.run(surroundings));
                all.addAll(RoleChecks.run(surroundings));
                all.addAll(FileSystemChecks.run(surroundings));
            }
        } else {
            all.add(new CheckResult.Unknown(
                    INVALID_PRE_DEPLOY_TASK,
                    task.place(),
                    surroundings.taskDefinition().exists().needs()));
        }
        Results results = new Results();
        results.addIf(task.isSet(), all);
        return results.all();
    }

    static boolean runsTheServicesDefinition(Value service) {
        Value task = service.get("PreDeployTask");
        return !task.isAbsent() && task.get("TaskDefinition").isAbsent();
    }

    /** The checks that need no task definition. One that is known says which container is meant. */
    static List<CheckResult> ofTheService(Surroundings surroundings) {
        PreDeployChecks checks = of(surroundings);
        checks.serviceCanWaitForIt();
        checks.leavesSteadysVariablesAlone();
        checks.fitsInRunTask(surroundings.taskDefinition().known());
        checks.needsNoServiceConnect();
        return checks.results.all();
    }

    /** Takes the task definition that the task runs. */
    static List<CheckResult> ofItsDefinition(Surroundings surroundings, Value definition) {
        PreDeployChecks checks = of(surroundings);
        checks.hasAContainerThatDecides(definition);
        checks.containerIsNotRestarted(definition);
        checks.ownDefinitionFitsTheService(definition);
        return checks.results.all();
    }

    private static PreDeployChecks of(Surroundings surroundings) {
        return new PreDeployChecks(
                surroundings.service(), surroundings.service().get("PreDeployTask"), new Results());
    }

    private void serviceCanWaitForIt() {
        refuseIf(
                Settings.isDaemon(service),
                task,
                "A DAEMON service cannot have a PreDeployTask, since it cannot be created without tasks.",
                "Remove PreDeployTask, or set SchedulingStrategy to REPLICA.");
        refuseIf(
                Settings.hasController(service, "ECS").not(),
                task,
                "A service with the " + service.get("DeploymentController", "Type")
                        + " deployment controller cannot have a PreDeployTask, since its tasks start outside the stack.",
                "Remove PreDeployTask, or use the ECS controller.");
    }

    private void leavesSteadysVariablesAlone() {
        for (Value name : Settings.knownAt(task, "Environment.Name")) {
            refuseIf(
                    name.is(PreDeployTasks.RUN_VARIABLE).or(name.is(PreDeployTasks.TIMEOUT_VARIABLE)),
                    name,
                    "PreDeployTask.Environment sets " + name + ", which Steady sets itself.",
                    "Remove it.");
        }
    }

    private void fitsInRunTask(Optional<Value> definition) {
        Value container = definition
                .flatMap(this::containerIn)
                .map(found -> found.get("Name"))
                .orElse(task.get("ContainerName"));
        int length = OverridesLength.atLeast(task, container, timeoutSeconds());
        refuseIf(
                Answer.of(length > OverridesLength.LIMIT),
                task.get(task.get("Command").isAbsent() ? "Environment" : "Command"),
                "PreDeployTask's Command and Environment take " + length
                        + " characters as RunTask counts them, and its limit is " + OverridesLength.LIMIT + ".",
                "Put the script in the image, or the variables in the task definition.");
    }

    private void needsNoServiceConnect() {
        results.warnIf(
                NO_SERVICE_CONNECT_BEFORE_DEPLOY,
                service.get("ServiceConnectConfiguration", "Enabled").isTrue(false),
                task,
                "The PreDeployTask of service " + service.place()
                        + " gets no Service Connect proxy, so Service Connect's names do not resolve in it.",
                "Give its command an address that ordinary DNS resolves.");
    }

    private void hasAContainerThatDecides(Value definition) {
        Value name = task.get("ContainerName");
        Value containers = definition.get("ContainerDefinitions");
        Answer exists = Settings.hasNamed(containers, name);
        refuseIf(
                name.isSet().and(exists.not()),
                name,
                "PreDeployTask names container \"" + name + "\", but task definition " + definition.place()
                        + " has only " + Settings.namesOf(containers.items()) + ".",
                "Correct the ContainerName.");
        refuseIf(
                name.isSet()
                        .and(exists)
                        .and(Settings.hasNamed(containers, name, Settings::isEssential)
                                .not()),
                name,
                "PreDeployTask names container \"" + name
                        + "\", which is not essential, so its exit would not end the task.",
                "Name an essential container, or give the PreDeployTask a TaskDefinition of its own.");
        List<Value> essential = Settings.essentialContainers(definition);
        refuseIf(
                name.isSet().not().and(Answer.of(essential.size() > 1)),
                task,
                "PreDeployTask has no ContainerName, and task definition " + definition.place()
                        + " has several essential containers: " + Settings.namesOf(essential) + ".",
                "Set ContainerName to the one that runs the command.");
    }

    /** ECS restarts a container only if it has run for the policy's period, which a shorter time-out rules out. */
    private void containerIsNotRestarted(Value definition) {
        containerIn(definition).ifPresent(container -> {
            Value policy = container.get("RestartPolicy");
            Value period = policy.get("RestartAttemptPeriod").or(String.valueOf(DEFAULT_RESTART_PERIOD_SECONDS));
            Answer mayOutlastThePeriod = period.wholeNumber().isPresent()
                    ? timeoutSeconds()
                            .isNumberThat(
                                    seconds -> seconds >= period.wholeNumber().getAsInt())
                    : period.unknown();
            refuseIf(
                    policy.get("Enabled").isTrue(false).and(mayOutlastThePeriod),
                    task,
                    Settings.named(container) + " has a RestartPolicy, so ECS would run the PreDeployTask's command"
                            + " again if it took over " + period + " s.",
                    "Set a lower TimeoutSeconds than that, or give the PreDeployTask a TaskDefinition of its own.");
        });
    }

    private void ownDefinitionFitsTheService(Value definition) {
        Value own = task.get("TaskDefinition");
        refuseIf(
                own.isSet()
                        .and(PortMappings.usesAwsvpc(definition))
                        .and(service.get("NetworkConfiguration").isSet().not()),
                own,
                "PreDeployTask's task definition " + definition.place()
                        + " uses the awsvpc network mode, but the service has no NetworkConfiguration to give it.",
                "Give it the NetworkMode of the service's task definition.");
        for (Value volume : Settings.knownAt(definition, "Volumes")) {
            refuseIf(
                    own.isSet()
                            .and(volume.get("ConfiguredAtLaunch").isTrue(false))
                            .and(Settings.hasNamed(service.get("VolumeConfigurations"), volume.get("Name"))
                                    .not()),
                    own,
                    "Volume \"" + volume.get("Name") + "\" of PreDeployTask's task definition " + definition.place()
                            + " is ConfiguredAtLaunch, but the service does not configure it.",
                    "Give it the name of one of the service's VolumeConfigurations.");
        }
    }

    /** Empty unless it is known which container runs the command. */
    private Optional<Value> containerIn(Value definition) {
        Value name = task.get("ContainerName");
        List<Value> candidates = Settings.essentialContainers(definition).stream()
                .filter(container ->
                        name.isAbsent() || container.get("Name").text().equals(name.text()))
                .toList();
        return candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
    }

    private Value timeoutSeconds() {
        return task.get("TimeoutSeconds").or(String.valueOf(PreDeployTasks.DEFAULT_TIMEOUT.toSeconds()));
    }

    private void refuseIf(Answer broken, Value setting, String problem, String fix) {
        results.failIf(INVALID_PRE_DEPLOY_TASK, broken, setting, problem, fix);
    }
}
