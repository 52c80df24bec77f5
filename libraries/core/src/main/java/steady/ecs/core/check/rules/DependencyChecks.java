package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_DEPENDENCY;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** What ECS refuses in how a task's containers refer to each other. */
record DependencyChecks(Value definition, Results results) {
    void run() {
        for (Value container : Settings.containers(definition)) {
            Settings.at(container, "DependsOn").forEach(dependency -> canBeMet(container, dependency));
            awaitedBy(container).forEach(name -> exists(container, "depends on", name));
            linksOf(container).forEach(name -> exists(container, "links to", name));
            Settings.at(container, "VolumesFrom.SourceContainer")
                    .forEach(name -> exists(container, "takes volumes from", name));
        }
        hasNoCycle("DependsOn", DependencyChecks::awaitedBy);
        hasNoCycle("Links", DependencyChecks::linksOf);
    }

    private void exists(Value container, String verb, Value name) {
        results.failIf(
                INVALID_DEPENDENCY,
                Settings.hasNamed(definition.get("ContainerDefinitions"), name).not(),
                name,
                Settings.named(container) + " " + verb + " container \"" + name + "\", which task definition "
                        + definition.place() + " does not have.",
                "Correct the name, or add that container.");
    }

    private void canBeMet(Value container, Value dependency) {
        Value containers = definition.get("ContainerDefinitions");
        Value name = dependency.get("ContainerName");
        Value condition = dependency.get("Condition");
        String waits = Settings.named(container) + " depends on \"" + name + "\" with the condition " + condition;
        results.failIf(
                INVALID_DEPENDENCY,
                condition
                        .is("HEALTHY")
                        .and(Settings.hasNamed(
                                containers,
                                name,
                                each -> each.get("HealthCheck").isSet().not())),
                condition,
                waits + ", but that container has no HealthCheck.",
                "Give it one, or use the condition START. ECS ignores a health check in the image.");
        results.failIf(
                INVALID_DEPENDENCY,
                condition
                        .isOneOf("SUCCESS", "COMPLETE")
                        .and(Settings.hasNamed(containers, name, Settings::isEssential)),
                condition,
                waits + ", but that container is essential, so the task would stop when it exits.",
                "Set its Essential to false.");
    }

    /** Takes away the containers that wait for none of the rest. Any that remain are in a cycle, or wait for one. */
    private void hasNoCycle(String key, Function<Value, List<Value>> awaited) {
        Map<Text, Value> waiting = new LinkedHashMap<>();
        Settings.containers(definition).stream()
                .filter(container -> !container.get("Name").isUnknown())
                .forEach(container -> waiting.put(container.get("Name").text(), container));
        int before;
        do {
            before = waiting.size();
            waiting.values()
                    .removeIf(container ->
                            awaited.apply(container).stream().noneMatch(name -> waiting.containsKey(name.text())));
        } while (waiting.size() < before);
        waiting.values().stream()
                .findFirst()
                .ifPresent(first -> results.failIf(
                        INVALID_DEPENDENCY,
                        Answer.YES,
                        first.get(key),
                        "There is a cycle in the containers' " + key + ", so none of these can start: "
                                + waiting.keySet().stream().map(Text::toString).collect(Collectors.joining(", ")) + ".",
                        "Remove one of its steps."));
    }

    private static List<Value> awaitedBy(Value container) {
        return Settings.at(container, "DependsOn.ContainerName");
    }

    /** A link is written NAME or NAME:ALIAS. */
    private static List<Value> linksOf(Value container) {
        return Settings.at(container, "Links").stream()
                .map(link -> Value.of(new Text(link.text().encoded().split(":", 2)[0]), link.place()))
                .toList();
    }
}
