package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ServiceRule.NETWORK_MODE_MISMATCH;
import static steady.ecs.core.check.rules.ServiceRule.NOT_IN_TASK_DEFINITION;
import static steady.ecs.core.check.rules.ServiceRule.NO_TASK_ROLE;
import static steady.ecs.core.check.rules.TaskDefinitionRule.UNDEFINED_VOLUME;

import java.util.List;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether a service and its task definition go together. */
record ServiceFitChecks(Value service, Value definition, Results results) {
    static List<CheckResult> run(Surroundings surroundings) {
        Answer onFargate = Capacity.of(surroundings).onFargate();
        Results results = new Results();
        if (!(surroundings.taskDefinition() instanceof Fact.Known<Value> known)) {
            withoutTheDefinition(surroundings, onFargate, results);
            return results.all();
        }
        Value definition = known.value();
        fitsItsCapacity(onFargate, definition, results);
        // On Fargate, the fix for another network mode is in the task definition.
        if (!onFargate.and(PortMappings.usesAwsvpc(definition).not()).isYes()) {
            fitsNetworkConfiguration(surroundings, definition).forEach(results::add);
        }
        hasLoadBalancerTargets(surroundings, definition).forEach(results::add);
        ImageChecks.areWellFormed(surroundings, definition).forEach(results::add);
        ImageChecks.areInLowerCase(definition).forEach(results::add);
        new ServiceFitChecks(surroundings.service(), definition, results).hasWhatTheServiceUses(onFargate);
        return results.all();
    }

    /** What holds for any task on the service's capacity, also one that the service does not launch. */
    static List<CheckResult> canBeLaunched(Surroundings surroundings, Value definition) {
        Results results = new Results();
        fitsItsCapacity(Capacity.of(surroundings).onFargate(), definition, results);
        ImageChecks.areWellFormed(surroundings, definition).forEach(results::add);
        ImageChecks.areInLowerCase(definition).forEach(results::add);
        return results.all();
    }

    private static void fitsItsCapacity(Answer onFargate, Value definition, Results results) {
        // A task definition that requires Fargate has had these checks already.
        if (!FargateChecks.isRequiredBy(definition).isYes() && !onFargate.isNo()) {
            results.addIf(onFargate, FargateChecks.run(definition));
        }
    }

    static List<CheckResult> hasLoadBalancerTargets(Surroundings surroundings, Value definition) {
        Results results = new Results();
        new ServiceFitChecks(surroundings.service(), definition, results).hasTargetsOf("LoadBalancers");
        return results.all();
    }

    static List<CheckResult> fitsNetworkConfiguration(Surroundings surroundings, Value definition) {
        Value configuration = surroundings.service().get("NetworkConfiguration");
        Answer isConfigured = configuration.get("AwsvpcConfiguration").isSet();
        Answer usesAwsvpc = PortMappings.usesAwsvpc(definition);
        String problem = usesAwsvpc.isYes()
                ? "Task definition " + definition.place()
                        + " uses the awsvpc network mode, so the service needs a NetworkConfiguration."
                : "NetworkConfiguration is for the awsvpc network mode, which task definition " + definition.place()
                        + " does not use.";
        String fix = usesAwsvpc.isYes()
                ? "Add one, with the subnets for its tasks."
                : "Remove it, or set the NetworkMode to awsvpc.";
        return List.of(NETWORK_MODE_MISMATCH.failIf(
                usesAwsvpc.choose(isConfigured.not(), isConfigured), configuration.place(), problem, fix));
    }

    /** Whatever its task definition is, a task on Fargate uses the awsvpc network mode. */
    private static void withoutTheDefinition(Surroundings surroundings, Answer onFargate, Results results) {
        Value configuration = surroundings.service().get("NetworkConfiguration");
        Answer exists = surroundings.taskDefinition().exists();
        results.failIf(
                NETWORK_MODE_MISMATCH,
                onFargate.and(configuration.isSet().not()).or(exists),
                configuration,
                "A service on Fargate needs a NetworkConfiguration.",
                "Add one, with the subnets for its tasks.");
        Value balancers = surroundings.service().get("LoadBalancers");
        if (exists.isUnknown() && !balancers.isAbsent()) {
            results.add(new CheckResult.Unknown(NOT_IN_TASK_DEFINITION, balancers.place(), exists.needs()));
        }
    }

