package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.DUPLICATE_NAME;
import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_EFS_VOLUME;
import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_PORT_MAPPING;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NO_ESSENTIAL_CONTAINER;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;

/** What ECS refuses when a task definition is registered. */
record TaskDefinitionChecks(Value definition, Results results) {
    static List<CheckResult> run(Value definition) {
        Results results = new Results();
        TaskDefinitionChecks checks = new TaskDefinitionChecks(definition, results);
        results.addIf(FargateChecks.isRequiredBy(definition), FargateChecks.run(definition));
        ValueLimits.TASK_DEFINITION.forEach(limit -> limit.check(definition, results));
        checks.hasEssentialContainer();
        checks.namesAreUnique();
        checks.hostPortsAreUnique();
        Settings.at(definition, "Volumes.EFSVolumeConfiguration").forEach(checks::efsVolumeIsConsistent);
        Settings.containers(definition).forEach(container -> new ContainerChecks(definition, container, results).run());
        new SizeChecks(definition, results).run();
        new DependencyChecks(definition, results).run();
        return results.all();
    }

    private void hasEssentialContainer() {
        Value containers = definition.get("ContainerDefinitions");
        List<Value> flags = containers.items().stream()
                .map(container -> container.get("Essential"))
                .toList();
        results.failIf(
                NO_ESSENTIAL_CONTAINER,
                Answer.any(flags, flag -> flag.isTrue(true)).not(),
                flags.isEmpty() ? containers : flags.get(0),
                "Task definition " + definition.place() + " has no essential container.",
                flags.isEmpty() ? "Add one to ContainerDefinitions." : "Set Essential to true in its main container.");
    }

    private void namesAreUnique() {
        namesAreUnique("ContainerDefinitions.Name", "containers");
        namesAreUnique("ContainerDefinitions.PortMappings.Name", "port mappings");
    }

    private void namesAreUnique(String path, String things) {
        for (Value name : Settings.repeats(Settings.at(definition, path))) {
            String problem =
                    "Two " + things + " of task definition " + definition.place() + " are named \"" + name + "\".";
            results.failIf(DUPLICATE_NAME, Answer.YES, name, problem, "Rename one.");
        }
    }

    private void hostPortsAreUnique() {
        boolean sharesPorts =
                definition.get("NetworkMode").isOneOf("awsvpc", "host").isYes();
        Map<String, Value> owners = new HashMap<>();
        for (Value container : Settings.containers(definition)) {
            for (Value mapping : Settings.at(container, "PortMappings")) {
                Value port = mapping.get(sharesPorts ? "ContainerPort" : "HostPort");
                Text protocol = mapping.get("Protocol").or("tcp").text();
                if (port.isNumberThat(number -> number > 0).isYes() && protocol.isKnown()) {
                    String taken = port + "/" + protocol.toString().toLowerCase(Locale.ROOT);
                    Value owner = owners.computeIfAbsent(taken, key -> container);
                    results.failIf(
                            INVALID_PORT_MAPPING,
                            Answer.of(!owner.equals(container)),
                            port,
                            Settings.named(container) + " takes host port " + taken + ", as container \""
                                    + owner.get("Name") + "\" does.",
                            "Give each container a port of its own.");
                }
            }
        }
    }

    private void efsVolumeIsConsistent(Value volume) {
        Value encryption = volume.get("TransitEncryption");
        Answer hasAccessPoint =
                volume.get("AuthorizationConfig", "AccessPointId").isSet();
        BiConsumer<String, Answer> needsEncryption = (feature, isUsed) -> results.failIf(
                INVALID_EFS_VOLUME,
                isUsed.and(encryption.isOneOf("ENABLED").not()),
                encryption,
                "An EFS volume uses " + feature + " without TransitEncryption.",
                "Set TransitEncryption to ENABLED.");
        needsEncryption.accept("an access point", hasAccessPoint);
        needsEncryption.accept(
                "IAM authorization", volume.get("AuthorizationConfig", "IAM").isOneOf("ENABLED"));
        needsEncryption.accept(
                "TransitEncryptionPort", volume.get("TransitEncryptionPort").isNumberThat(port -> port > 0));
        Value root = volume.get("RootDirectory");
        results.failIf(
                INVALID_EFS_VOLUME,
                hasAccessPoint.and(root.or("/").is("/").not()),
                root,
                "An EFS volume has both an access point and the RootDirectory " + root + ".",
                "Remove RootDirectory, and set the path in the access point.");
    }
}
