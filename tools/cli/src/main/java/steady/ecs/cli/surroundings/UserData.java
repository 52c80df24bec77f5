package steady.ecs.cli.surroundings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.Cluster.SettingMistake;

/** What an instance's user data, and the {@code cfn-init} metadata that it applies, say about the ECS agent. */
final class UserData {

    /** A character of a name or an ARN, or of an unknown part of one. */
    private static final String NAME = "[\\w:/.\\-\\x{FDD0}-\\x{FDEF}\\x{F0000}-\\x{FFFFF}]";

    /** The second group is empty unless the shell or a template language adds to the value. */
    private static final String VALUE = "[\\\\\"']{0,3}+(" + NAME + "*+)([\\\\\"']{0,3}+[$`%{(]|)";

    /** The forms of Linux, Bottlerocket and Windows. */
    private static final Pattern CLUSTER = Pattern.compile(
            "(?m)(?:ECS_CLUSTER(?:=|[\"'], ?)|^[ \\t]*+(?:settings\\.ecs\\.)?\"?cluster\"? ?= ?(?=[\"'])|(?i: -Cluster) ++)"
                    + VALUE);

    /** A variable in the cluster's name. It has a lower-case letter, so it is none that the script inherits. */
    private static final Pattern CLUSTER_VARIABLE =
            Pattern.compile("ECS_CLUSTER=[^\\s$]*+\\$\\{(?=[^}\\s]{0,255}[a-z])(\\w++)(?:::\\w++|\\.\\w++)?}");

    /** Windows, {@code cfn-init} or a sourced file: any may set what the script does not show. */
    private static final Pattern MORE_THAN_A_SHELL_SCRIPT =
            Pattern.compile("(?im)<powershell>|<script>|cfn-init|(^|[ ;&])\\. ++\\S");

    private static final Pattern RESERVED_MEMORY =
            Pattern.compile("(?:ECS_RESERVED_MEMORY=|reserved-memory ?= ?)" + VALUE);
    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*+#(?!include).*+");
    private static final Pattern PROXY = Pattern.compile("(?i)https?[_-]proxy");
    private static final Pattern ATTACHES_ADDRESS =
            Pattern.compile("(?i)associate[-_]?address|Register-EC2Address|\\beip\\b|elastic.?ip");

    /** Commands that fetch, copy or rewrite a file, or run one that is not in the user data. */
    private static final Pattern RUNS_UNSEEN =
            Pattern.compile("(?im)\\b(curl|wget|aws [\\w-]+|cp|mv|ln|rsync|sed|source|python\\d?|git clone"
                    + "|ansible\\S*|chef\\S*|puppet|salt-\\w+|Invoke-(WebRequest|RestMethod)"
                    + "|iwr|Download(File|String)|(Read|Copy)-S3Object|Get-(SSM|SEC|EC2)\\w+|eval|docker run)\\b"
                    + "|\\.(sh|ps1|py)\\b|^#include|bootstrap-containers");

    /** An unknown part that starts a line or what a line prints, and so may be any commands or settings. */
    private static final Pattern UNKNOWN_LINE =
            Pattern.compile("(?m)^[ \\t]*+(?:(?:echo|printf)(?: -\\w+)? ++[\"']?)?(\\x{FDD0}[^\\x{FDEF}]*+\\x{FDEF})");

    @Getter
    private final Place place;

    private final String script;

    /** No, or else unknown: the instance may run commands that cannot be read here. */
    @Getter
    private final Answer mayDoMore;

    /** Why its one {@code ECS_CLUSTER} line certainly has no effect, if that is so. */
    @Getter
    private final Optional<SettingMistake> mistake;