    private void hasWhatTheServiceUses(Answer onFargate) {
        hasTargetsOf("ServiceRegistries");
        Settings.knownAt(service, "ServiceRegistries").forEach(this::registryNamesItsTarget);
        hasPortNames(
                "ServiceConnectConfiguration.Services.PortName",
                service.get("ServiceConnectConfiguration", "Enabled").isTrue(false));
        hasPortNames("VpcLatticeConfigurations.PortName", Answer.YES);
        volumesAreConfigured();
        Value role = definition.get("TaskRoleArn");
        // On an instance, ECS Exec can use the instance's role.
        results.failIf(
                NO_TASK_ROLE,
                service.get("EnableExecuteCommand")
                        .isTrue(false)
                        .and(onFargate)
                        .and(role.isSet().not()),
                role,
                "EnableExecuteCommand needs a task role, but task definition " + definition.place() + " has none.",
                "Set TaskRoleArn to a role that allows the ssmmessages actions.");
    }

    private void hasTargetsOf(String key) {
        Value containers = definition.get("ContainerDefinitions");
        String names = Settings.namesOf(containers.items());
        for (Value target : Settings.at(service, key)) {
            Value name = target.get("ContainerName");
            Value port = target.get("ContainerPort");
            Answer exists = Settings.hasNamed(containers, name);
            results.failIf(
                    NOT_IN_TASK_DEFINITION,
                    name.isSet().and(exists.not()),
                    name,
                    key + " names container \"" + name + "\", but task definition " + definition.place() + " has only "
                            + names + ".",
                    "Correct the ContainerName.");
            Answer isMapped = Settings.hasNamed(containers, name, container -> mayMap(container, port));
            results.failIf(
                    NOT_IN_TASK_DEFINITION,
                    exists.and(port.isNumberThat(number -> number != 0)).and(isMapped.not()),
                    port,
                    key + " names port " + port + ", which container \"" + name + "\" of task definition "
                            + definition.place() + " does not map.",
                    "Correct the ContainerPort, or add it to the container's PortMappings.");
        }
    }

    /** A mapping without a ContainerPort has a range of ports, which may include this one. */
    private static Answer mayMap(Value container, Value port) {
        return container
                .get("PortMappings")
                .anyItem(mapping -> Settings.isEqual(mapping.get("ContainerPort"), port)
                        .or(mapping.get("ContainerPort").isSet().not()));
    }

    private void registryNamesItsTarget(Value registry) {
        Value mode = definition.get("NetworkMode").or("bridge");
        boolean lacksTarget = registry.get("ContainerName").isAbsent()
                || registry.get("ContainerPort").isAbsent();
        results.failIf(
                NETWORK_MODE_MISMATCH,
                mode.isOneOf("bridge", "host").and(Answer.of(lacksTarget)),
                registry,
                "In the " + mode
                        + " network mode, an item of ServiceRegistries needs a ContainerName and a ContainerPort.",
                "Add both.");
    }

    private void hasPortNames(String path, Answer isEnabled) {
        for (Value name : Settings.at(service, path)) {
            Answer exists = definition
                    .get("ContainerDefinitions")
                    .anyItem(container -> Settings.hasNamed(container.get("PortMappings"), name));
            results.failIf(
                    NOT_IN_TASK_DEFINITION,
                    isEnabled.and(name.isSet()).and(exists.not()),
                    name,
                    path + " is \"" + name + "\", but no port mapping of task definition " + definition.place()
                            + " has that name.",
                    "Give a port mapping that Name, or correct PortName.");
        }
    }

    private void volumesAreConfigured() {
        Value volumes = definition.get("Volumes");
        Value configurations = service.get("VolumeConfigurations");
        Function<Value, Answer> needsConfiguration =
                volume -> volume.get("ConfiguredAtLaunch").isTrue(false);
        for (Value name : Settings.at(service, "VolumeConfigurations.Name")) {
            results.failIf(
                    UNDEFINED_VOLUME,
                    name.isSet()
                            .and(Settings.hasNamed(volumes, name, needsConfiguration)
                                    .not()),
                    name,
                    "VolumeConfigurations names volume \"" + name + "\", but task definition " + definition.place()
                            + " has no such volume that is ConfiguredAtLaunch.",
                    "Add one to its Volumes, or correct the name.");
        }
        for (Value volume : volumes.items()) {
            results.failIf(
                    UNDEFINED_VOLUME,
                    needsConfiguration
                            .apply(volume)
                            .and(Settings.hasNamed(configurations, volume.get("Name"))
                                    .not()),
                    configurations,
                    "Volume \"" + volume.get("Name") + "\" of task definition " + definition.place()
                            + " is ConfiguredAtLaunch, but the service does not configure it.",
                    "Add it to VolumeConfigurations.");
        }
    }
}
