package steady.ecs.core.check.rules;

import java.util.List;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.model.PreDeployTasks;

/** The length of a PreDeployTask's overrides as JSON, which is what RunTask limits. */
final class OverridesLength {
    static final int LIMIT = 8192;

    private static final String FRAME = "{'containerOverrides':[{'name':'','environment':[]}]}";

    private static final String COMMAND = ",'command':[]";

    private static final String VARIABLE = "{'name':'','value':''}";

    private static final Pattern UNKNOWN_PART = Pattern.compile("[" + Settings.UNKNOWN_PART + "]");

    private OverridesLength() {}

    /** What is unknown counts as nothing, so the true length can only be greater. */
    static int atLeast(Value task, Value containerName, Value timeoutSeconds) {
        List<Value> words = Settings.knownAt(task, "Command");
        int command = words.isEmpty()
                ? 0
                : COMMAND.length()
                        - 1
                        + words.stream()
                                .mapToInt(word -> lengthOf(word) + "'',".length())
                                .sum();
        int variables = Settings.knownAt(task, "Environment").stream()
                .mapToInt(each -> VARIABLE.length() + lengthOf(each.get("Name")) + lengthOf(each.get("Value")) + 1)
                .sum();
        int ownVariables = 2 * VARIABLE.length()
                + 1
                + PreDeployTasks.RUN_VARIABLE.length()
                + PreDeployTasks.RUN_ID_LENGTH
                + PreDeployTasks.TIMEOUT_VARIABLE.length()
                + lengthOf(timeoutSeconds);
        return FRAME.length() + lengthOf(containerName) + command + variables + ownVariables;
    }

    private static int lengthOf(Value text) {
        return UNKNOWN_PART
                .matcher(text.text().encoded())
                .replaceAll("")
                .chars()
                .map(OverridesLength::lengthInJson)
                .sum();
    }

    private static int lengthInJson(int character) {
        if ("\"\\\b\f\n\r\t".indexOf(character) >= 0) {
            return 2;
        }
        return character < ' ' ? "\\u0000".length() : 1;
    }
}
