package steady.ecs.cli.template.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.StandIn;
import steady.ecs.cli.template.syntax.Values;

/**
 * Invents well-formed values for what only an account could supply, and keeps a record of them. The same name always
 * gives the same value, so that a later template does not look changed.
 */
@RequiredArgsConstructor
public sealed class StandIns permits UnknownValues {
    /** How the description of a stand-in for a parameter or an import starts. Its name follows. */
    public static final String PARAMETER = "parameter ";

    public static final String IMPORT = "import ";

    private record Shape(Pattern ending, String format) {}

    /** The first shape that matches the end of the receiving property's name, or else of the value's own name. */
    private static final List<Shape> SHAPES = List.of(
            shape("subnet(id)?s?(public|private)?|subnet(id)?[a-f]", "subnet-{hex17}"),
            shape("(securitygroup|sg)(id)?s?|groupid", "sg-{hex17}"),
            shape("vpc(id)?", "vpc-{hex17}"),
            shape("imageid|ami(id)?", "ami-{hex17}"),
            shape("filesystem(id)?", "fs-{hex17}"),
            shape("accesspoint(id)?", "fsap-{hex17}"),
            shape("snapshotid", "snap-{hex17}"),
            shape("availabilityzone(name)?s?", "{region}a"),
            shape("cidr(block|ip)?s?", "10.0.0.0/16"),
            shape("account(id)?", "{account}"),
            shape("region", "{region}"),
            shape("targetgroup(arn)?s?", "{arn:elasticloadbalancing}targetgroup/{name32}/{hex16}"),
            shape("listenerrule(arn)?", "{arn:elasticloadbalancing}listener-rule/app/{name32}/{hex16}/{hex16}/{hex16}"),
            shape("listener(arn)?", "{arn:elasticloadbalancing}listener/app/{name32}/{hex16}/{hex16}"),
            shape("loadbalancerarn", "{arn:elasticloadbalancing}loadbalancer/app/{name32}/{hex16}"),
            shape("loadbalancername", "{name32}"),
            shape("role(arn)?", "arn:{partition}:iam::{account}:role/{name}"),
            shape("registryarn", "{arn:servicediscovery}service/srv-{hex16}"),
            shape("namespacearn", "{arn:servicediscovery}namespace/ns-{hex16}"),
            shape("kmskey(id|arn)?|keyarn", "{arn:kms}key/{uuid}"),
            shape("valuefrom|credentialsparameter|secretarn", "{arn:secretsmanager}secret:{name}-AbCdEf"),
            shape("(hooktarget|function|lambda)arn", "{arn:lambda}function:{name}"),
            shape("clusterarn", "{arn:ecs}cluster/{name}"),
            shape("cluster(name|id)?", "{name}"),
            shape("taskdefinition(arn)?", "{arn:ecs}task-definition/{name}:1"),
            shape("image(ur[il])?", "registry.example.com/{name}:latest"),
            shape("repo(sitory)?ur[il]", "registry.example.com/{name}"),
            shape("cpu", "256"),
            shape("memory(reservation)?", "512"),
            shape("(?<!ex|im|sup|re|trans)port", "80"),
            shape("count|weight|base", "1"),
            shape("maximumpercent", "200"),
            shape("minimumhealthypercent", "100"),
            shape("seconds", "60"),
            shape("^enable.*|enabled|^essential|^rollback", "true"),
            shape("launchtype|requirescompatibilities", "FARGATE"),
            shape("networkmode", "awsvpc"),
            shape("assignpublicip", "DISABLED"),
            shape("platformversion", "LATEST"),
            shape("cpuarchitecture", "X86_64"),
            shape("^protocol", "tcp"),
            shape("^logdriver", "awslogs"),
            shape("^operatingsystemfamily", "LINUX"),
            shape("^(pid|ipc)mode", "task"),
            shape("^condition", "START"),
            shape("^transitencryption", "ENABLED"),
            shape("^iam", "DISABLED"),
            shape("^rootdirectory", "/"),
            shape("^(privileged|disablenetworking|configuredatlaunch)", "false"),
            shape("^sizeingib", "21"),
            shape("^(interval|timeout|starttimeout|stoptimeout|startperiod)", "30"),
            shape("^retries", "3"),
            shape("dnsname|domainname|hostname|address", "{name}.example.com"),
            shape("ur[il]", "https://{name}.example.com"),
            shape("arn", "{arn:example}resource/{name}"));

    private static final Pattern FIELD = Pattern.compile("\\{(\\w+)(?::([\\w-]+))?}");

    @Getter
    private final Inputs inputs;

    /** The values that would fit, by what each stand-in that was refused stands in for. */
    private final Map<String, List<String>> corrections;

    /** The items of each value that another stack made from ids or stand-ins, by what it is passed for. */
    private final Map<String, List<String>> derived;

    private final Set<String> imports = new LinkedHashSet<>();
    private final List<StandIn> supplied = new ArrayList<>();
    private final Map<String, String> used = new LinkedHashMap<>();
    /** Counts the uses of invented values. An expression that sees it rise knows that its input is invented. */
    @Getter
    private int uses;

    public StandIns(Inputs inputs) {
        this(inputs, Map.of(), Map.of());
    }

    private static Shape shape(String ending, String format) {
        return new Shape(Pattern.compile("(?:" + ending + ")\\d*$"), format);
    }

    /** Each stand-in for a parameter, import or dynamic reference, by a description of what it stands in for. */
    public Map<String, String> used() {
        return Collections.unmodifiableMap(used);
    }

