package steady.ecs.cli.check;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.core.check.fact.Text;

/** Keeps the values of NoEcho parameters out of messages. The checks still use them. */
public final class NoEchoValues {
    private static final String MASK = "****";

    /** Shorter text is likely to be in a message by chance, as part of some other word. */
    private static final int DISTINCTIVE_LENGTH = 4;

    private final Optional<Pattern> values;

    private NoEchoValues(Stream<String> secrets) {
        List<String> patterns = secrets.filter(secret -> !secret.isBlank() && new Text(secret).isKnown())
                .flatMap(NoEchoValues::patternsOf)
                .distinct()
                .sorted(Comparator.comparing(Part::length).reversed())
                .map(Part::pattern)
                .toList();
        values = patterns.isEmpty()
                ? Optional.empty()
                : Optional.of(Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE));
    }

    /** Those of evaluated stacks, with the values that parents pass to nested ones. */
    public static NoEchoValues of(Collection<DeclaredStack> stacks) {
        return new NoEchoValues(stacks.stream()
                .flatMap(stack ->
                        valuesIn(stack.definition().template(), stack.inputs().parameters())));
    }

    /** Those of root templates, for when they cannot be evaluated. */
    public static NoEchoValues of(List<Template> templates, Map<String, String> parameters) {
        return new NoEchoValues(templates.stream().flatMap(template -> valuesIn(template, parameters)));
    }

    public String mask(String message) {
        return values.map(pattern -> pattern.matcher(message).replaceAll(MASK)).orElse(message);
    }

    private static Stream<String> valuesIn(Template template, Map<String, String> given) {
        return template.section("Parameters").entries().stream()
                .filter(parameter -> parameter.value().findScalar("NoEcho").stream()
                        .anyMatch(flag -> flag.value().equalsIgnoreCase("true")))
                .flatMap(parameter -> Optional.ofNullable(given.get(parameter.name()))
                        .or(() -> parameter.value().findScalar("Default").map(Scalar::value))
                        .stream());
    }

    /** A message may have only a piece of the value: an item of a list, a result of Fn::Split, an image's tag. */
    private static Stream<Part> patternsOf(String secret) {
        Stream<Part> pieces = Stream.of("[,\\s]+", "[^\\p{L}\\p{N}_-]+", "[^\\p{L}\\p{N}]+")
                .flatMap(delimiter -> Pattern.compile(delimiter).splitAsStream(secret))
                .filter(piece -> piece.length() >= DISTINCTIVE_LENGTH)
                .map(piece -> new Part(piece, true));
        return Stream.concat(Stream.of(new Part(secret, secret.length() < DISTINCTIVE_LENGTH)), pieces);
    }

    private record Part(String text, boolean onlyAsWord) {
        int length() {
            return text.length();
        }

        String pattern() {
            return onlyAsWord
                    ? "(?<![\\p{L}\\p{N}])" + Pattern.quote(text) + "(?![\\p{L}\\p{N}])"
                    : Pattern.quote(text);
        }
    }
}
