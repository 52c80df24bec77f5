package steady.ecs.cli.check;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static steady.ecs.core.model.Text.count;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sentences that end a report. */
final class Summary {
    private static final int MOST_NAMED = 3;

    private Summary() {}

    /** The counts, and then a paragraph for each thing that was not checked. */
    static List<String> of(Findings findings, boolean areOpenChecksListed) {
        List<String> paragraphs = new ArrayList<>();
        paragraphs.add(count(findings.errors(), "error") + ", " + count(findings.warnings(), "warning")
                + (findings.silenced() > 0 ? ", " + findings.silenced() + " silenced." : ".")
                + openChecks(findings.unknown().size(), areOpenChecksListed)
                + (findings.checked() == 0 ? " There is no ECS service or task definition to check." : ""));
        List<String> needs = commonestFirst(findings.unknown());
        if (!needs.isEmpty() && !areOpenChecksListed) {
            paragraphs.add("Needed: " + firstFew(needs) + ".");
        }
        if (!findings.unreadStacks().isEmpty()) {
            paragraphs.add("Nested stacks that are not local files were not read: "
                    + firstFew(findings.unreadStacks().stream()
                            .map(stack -> stack.resource() + " (" + stack + ")")
                            .toList())
                    + ".");
        }
        return paragraphs;
    }

    private static String openChecks(int count, boolean areListed) {
        if (count == 0) {
            return "";
        }
        String advice = count == 1 ? "; --verbose lists it." : "; --verbose lists them.";
        return " " + count(count, "check") + (count == 1 ? " needs" : " need") + " values that these templates lack"
                + (areListed ? "." : advice);
    }

    private static List<String> commonestFirst(List<OpenCheck> open) {
        return open.stream()
                .flatMap(check -> check.needs().stream())
                .collect(groupingBy(need -> need, LinkedHashMap::new, counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String firstFew(List<String> items) {
        int more = items.size() - MOST_NAMED;
        return more <= 0
                ? String.join("; ", items)
                : String.join("; ", items.subList(0, MOST_NAMED)) + "; and " + more + " more";
    }
}
