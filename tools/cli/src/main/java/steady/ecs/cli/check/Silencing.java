package steady.ecs.cli.check;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.rules.Checks;
import steady.ecs.core.diagnosis.Cause;

/** The rules that the user has turned off: with {@code --ignore}, or in a resource's {@code Metadata}. */
public final class Silencing {
    private static final String IGNORE = "Ignore";
    private static final int MOST_EDITS = 6;

    private final Set<String> everywhere;

    /** Refuses a name that is no rule's. */
    public Silencing(Collection<String> ignoredRules) {
        ignoredRules.forEach(code -> problemWith(code).ifPresent(problem -> {
            throw new BadInputException("--ignore: " + problem);
        }));
        everywhere = Set.copyOf(ignoredRules);
    }

    /** The subject is the service or task definition that was checked. */
    public boolean silences(CheckRule rule, DeclaredResource toFix, DeclaredResource subject) {
        return everywhere.contains(rule.code())
                || Stream.of(toFix, subject)
                        .flatMap(resource -> ignoredBy(resource).stream())
                        .anyMatch(code -> code.asText("a rule's name").equals(rule.code()));
    }

    /** Refuses metadata that would silence nothing because it is misspelt. */
    public static void requireValid(TemplateChecks checks) {
        checks.stacksByKey().values().stream().flatMap(DeclaredStack::resources).forEach(Silencing::requireValid);
    }

    private static void requireValid(DeclaredResource resource) {
        for (Node.Entry entry : settingsOf(resource).entries()) {
            if (!entry.name().equals(IGNORE)) {
                throw entry.key().error("Metadata.Steady takes only " + IGNORE + ", not " + entry.name());
            }
        }
        for (Node code : ignoredBy(resource)) {
            problemWith(code.asText("a rule's name")).ifPresent(problem -> {
                throw code.error(problem);
            });
        }
    }

    private static List<Node> ignoredBy(DeclaredResource resource) {
        return settingsOf(resource).oneOrMany(IGNORE);
    }

    private static Mapping settingsOf(DeclaredResource resource) {
        return resource.declaration()
                .find("Metadata")
                .flatMap(metadata -> metadata.find("Steady"))
                .map(settings -> settings.asMapping("Metadata.Steady"))
                .orElse(Mapping.EMPTY);
    }

    /** A cause's code is accepted too, since users meet both kinds of name and many are the same. */
    private static Optional<String> problemWith(String code) {
        List<String> rules = Checks.rules().stream().map(CheckRule::code).toList();
        if (rules.contains(code) || Stream.of(Cause.values()).map(Cause::code).anyMatch(code::equals)) {
            return Optional.empty();
        }
        String typed = code.toLowerCase(Locale.ROOT);
        LevenshteinDistance distance = new LevenshteinDistance(Math.min(MOST_EDITS, typed.length() / 3));
        String advice = rules.stream()
                .filter(rule -> distance.apply(typed, rule) >= 0)
                .min(Comparator.comparing(rule -> distance.apply(typed, rule)))
                .or(() -> rules.stream()
                        .filter(rule -> !typed.isEmpty() && rule.contains(typed))
                        .findFirst())
                .map(rule -> "did you mean " + rule + "?")
                .orElse("docs/rules.md lists them");
        return Optional.of("there is no rule named " + code + "; " + advice);
    }
}
