package steady.ecs.cli.template.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.StandIn;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Text;

/** Leaves unknown whatever only an account could supply, so that no check can take a guess for evidence. */
public final class UnknownValues extends StandIns {
    private static final int MOST_ZONES = 6;

    /** Tells the stack from every other, even one with the same name and file. */
    private final String stack;

    /** Whether its parameters get their values from the command line, and so share them with other stacks. */
    private final boolean isRoot;

    private int unknownResults;

    public UnknownValues(Inputs inputs, String stack, boolean isRoot) {
        super(inputs);
        this.stack = stack;
        this.isRoot = isRoot;
    }

    /** A pseudo parameter that was not given, such as {@code AWS::Region}. */
    public static String pseudoParameter(String name, String scope, String option) {
        return Text.unknownWord(scope + name, "${" + name + "}", List.of(name + " (" + option + ")"))
                .encoded();
    }

    /** An item of {@code Fn::GetAZs}. Two of them are different zones, but their names depend on the account. */
    public static Text zone(int index) {
        String label = "zone " + index + " of Fn::GetAZs";
        return Text.unknownWord(label, label, List.of("the name of " + label));
    }

    public static List<Text> allZones() {
        return IntStream.range(0, MOST_ZONES).mapToObj(UnknownValues::zone).toList();
    }

    @Override
    public JsonNode zones(String region) {
        countUse();
        return Values.texts(allZones().stream().map(Text::encoded).toList());
    }

    @Override
    public List<String> parameter(String name, Supplier<List<String>> guess) {
        String need = "parameter " + name + (isRoot ? " (--parameter " + name + "=VALUE)" : " of a nested stack");
        return List.of(Text.unknown((isRoot ? "" : stack) + need, "${" + name + "}", List.of(need))
                .encoded());
    }

    @Override
    public String invent(String name, String hint) {
        return "";
    }

    @Override
    public String supply(String what, String option, String guess) {
        String name = new Text(what.replaceFirst("^placeholder ", "")).toString();
        String need = option.isEmpty() ? "the value of " + name : name + " (" + new Text(option) + ")";
        String value = Text.unknown(option.isEmpty() ? stack + what : what, "${" + name + "}", List.of(need))
                .encoded();
        use(new StandIn(what, option, value));
        return value;
    }

    @Override
    public JsonNode missingItem(JsonNode list, int index, String hint) {
        return unknownResult("Fn::Select", List.of("item " + index + " of a list"));
    }

    @Override
    public JsonNode unreadable(String what, BadInputException refusal) {
        return unknownResult("Fn::Transform", List.of(what));
    }

    @Override
    public JsonNode unknownResult(String label, List<String> needs) {
        return Values.text(Text.unknown(stack + "#" + unknownResults++, "${" + label + "}", needs)
                .encoded());
    }

    /** The name is a stack's name, a hyphen and a logical id. */
    @Override
    String generated(String form, String name) {
        String logicalId = name.substring(name.lastIndexOf('-') + 1);
        String id = stack + "/" + logicalId;
        return (form.equals("random6") ? Text.randomCharacters(id, "?", 6) : Text.generated(id, "${" + logicalId + "}"))
                .encoded();
    }
}
