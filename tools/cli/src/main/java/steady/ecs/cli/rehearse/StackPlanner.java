package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.StackSource;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.stacks.ExportJoin;
import steady.ecs.cli.template.stacks.ExportJoin.Joined;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.simulator.support.Arns;

/** Names the stacks of each path in turn, and joins them by their exports. */
@RequiredArgsConstructor
final class StackPlanner {
    private static final int LONGEST_NAME = 100;

    private final Function<ResourceKind, JsonNode> schemas;

    /** A stack keeps the name that it was created with. */
    private final Map<String, String> names = new HashMap<>();

    /** The stacks, each after those that it imports from. The templates are given by key. */
    List<PlannedStack> plan(Map<String, StackTemplate> templates, GivenValues given) {
        if (templates.size() > 1 && given.stackName().isPresent()) {
            throw new BadInputException("--stack-name names one stack, and there are " + templates.size());
        }
        List<String> keys = List.copyOf(templates.keySet());
        IdentityHashMap<StackTemplate, String> keyOf = new IdentityHashMap<>();
        templates.forEach((key, template) -> keyOf.put(template, key));
        Map<String, PlannedStack> planned = new LinkedHashMap<>();
        for (Joined joined : join(templates, given)) {
            String key = keyOf.get(joined.stack());
            String fallback = templates.size() == 1 ? given.stackName().orElse(Inputs.STACK_NAME) : nameFromFile(key);
            names.putIfAbsent(key, joined.stack().stackName().or(joined::name).orElse(fallback));
            StackSource source = source(joined.stack(), names.get(key), given);
            Map<String, String> exporters = new HashMap<>();
            joined.exporters().forEach((name, exporter) -> exporters.put(name, keyOf.get(exporter.stack())));
            CheckedTemplate draft = PlannedStack.evaluate(
                    source, exporters, exporter -> planned.get(exporter).draft().draftExports());
            planned.put(key, new PlannedStack(key, keys.indexOf(key), source, draft, exporters));
        }
        return List.copyOf(planned.values());
    }

    private List<Joined> join(Map<String, StackTemplate> templates, GivenValues given) {
        if (templates.size() == 1) {
            return List.of(new Joined(templates.values().iterator().next(), Optional.empty(), Map.of()));
        }
        List<ExportJoin.Names> all = new ArrayList<>();
        templates.forEach((key, template) -> {
            Optional<String> known = Optional.ofNullable(names.get(key)).or(template::stackName);
            String name = known.orElse("unnamed" + Arns.digest(key).substring(0, 8));
            CheckedTemplate alone = source(template, name, given).check();
            all.add(new ExportJoin.Names(
                    template,
                    known.isPresent() ? Optional.empty() : Optional.of(name),
                    alone.draftExports().keySet(),
                    alone.imports()));
        });
        return ExportJoin.inOrder(all);
    }

    private StackSource source(StackTemplate stack, String name, GivenValues given) {
        Inputs inputs = new Inputs(
                name,
                stack.region().or(given::region).orElse(Arns.REGION),
                stack.account().or(given::account).orElse(Arns.ACCOUNT),
                given.parameters(),
                given.exports());
        return StackSource.of(stack.template(), inputs, schemas);
    }

    private String nameFromFile(String key) {
        String words = key.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
        String valid = words.matches("[A-Za-z].*") ? words : "stack-" + words;
        String name = valid.substring(0, Math.min(valid.length(), LONGEST_NAME));
        return names.containsValue(name) ? name + "-" + Arns.digest(key).substring(0, 6) : name;
    }
}
