package steady.ecs.cli.template.eval;

import static steady.ecs.cli.template.syntax.Values.NUMBER;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Span;
import steady.ecs.core.check.fact.Text;

/** One parameter's declaration: its type, default and constraints. */
record ParameterDeclaration(String name, String type, Node declaration, Span span) {
    static ParameterDeclaration of(Entry entry) {
        String type = entry.required("parameter", "Type").asText("Type");
        return new ParameterDeclaration(
                entry.name(), type, entry.value(), entry.key().span());
    }

    boolean isList() {
        return type.contains("List");
    }

    /** The items of the given value or the default, once checked. Empty when only an account could supply them. */
    Optional<List<String>> choose(Optional<String> given) {
        if (type.startsWith("AWS::SSM::Parameter::Value")) {
            // The default names an entry of Parameter Store, as does a given path. Anything else is taken as its value.
            return given.filter(value -> !value.startsWith("/")).map(this::items);
        }
        Optional<List<String>> items = given.or(() -> text("Default")).map(this::items);
        // A parent stack can pass on a value that is unknown.
        items.ifPresent(
                all -> all.stream().filter(item -> new Text(item).isKnown()).forEach(this::check));
        return items;
    }

    List<String> standIn(String hint, StandIns standIns) {
        if (!allowedValues().isEmpty()) {
            return List.of(allowedValues().get(0));
        }
        String typeHint = type.contains("AWS::EC2::") ? type : hint;
        String value = standIns.invent(name, typeHint);
        if (isNumber()) {
            BigDecimal number = NUMBER.matcher(value).matches() ? new BigDecimal(value) : BigDecimal.ONE;
            number = number("MinValue").map(number::max).orElse(number);
            return List.of(number("MaxValue").map(number::min).orElse(number).toPlainString());
        }
        if (isList() && value.startsWith("subnet-")) {
            return List.of(value, standIns.invent(name + "2", "Subnet"));
        }
        return List.of(Stream.of(value, value.replaceAll("[^a-z0-9]", ""), "1", "10.0.0.0/16")
                .filter(this::allows)
                .findFirst()
                .orElse(value));
    }

    boolean allows(String value) {
        return violation(value).isEmpty();
    }

    private List<String> items(String value) {
        return isList() ? Arrays.stream(value.split(",", -1)).map(String::strip).toList() : List.of(value);
    }

    private void check(String value) {
        Optional<String> violation = violation(value);
        if (violation.isPresent()) {
            boolean secret = text("NoEcho").filter("true"::equalsIgnoreCase).isPresent();
            throw span.error("parameter " + name + " " + violation.get() + (secret ? "" : ", but is \"" + value + "\"")
                    + text("ConstraintDescription").map(why -> " (" + why + ")").orElse(""));
        }
    }

    private Optional<String> violation(String value) {
        if (!allowedValues().isEmpty() && !allowedValues().contains(value)) {
            return Optional.of("must be one of " + String.join(", ", allowedValues()));
        }
        if (isNumber()) {
            return NUMBER.matcher(value).matches()
                    ? outside(new BigDecimal(value), "MinValue", "MaxValue", "")
                    : Optional.of("must be a number");
        }
        return outside(BigDecimal.valueOf(value.length()), "MinLength", "MaxLength", " characters long")
                .or(() -> text("AllowedPattern")
                        .filter(pattern -> !matches(pattern, value))
                        .map(pattern -> "must match " + pattern));
    }

    private Optional<String> outside(BigDecimal value, String lowKey, String highKey, String unit) {
        return number(lowKey)
                .filter(low -> value.compareTo(low) < 0)
                .map(low -> "must be at least " + low + unit)
                .or(() -> number(highKey)
                        .filter(high -> value.compareTo(high) > 0)
                        .map(high -> "must be at most " + high + unit));
    }

    private boolean matches(String pattern, String value) {
        try {
            return Pattern.matches(pattern, value);
        } catch (PatternSyntaxException e) {
            throw span.error("the AllowedPattern of " + name + " is not a regular expression: " + e.getDescription());
        } catch (StackOverflowError e) {
            throw span.error("the value of " + name + " is too long to check against its AllowedPattern");
        }
    }

    private boolean isNumber() {
        return type.equals("Number") || type.equals("List<Number>");
    }

    private List<String> allowedValues() {
        return declaration.find("AllowedValues").map(node -> node.asList("AllowedValues")).orElse(List.of()).stream()
                .map(node -> node.asText("an allowed value"))
                .toList();
    }

    private Optional<String> text(String key) {
        return declaration.find(key).map(node -> node.asText("the " + key + " of " + name));
    }

    private Optional<BigDecimal> number(String key) {
        return text(key).map(text -> {
            if (!NUMBER.matcher(text).matches()) {
                throw span.error("the " + key + " of " + name + " must be a number");
            }
            return new BigDecimal(text);
        });
    }
}
