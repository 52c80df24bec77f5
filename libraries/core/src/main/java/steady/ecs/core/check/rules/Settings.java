package steady.ecs.core.check.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** Questions that several checks ask of a task definition's or a service's settings. */
final class Settings {
    /** For a regular expression's character class: the characters of which an unknown part of a text is made. */
    static final String UNKNOWN_PART = "\\p{Co}\\p{Cn}";

    private Settings() {}

    /** The values at a path of keys joined by dots. Each list on the way gives all its items. */
    static List<Value> at(Value settings, String path) {
        List<Value> values = List.of(settings);
        for (String key : path.isEmpty() ? new String[0] : path.split("\\.", -1)) {
            values = values.stream()
                    .flatMap(value -> value.get(key).items().stream())
                    .toList();
        }
        return values;
    }

    /** The values at a path, less those of which nothing is known. */
    static List<Value> knownAt(Value settings, String path) {
        return at(settings, path).stream().filter(value -> !value.isUnknown()).toList();
    }

    static List<Value> containers(Value taskDefinition) {
        return knownAt(taskDefinition, "ContainerDefinitions");
    }

    static Answer isEssential(Value container) {
        return container.get("Essential").isTrue(true);
    }

    /** The containers that are certainly essential. */
    static List<Value> essentialContainers(Value taskDefinition) {
        return containers(taskDefinition).stream()
                .filter(container -> isEssential(container).isYes())
                .toList();
    }

    /** Gives "web, proxy". */
    static String namesOf(List<Value> containers) {
        return containers.stream()
                .map(container -> container.get("Name").toString())
                .collect(Collectors.joining(", "));
    }

    static Answer isEqual(Value one, Value other) {
        return one.wholeNumber().isPresent() && other.wholeNumber().isPresent()
                ? Answer.of(one.wholeNumber().equals(other.wholeNumber()))
                : one.text().equalTo(other.text());
    }

    /** Whether a list has an item with this {@code Name} that passes the test. */
    static Answer hasNamed(Value list, Value name, Function<Value, Answer> test) {
        return list.anyItem(item -> item.get("Name").text().equalTo(name.text()).and(test.apply(item)));
    }

    static Answer hasNamed(Value list, Value name) {
        return hasNamed(list, name, item -> Answer.YES);
    }

    /** The values that certainly repeat an earlier one. */
    static List<Value> repeats(List<Value> values) {
        Set<Text> seen = new HashSet<>();
        return values.stream()
                .filter(value -> !value.text().equals(Text.EMPTY) && !value.isUnknown() && !seen.add(value.text()))
                .toList();
    }

    /** Whether some container of the task definition certainly mounts the volume. */
    static boolean isMounted(Value volume, Value definition) {
        return definition
                .get("ContainerDefinitions")
                .anyItem(container -> container
                        .get("MountPoints")
                        .anyItem(mount -> mount.get("SourceVolume")
                                .text()
                                .equalTo(volume.get("Name").text())))
                .isYes();
    }

    static Answer isWindows(Value taskDefinition) {
        return taskDefinition
                .get("RuntimePlatform", "OperatingSystemFamily")
                .text()
                .matches(new Text("WINDOWS*"));
    }

    static Answer isDaemon(Value service) {
        return service.get("SchedulingStrategy").is("DAEMON");
    }

    static Answer hasController(Value service, String type) {
        return service.get("DeploymentController", "Type").or("ECS").is(type);
    }

    static Answer hasClassicLoadBalancer(Value service) {
        return service.get("LoadBalancers")
                .anyItem(balancer -> balancer.get("LoadBalancerName")
                        .isSet()
                        .and(balancer.get("TargetGroupArn").isSet().not()));
    }

    /** How a message about a container starts. */
    static String named(Value container) {
        return "Container \"" + container.get("Name") + "\"";
    }
}