    /** The names of the exports that have been asked for so far. */
    public Set<String> imports() {
        return Collections.unmodifiableSet(imports);
    }

    /** Whether another stack supplies the value. It is treated as a stand-in, but is not listed as one. */
    public boolean isDerived(String what) {
        return derived.containsKey(what) && corrections(what).isEmpty();
    }

    public static boolean knows(String hint) {
        return formatFor(hint).isPresent();
    }

    private static Optional<String> formatFor(String hint) {
        String letters = tail(hint.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""), 100);
        return SHAPES.stream()
                .filter(shape -> shape.ending().matcher(letters).find())
                .map(Shape::format)
                .findFirst();
    }

    /** A value for {@code name} that suits the property {@code hint}, which may be empty. */
    public String invent(String name, String hint) {
        uses++;
        return fill(formatFor(hint).or(() -> formatFor(name)).orElse("{name}"), name);
    }

    /** The values that would suit a stand-in whose first guess was refused, the best first. */
    public List<String> corrections(String what) {
        return corrections.getOrDefault(what, List.of());
    }

    /** Supplies a stand-in: the guess, unless that has been refused. The arguments are those of {@link StandIn}. */
    public String supply(String what, String option, String guess) {
        String value = corrections(what).stream().findFirst().orElse(guess);
        use(new StandIn(what, option, value));
        return value;
    }

    /** The items that stand for a parameter without a value. */
    public List<String> parameter(String name, Supplier<List<String>> guess) {
        return isDerived(PARAMETER + name) ? derived.get(PARAMETER + name) : guess.get();
    }

    /** What stands for an expression that only CloudFormation can evaluate. No guess would do, so it is refused. */
    public JsonNode unreadable(String what, BadInputException refusal) {
        throw refusal;
    }

    /** The result of a function whose argument is unknown, as only text that imitates an unknown value is here. */
    public JsonNode unknownResult(String label, List<String> needs) {
        throw new BadInputException("the argument of " + label + " holds Unicode noncharacters");
    }

    /** An export's value: the one that the user gave, or else a stand-in. */
    public JsonNode importValue(String export, String hint) {
        String given = inputs.exports().get(export);
        String option = "--import-value " + export + "=VALUE";
        imports.add(export);
        if (given != null) {
            return Values.text(given);
        }
        String what = IMPORT + export;
        return Values.text(supplyAndRecord(
                what, option, isDerived(what) ? derived.get(what).get(0) : invent(export, hint)));
    }

    /** Three zones of a Region, or of the stack's own if the name is empty. */
    public JsonNode zones(String region) {
        String prefix = region.isEmpty() ? inputs.region() : region;
        countUse();
        return Values.texts(List.of(prefix + "a", prefix + "b", prefix + "c"));
    }

    /** An item beyond the end of an invented list, whose real length is unknown. */
    public JsonNode missingItem(JsonNode list, int index, String hint) {
        String guess = invent(list.path(0).asText() + "-" + index, hint);
        return marking(() -> Values.text(InventedText.originsOf(list)
                .findFirst()
                .map(origin -> supply("item " + index + " of " + origin.what(), origin.option(), guess))
                .orElse(guess)));
    }

    public void use(StandIn standIn) {
        uses++;
        supplied.add(standIn);
    }

    /** Evaluates text or a list, and marks it with the stand-ins that were used for it. */
    public JsonNode marking(Supplier<JsonNode> evaluation) {
        int before = supplied.size();
        JsonNode value = evaluation.get();
        return InventedText.mark(value, new LinkedHashSet<>(supplied.subList(before, supplied.size())));
    }

    /** Supplies a stand-in, and lists it in {@link #used}. */
    public String supplyAndRecord(String what, String option, String guess) {
        String value = supply(what, option, guess);
        record(what, value);
        return value;
    }

    public void record(String what, String value) {
        if (!isDerived(what)) {
            used.putIfAbsent(what, value);
        }
    }

    public void countUse() {
        uses++;
    }

    /** Fills in a format such as {@code {arn:ecs}cluster/{name}}. */
    String fill(String format, String name) {
        return FIELD.matcher(format).replaceAll(field -> switch (field.group(1)) {
            case "arn" ->
                "arn:%s:%s:%s:%s:".formatted(inputs.partition(), field.group(2), inputs.region(), inputs.account());
            case "partition" -> inputs.partition();
            case "region" -> inputs.region();
            case "account" -> inputs.account();
            case "suffix" -> inputs.urlSuffix();
            case "uuid", "hex16", "hex17", "name32", "name", "random6" -> generated(field.group(1), name);
            default -> "{" + field.group(1) + "}";
        });
    }

    /** A part of an id or a name that AWS would make up, in one of the forms that {@link #fill} knows. */
    String generated(String form, String name) {
        String uuid = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
        String words = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return switch (form) {
            case "uuid" -> uuid;
            case "hex16" -> tail(uuid.replace("-", ""), 16);
            case "hex17" -> tail(uuid.replace("-", ""), 17);
            case "name32" -> slug(words, 32);
            case "random6" -> "AbCdEf";
            default -> slug(words, 64);
        };
    }

    private static String slug(String words, int length) {
        String slug = tail(words, length).replaceAll("^-|-$", "");
        return slug.isEmpty() ? "placeholder" : slug;
    }

    private static String tail(String text, int length) {
        return text.substring(Math.max(0, text.length() - length));
    }
}
