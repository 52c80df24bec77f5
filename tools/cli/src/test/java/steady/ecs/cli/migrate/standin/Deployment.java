package steady.ecs.cli.migrate.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.support.ApiException;

/**
 * A template with values for its parameters.
 *
 * @param resolved the values that Parameter Store gave, for the parameters that name its entries
 */
record Deployment(StackDefinition definition, Map<String, String> parameters, Map<String, String> resolved) {
    static Deployment of(String text, Inputs inputs, Map<String, String> parameterStore) {
        Template template = TestTemplates.of(text);
        Mapping declared = template.section("Parameters");
        for (String name : inputs.parameters().keySet()) {
            CloudFormation.refuseIf(!declared.has(name), "Parameters: [" + name + "] do not exist in the template");
        }
        Map<String, String> values = new LinkedHashMap<>();
        Map<String, String> resolved = new HashMap<>();
        for (Entry parameter : declared.entries()) {
            JsonNode declaration = Values.literal(parameter.value());
            String value = inputs.parameters()
                    .getOrDefault(parameter.name(), declaration.path("Default").asText(null));
            CloudFormation.refuseIf(value == null, "Parameters: [" + parameter.name() + "] must have values");
            values.put(parameter.name(), value);
            if (declaration.get("Type").asText().startsWith("AWS::SSM::Parameter::Value")) {
                resolved.put(parameter.name(), parameterStore.get(value));
            }
        }
        try {
            StandIns evaluation = new StandIns(inputs.with(values).with(resolved));
            return new Deployment(new StackDefinition(template, evaluation), values, resolved);
        } catch (BadInputException e) {
            throw new ApiException("ValidationError", "Template format error: " + e.getMessage());
        }
    }

    Collection<Resource> resources() {
        return definition.resources();
    }

    JsonNode declaration(Resource resource) {
        return Values.literal(definition.declaration(resource));
    }

    JsonNode properties(Resource resource, Map<String, DeployedResource> others) {
        return definition.properties(resource, valuesOf(others));
    }

    DeployedResource deployed(Resource resource, Map<String, String> values, Map<String, DeployedResource> others) {
        return new DeployedResource(resource.type(), values, declaration(resource), properties(resource, others));
    }

    Map<String, String> outputs(Map<String, DeployedResource> resources) {
        return definition.outputs(valuesOf(resources));
    }

    JsonNode writtenOutputs() {
        return Values.literal(definition.template().section("Outputs"));
    }

    ArrayNode describeParameters() {
        ArrayNode described = Values.array();
        parameters.forEach((name, value) -> {
            ObjectNode parameter =
                    described.addObject().put("ParameterKey", name).put("ParameterValue", value);
            Optional.ofNullable(resolved.get(name)).ifPresent(found -> parameter.put("ResolvedValue", found));
        });
        return described;
    }

    private static StackDefinition.Provisioned valuesOf(Map<String, DeployedResource> resources) {
        return reference -> Optional.ofNullable(resources.get(reference.name()))
                .map(resource -> resource.values().get(reference.attribute()));
    }
}
