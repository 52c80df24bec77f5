package steady.ecs.cli.migrate;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.syntax.Node.Entry;

/** What the user should know after a swap. */
final class Notes {
    private static final String OTHER_TOOLS = "tools that match the native type names will not recognise Steady's:"
            + " cfn-lint's rules for ECS services and those of the CDK's validator (steady check has them, so run it"
            + " beside cfn-lint), Guard rules, Hooks, the CodeDeploy blue/green hook, CDK hotswap, and the replacement"
            + " warning of cdk diff";

    /** @param followsNested whether the local templates of nested stacks are among the results */
    static List<String> after(List<TypeSwap.Result> results, Direction direction, boolean followsNested) {
        List<String> notes = new ArrayList<>();
        for (TypeSwap.Result result : results) {
            result.nestedStacks().forEach(stack -> addNested(result.template(), stack, followsNested, notes));
            notes.addAll(result.notes());
        }
        if (results.stream().noneMatch(TypeSwap.Result::hasChanged)) {
            String names = results.stream()
                    .map(result -> result.template().source().name())
                    .collect(joining(", "));
            notes.add("%s %s no %s, so nothing changed"
                    .formatted(names, results.size() == 1 ? "has" : "have", direction.oldTypes()));
        }
        if (direction == Direction.TO_STEADY
                && results.stream().anyMatch(result -> result.swapped().contains(ResourceKind.SERVICE))) {
            notes.add(OTHER_TOOLS);
        }
        return notes;
    }

    private static void addNested(Template parent, Entry stack, boolean followsNested, List<String> notes) {
        String start = stack.key().span() + ": " + stack.name() + " is a nested stack";
        if (!followsNested) {
            notes.add(start + "; migrate its template separately. --in-place, or -o and a folder, follows a local one");
        } else if (NestedTemplates.fileOf(parent, stack.value())
                .filter(Files::isRegularFile)
                .isEmpty()) {
            notes.add(start + " whose template is not a file here; migrate that separately");
        }
    }
}