    /** @param initMetadata the {@code AWS::CloudFormation::Init} sections that the user data could apply */
    UserData(Value encoded, List<Value> initMetadata) {
        this.place = encoded.place();
        Optional<String> decoded = decode(encoded.text());
        String own = decoded.orElse("");
        boolean runsInit = own.contains("cfn-init");
        List<Value> applied = runsInit ? initMetadata : List.of();
        String whole = Stream.concat(Stream.of(own), applied.stream().flatMap(UnseenChanges::textsIn))
                .collect(Collectors.joining("\n"));
        this.script = COMMENT.matcher(whole).replaceAll("");
        boolean initIsUnseen = runsInit
                && (applied.stream().allMatch(Value::isAbsent)
                        || applied.stream().anyMatch(UserData::downloads));
        if (decoded.isEmpty() || initIsUnseen || RUNS_UNSEEN.matcher(script).find()) {
            this.mayDoMore = encoded.text().isKnown()
                    ? Answer.unknown("what the user data of " + place + " downloads or runs")
                    : encoded.unknown();
        } else {
            this.mayDoMore = Answer.any(
                    UNKNOWN_LINE.matcher(script).results().toList(),
                    line -> Answer.unknown(new Text(line.group(1)).needs()));
        }
        this.mistake = findMistake();
    }

    /** Empty for user data that is unknown, compressed or not Base64. */
    private static Optional<String> decode(Text encoded) {
        try {
            String text =
                    new String(Base64.getDecoder().decode(encoded.encoded().replaceAll("\\s", "")), UTF_8);
            boolean isPacked =
                    text.indexOf(0) >= 0 || text.toLowerCase(Locale.ROOT).contains("base64");
            return isPacked && !CLUSTER.matcher(text).find() ? Optional.empty() : Optional.of(text);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    private static boolean downloads(Value init) {
        return !init.get("source").isAbsent()
                || !init.get("sources").isAbsent()
                || init.members().values().stream().anyMatch(UserData::downloads);
    }

    private Optional<SettingMistake> findMistake() {
        if (!mayDoMore.isNo()
                || !script.contains("ECS_CLUSTER=")
                || valuesOf(CLUSTER, "cluster").size() != 1
                || MORE_THAN_A_SHELL_SCRIPT.matcher(script).find()) {
            return Optional.empty();
        }
        Text besidesTheSetting = new Text(CLUSTER.matcher(script).replaceAll(""));
        if (!script.contains("ecs.config") && !besidesTheSetting.hasArbitraryPart()) {
            return Optional.of(SettingMistake.WRONG_FILE);
        }
        return CLUSTER_VARIABLE
                .matcher(script)
                .results()
                .filter(variable -> !maySet(variable.group(1)))
                .map(variable -> SettingMistake.NOT_SUBSTITUTED)
                .findFirst();
    }

    /** Whether the script has the variable's name other than to read it, or reads it with a default that it assigns. */
    private boolean maySet(String variable) {
        return Pattern.compile("(?<![\\w${])" + variable + "\\b|\\{" + variable + ":?=")
                .matcher(script)
                .find();
    }

    /** Each cluster that it names, by name. One that a command computes is unknown. */
    List<Text> clusters() {
        if (mistake.isPresent()) {
            return List.of();
        }
        return valuesOf(CLUSTER, "cluster").stream()
                .map(name -> new Text(name.encoded().replaceFirst("^arn:.*:cluster/", "")))
                .distinct()
                .toList();
    }

    Value reservedMemory() {
        List<Text> values = valuesOf(RESERVED_MEMORY, "reserved memory");
        return values.size() == 1 ? Value.of(values.get(0), place) : Value.absent(place);
    }

    private List<Text> valuesOf(Pattern setting, String noun) {
        String need = "the " + noun + " that the user data of " + place + " computes";
        return setting.matcher(script)
                .results()
                .map(match -> match.group(1).isEmpty() || !match.group(2).isEmpty()
                        ? Text.unknown(need, "?", List.of(need))
                        : new Text(match.group(1)))
                .toList();
    }

    boolean mentions(Text text) {
        return script.contains(text.encoded());
    }

    boolean movesDynamicPorts() {
        return script.contains("ECS_DYNAMIC_HOST_PORT_RANGE") || script.contains("ip_local_port_range");
    }

    Answer setsProxy() {
        return Answer.of(PROXY.matcher(script).find()).or(mayDoMore);
    }

    /** No, or else unknown. */
    Answer mayAttachAddress() {
        return ATTACHES_ADDRESS.matcher(script).find()
                ? Answer.unknown("whether the user data of " + place + " attaches an Elastic IP address")
                : mayDoMore;
    }
}
