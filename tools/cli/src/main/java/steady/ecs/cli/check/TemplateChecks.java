package steady.ecs.cli.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.surroundings.DeclaredStacks;
import steady.ecs.cli.surroundings.TemplateSurroundings;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.rules.Checks;

/**
 * The results of all checks on stacks that are given together.
 *
 * @param checked every service and task definition
 */
public record TemplateChecks(List<Checked> checked, Map<String, DeclaredStack> stacksByKey) {
    /** AWS's own transforms leave a service's surroundings as they are written. */
    private static final Pattern HARMLESS_TRANSFORM =
            Pattern.compile("AWS::(Serverless-.*|SecretsManager-.*|CodeDeployBlueGreen|Include)");

    /** A service or a task definition, and what the checks say. A result's place may be in another resource. */
    public record Checked(DeclaredResource resource, List<CheckResult> results) {}

    public static TemplateChecks run(List<StackTemplate> templates, GivenValues given) {
        List<DeclaredStack> roots = DeclaredStacks.evaluate(templates, given);
        // A stack that imports nothing is read by itself, since no other can add to it before it is complete.
        boolean areJoined = roots.stream().anyMatch(root -> !root.exporters().isEmpty());
        Optional<TemplateSurroundings> together =
                areJoined ? Optional.of(new TemplateSurroundings(roots)) : Optional.empty();
        List<Checked> checked = new ArrayList<>();
        for (DeclaredStack root : roots) {
            resourcesOf(root, "AWS::ECS::TaskDefinition")
                    .forEach(each -> checked.add(checked(each, Checks.ofTaskDefinition(each.properties()), root)));
            List<DeclaredResource> services =
                    resourcesOf(root, "AWS::ECS::Service").toList();
            if (!services.isEmpty()) {
                TemplateSurroundings surroundings = together.filter(
                                all -> !root.exporters().isEmpty())
                        .orElseGet(() -> new TemplateSurroundings(List.of(root)));
                services.forEach(each -> checked.add(checked(each, Checks.ofService(surroundings.of(each)), root)));
            }
        }
        return new TemplateChecks(
                checked,
                roots.stream()
                        .flatMap(DeclaredStack::withNested)
                        .collect(Collectors.toMap(DeclaredStack::key, stack -> stack)));
    }

    /** The resource that a result's place is in. */
    public DeclaredResource resourceAt(Place place) {
        return stacksByKey.get(place.stack()).resource(place.resource());
    }

    private static Stream<DeclaredResource> resourcesOf(DeclaredStack root, String type) {
        return root.withNested()
                .flatMap(DeclaredStack::resources)
                .filter(resource -> resource.type().equals(type));
    }

    /** Nothing is proved of a resource that may not be deployed, or that a macro may rewrite. */
    private static Checked checked(DeclaredResource resource, List<CheckResult> results, DeclaredStack root) {
        boolean isUnproved = resource.exists().isUnknown() || hasOwnMacro(root);
        return new Checked(
                resource,
                results.stream().map(result -> result.warningIf(isUnproved)).toList());
    }

    private static boolean hasOwnMacro(DeclaredStack root) {
        return root.exporters().stream().anyMatch(TemplateChecks::hasOwnMacro)
                || root.withNested()
                        .flatMap(stack -> stack.definition().template().macros().stream())
                        .anyMatch(macro -> !HARMLESS_TRANSFORM.matcher(macro).matches());
    }
}
