package steady.ecs.cli.rehearse.stack;

import static steady.ecs.simulator.support.Json.at;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.standin.StandIns;

/**
 * Changes the stand-ins that ECS would refuse beside a template's other values, such as a Cpu that is too small for the
 * Memory. It changes one at a time, since a change may decide a condition, and never changes one twice.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class StandInFitting {
    private final StandIns standIns;

    /** @throws UnfitStandInException for the first stand-in that another value would suit better */
    static void check(CheckedTemplate template, StandIns standIns) {
        StandInFitting fitting = new StandInFitting(standIns);
        Map<String, ObjectNode> definitions = template.drafts(TaskDefinitionType.TYPE);
        Map<String, ObjectNode> clusters = template.drafts(ResourceKind.CLUSTER.typeName());
        definitions.values().forEach(definition -> new TaskDefinitionFitting(definition, fitting).check());
        for (ObjectNode cluster : clusters.values()) {
            fitting.match(
                    at(cluster, "CapacityProviders"), at(cluster, "DefaultCapacityProviderStrategy.CapacityProvider"));
        }
        for (JsonNode service : template.drafts(ResourceKind.SERVICE.typeName()).values()) {
            JsonNode none = MissingNode.getInstance();
            JsonNode definition = definitions.get(service.path("TaskDefinition").asText());
            JsonNode cluster = clusters.get(service.path("Cluster").asText());
            new ServiceFitting(
                            service, definition == null ? none : definition, cluster == null ? none : cluster, fitting)
                    .check();
        }
    }

    /** Whether the value is a stand-in that may still be changed. */
    boolean isFree(JsonNode value) {
        return value.isTextual()
                && InventedText.originsOf(value)
                        .filter(origin -> origin.value().equals(value.asText()))
                        .findFirst()
                        .filter(origin -> standIns.corrections(origin.what()).isEmpty())
                        .isPresent();
    }

    /** Changes a stand-in that is not among the values, of which the best comes first. Any other value stays. */
    void among(JsonNode value, List<String> fitting) {
        if (isFree(value) && !fitting.isEmpty() && !fitting.contains(value.asText())) {
            throw InventedText.refusal(value, new BadInputException("ECS would refuse " + value), fitting);
        }
    }

    /** Makes each used name one of those that are declared, by changing whichever side is a stand-in. */
    void match(List<JsonNode> declared, List<JsonNode> used) {
        List<String> unused = texts(declared).stream()
                .filter(name -> !texts(used).contains(name))
                .toList();
        for (JsonNode name : used) {
            if (!declared.contains(name)) {
                among(name, unused.isEmpty() ? texts(declared) : unused);
                declared.stream()
                        .filter(other -> unused.contains(other.asText()))
                        .forEach(other -> among(other, List.of(name.asText())));
            }
        }
    }

    void changeIf(boolean refused, JsonNode value, Object fitting) {
        if (refused) {
            among(value, List.of(fitting.toString()));
        }
    }

    static List<String> texts(List<JsonNode> values) {
        return values.stream().map(JsonNode::asText).toList();
    }
}
