package steady.ecs.cli.rehearse;

import java.util.List;
import java.util.Optional;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;

/**
 * What one path deploys.
 *
 * @param stacks each after those that it imports from
 */
record Release(String path, List<PlannedStack> stacks, ProvenErrors errors) {
    Optional<CheckedTemplate> draftOf(String key) {
        return stacks.stream()
                .filter(stack -> stack.key().equals(key))
                .map(PlannedStack::draft)
                .findFirst();
    }

    boolean registersTaskDefinitionAfter(Optional<Release> earlier) {
        return stacks.stream()
                .anyMatch(stack -> stack.draft()
                        .registersTaskDefinitionAfter(earlier.flatMap(release -> release.draftOf(stack.key()))));
    }
}
