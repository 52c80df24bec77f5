package steady.ecs.cli.why;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.ecs.model.ContainerImage;
import software.amazon.awssdk.services.ecs.model.ServiceRevision;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Text;

/** Compares two task definitions or two service revisions. A setting that may hold a secret is named, but never shown. */
final class RevisionChanges {
    /** These differ between any two revisions, or follow from other settings. */
    private static final Pattern IGNORED = Pattern.compile(
            "(TaskDefinition(Arn)?|Revision|Status|\\w+At|RegisteredBy|RequiresAttributes|Compatibilities"
                    + "|Service(Revision)?Arn|ClusterArn|ResolvedConfiguration|ContainerImages)\\b.*");

    /** Members that hold a variable's value, a secret's address or a command line, at whatever depth. */
    private static final Set<String> PRIVATE_MEMBERS = Set.of("Value", "ValueFrom", "Command", "EntryPoint");

    /** A setting's value, and whether it may be shown. */
    private record Setting(String value, boolean isPrivate) {}

    private static final int VALUE_LIMIT = 200;

    private RevisionChanges() {}

    static List<String> between(TaskDefinition before, TaskDefinition after) {
        return differences(settingsOf(before), settingsOf(after));
    }

    /** The same tag can be another image, which only the digests show. */
    static List<String> between(ServiceRevision before, ServiceRevision after) {
        List<String> changes = new ArrayList<>(differences(settingsOf(before), settingsOf(after)));
        for (ContainerImage image : after.containerImages()) {
            before.containerImages().stream()
                    .filter(old -> Objects.equals(old.containerName(), image.containerName())
                            && Objects.equals(old.image(), image.image()))
                    .filter(old -> old.imageDigest() != null
                            && image.imageDigest() != null
                            && !old.imageDigest().equals(image.imageDigest()))
                    .forEach(old -> changes.add("Image " + image.image() + " was pushed again: " + old.imageDigest()
                            + " -> " + image.imageDigest()));
        }
        return changes;
    }

    static boolean areAlike(ServiceRevision one, ServiceRevision other) {
        return Objects.equals(one.taskDefinition(), other.taskDefinition())
                && differences(settingsOf(one), settingsOf(other)).isEmpty();
    }

    private static List<String> differences(Map<String, Setting> before, Map<String, Setting> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .filter(path -> !IGNORED.matcher(path).matches() && !Objects.equals(before.get(path), after.get(path)))
                .map(path -> path.replaceFirst("^ContainerDefinitions\\[(.*?)]\\.", "Container $1: ")
                                .replaceFirst("]\\.Value(From)?$", "]")
                        + describe(before.get(path), after.get(path)))
                .toList();
    }

    private static String describe(Setting before, Setting after) {
        if (Objects.requireNonNullElse(before, after).isPrivate()) {
            return before == null ? " was added" : after == null ? " was removed" : " was changed";
        }
        return ": " + shown(before) + " -> " + shown(after);
    }

    private static String shown(Setting setting) {
        return setting == null ? "(not set)" : Text.clip(setting.value(), VALUE_LIMIT);
    }

    /** Each setting by its path, with the names that a template gives them. */
    private static Map<String, Setting> settingsOf(SdkPojo revision) {
        Map<String, Setting> settings = new HashMap<>();
        membersOf(revision).forEach((name, value) -> add(name, value, settings));
        return settings;
    }

    /** Every mapping, such as a log driver's options or the labels, has keys of the user's own, and may hold a token. */
    private static void add(String path, Object value, Map<String, Setting> settings) {
        if (value instanceof SdkPojo object) {
            membersOf(object).forEach((name, member) -> add(path + "." + name, member, settings));
        } else if (value instanceof Map<?, ?> mapping) {
            mapping.forEach((key, member) -> settings.put(
                    path + "." + key,
                    new Setting(String.valueOf(member), !key.toString().startsWith("awslogs-"))));
        } else if (PRIVATE_MEMBERS.contains(path.substring(path.lastIndexOf('.') + 1))
                || !(value instanceof List<?> || isScalar(value))) {
            settings.put(path, new Setting(value.toString(), true));
        } else if (value instanceof List<?> items) {
            addItems(path, items, settings);
        } else {
            settings.put(path, new Setting(value.toString(), false));
        }
    }

    /** ECS returns most lists in any order, so an item goes by its name if it has one. */
    private static void addItems(String path, List<?> items, Map<String, Setting> settings) {
        if (items.stream().allMatch(RevisionChanges::isScalar)) {
            settings.put(
                    path,
                    new Setting(
                            items.stream().map(Object::toString).sorted().collect(Collectors.joining(", ")), false));
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            Map<String, Object> members = items.get(i) instanceof SdkPojo item ? membersOf(item) : new HashMap<>();
            String item = path + "[" + Objects.requireNonNullElse(members.remove("Name"), i) + "]";
            members.forEach((name, member) -> add(item + "." + name, member, settings));
            if (members.isEmpty()) {
                settings.put(item, new Setting("", true));
            }
        }
    }

    /** Those that are set. */
    private static Map<String, Object> membersOf(SdkPojo object) {
        Map<String, Object> members = new HashMap<>();
        object.sdkFields()
                .forEach(field ->
                        members.put(StringUtils.capitalize(field.memberName()), field.getValueOrDefault(object)));
        members.values().removeIf(value -> value == null || List.of().equals(value));
        return members;
    }

    private static boolean isScalar(Object value) {
        return value instanceof String || value instanceof Number || value instanceof Boolean;
    }
}
