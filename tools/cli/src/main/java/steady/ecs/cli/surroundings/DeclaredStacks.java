package steady.ecs.cli.surroundings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.stacks.ExportJoin;
import steady.ecs.cli.template.stacks.ExportJoin.Joined;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.cli.template.standin.UnknownValues;

/** Evaluates stacks that are given together, so that the exports of one supply the imports of another. */
public final class DeclaredStacks {
    private final GivenValues given;
    private final IdentityHashMap<StackTemplate, String> keys = new IdentityHashMap<>();

    private DeclaredStacks(List<StackTemplate> templates, GivenValues given) {
        this.given = given;
        templates.forEach(template -> keys.put(template, String.valueOf(keys.size())));
    }

    /** The root stacks, each after those that it imports from. A root's key is its position among the templates. */
    public static List<DeclaredStack> evaluate(List<StackTemplate> templates, GivenValues given) {
        DeclaredStacks stacks = new DeclaredStacks(templates, given);
        IdentityHashMap<StackTemplate, DeclaredStack> alone = new IdentityHashMap<>();
        templates.forEach(template ->
                alone.put(template, stacks.evaluate(template, Optional.empty(), given.exports(), List.of())));
        if (templates.size() == 1) {
            return List.copyOf(alone.values());
        }
        Map<Joined, DeclaredStack> evaluated = new LinkedHashMap<>();
        for (Joined joined : ExportJoin.inOrder(templates.stream()
                .map(template -> stacks.names(template, alone.get(template)))
                .toList())) {
            boolean isUnchanged = joined.name().isEmpty() && joined.exporters().isEmpty();
            evaluated.put(joined, isUnchanged ? alone.get(joined.stack()) : stacks.evaluate(joined, evaluated));
        }
        return List.copyOf(evaluated.values());
    }

    private ExportJoin.Names names(StackTemplate template, DeclaredStack stack) {
        Optional<String> unknownName = Optional.of(stack.inputs().stackName()).filter(unknownName(template)::equals);
        return new ExportJoin.Names(template, unknownName, stack.exports().keySet(), stack.imports());
    }

    private DeclaredStack evaluate(Joined joined, Map<Joined, DeclaredStack> evaluated) {
        Map<String, String> exports = new HashMap<>(given.exports());
        List<DeclaredStack> exporters = new ArrayList<>();
        joined.exporters().values().stream().distinct().forEach(exporter -> {
            exporters.add(evaluated.get(exporter));
            evaluated.get(exporter).exports().forEach((name, value) -> {
                if (exporter.equals(joined.exporters().get(name))) {
                    exports.putIfAbsent(name, value);
                }
            });
        });
        return evaluate(joined.stack(), joined.name(), exports, exporters);
    }

    private DeclaredStack evaluate(
            StackTemplate template,
            Optional<String> inferredName,
            Map<String, String> exports,
            List<DeclaredStack> exporters) {
        Inputs inputs = new Inputs(
                template.stackName().or(given::stackName).or(() -> inferredName).orElse(unknownName(template)),
                template.region()
                        .or(given::region)
                        .orElse(UnknownValues.pseudoParameter("AWS::Region", "", "--region REGION")),
                template.account()
                        .or(given::account)
                        .orElse(UnknownValues.pseudoParameter("AWS::AccountId", "", "--account ID")),
                given.parameters(),
                exports);
        return new DeclaredStack(keys.get(template), template.template(), inputs, exporters);
    }

    private String unknownName(StackTemplate template) {
        return UnknownValues.pseudoParameter("AWS::StackName", keys.get(template), "--stack-name NAME");
    }
}
