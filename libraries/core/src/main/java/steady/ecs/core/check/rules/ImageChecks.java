package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.DeploymentRule.IMAGE_NOT_FOUND;
import static steady.ecs.core.check.rules.ServiceRule.IMAGE_MALFORMED;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.Arns;

/** Whether the images of a task's essential containers can be pulled. */
final class ImageChecks {
    /** A character that no part of an image reference allows, or a part that is empty. */
    private static final Pattern MALFORMED =
            Pattern.compile("[^\\w.:/@+#\\[\\]\\-" + Settings.UNKNOWN_PART + "]|^[.:/@-]|[:/@]$|/[.:@]|[^:]//");

    private static final Pattern UPPER_CASE = Pattern.compile("[A-Z]");

    private ImageChecks() {}

    /** A deployment of zero tasks pulls nothing, and its image is often a placeholder. */
    static List<CheckResult> areWellFormed(Surroundings surroundings, Value definition) {
        if (surroundings.plan().filter(plan -> plan.desiredCount() <= 0).isPresent()) {
            return List.of();
        }
        return imagesOf(definition)
                .map(image -> IMAGE_MALFORMED.failIf(
                        image.isUnknown()
                                ? image.unknown()
                                : Answer.of(MALFORMED
                                        .matcher(image.text().encoded().strip())
                                        .find()),
                        image.place(),
                        "Image \"" + image + "\" is not a valid image reference.",
                        "Correct Image in task definition " + definition.place() + "."))
                .toList();
    }

    /** Preflight leaves this to the first task's stop, since a rehearsal's stand-in values can be in upper case. */
    static List<CheckResult> areInLowerCase(Value definition) {
        return imagesOf(definition)
                .map(image -> IMAGE_MALFORMED.failIf(
                        Answer.of(hasUpperCaseName(image.text().encoded())),
                        image.place(),
                        "Image \"" + image + "\" has upper case in its repository's name.",
                        "Write the name in lower case."))
                .toList();
    }

    static List<CheckResult> exist(Surroundings surroundings, Value definition) {
        return imagesOf(definition)
                .filter(image -> surroundings.images().containsKey(image.text()))
                .map(image -> IMAGE_NOT_FOUND
                        .failIf(
                                surroundings.images().get(image.text()).exists().not(),
                                image.place(),
                                "Image " + image + " does not exist in ECR.",
                                "Push it, or correct Image in task definition " + definition.place() + ".")
                        .mapFail(fail -> fail.withDoubt(CheckResult.Doubt.REPLICATION)))
                .toList();
    }

    /** A host and a tag may have upper case, so only the name between the last slash and the tag is examined. */
    private static boolean hasUpperCaseName(String reference) {
        Text name = new Text(Arns.nameOf(reference).split("[:@]", 2)[0]);
        return name.isKnown()
                && UPPER_CASE.matcher(name.encoded()).find()
                && !MALFORMED.matcher(reference.strip()).find();
    }

    private static Stream<Value> imagesOf(Value definition) {
        return Settings.essentialContainers(definition).stream().map(container -> container.get("Image"));
    }
}
