package steady.ecs.cli.template;

import static java.util.regex.Matcher.quoteReplacement;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Span;

/** The argument of {@code Fn::Sub}, in either of its forms. */
public record Substitution(String text, Mapping variables, Span span) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^!{}][^{}]*)}");

    public static Substitution of(Node argument) {
        List<Node> parts = argument.oneOrMany();
        if (parts.isEmpty() || parts.size() > 2) {
            throw argument.error("Fn::Sub takes text, or a list of text and its variables");
        }
        Mapping variables = parts.size() == 2 ? parts.get(1).asMapping("the variables of Fn::Sub") : Mapping.EMPTY;
        return new Substitution(parts.get(0).asText("the first argument of Fn::Sub"), variables, argument.span());
    }

    /** The parameters and resources that the text names. */
    public List<Reference> references() {
        return VARIABLE.matcher(text)
                .results()
                .map(match -> match.group(1).strip())
                .filter(name -> !variables.has(name))
                .map(name -> Reference.parse(name, span))
                .toList();
    }

    /** The text with each {@code ${Variable}} replaced. It leaves {@code ${!Literal}} alone. */
    public String replaceVariables(UnaryOperator<String> replacement) {
        return VARIABLE.matcher(text)
                .replaceAll(match ->
                        quoteReplacement(replacement.apply(match.group(1).strip())));
    }
}
