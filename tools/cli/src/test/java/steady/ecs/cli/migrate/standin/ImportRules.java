package steady.ecs.cli.migrate.standin;

import static steady.ecs.cli.migrate.standin.CloudFormation.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.SchemaCheck;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.simulator.support.ApiException;

/**
 * What CloudFormation demands of an import into an existing stack.
 *
 * @param owners gives the stack that has a physical id, if one does
 */
record ImportRules(Providers providers, Function<String, Optional<String>> owners) {
    /** Returns the stack's resources with the imported ones, and turns their changes from additions into imports. */
    Map<String, DeployedResource> apply(
            LiveStack stack, Deployment wanted, JsonNode toImport, List<ObjectNode> changes) {
        Map<String, JsonNode> listed = new HashMap<>();
        toImport.forEach(each -> listed.put(each.get("LogicalResourceId").asText(), each));
        refuseIf(listed.isEmpty(), "Must Provide at least one resource to import");
        refuseIf(
                !wanted.writtenOutputs().equals(stack.deployment.writtenOutputs()),
                "As part of the import operation, you cannot modify or add [Outputs]");
        // An import leaves nested stacks alone, and so whatever depends on them.
        changes.removeIf(change -> change.has("Details")
                && change.get("Details")
                        .valueStream()
                        .allMatch(detail -> detail.path("Evaluation").asText().equals("Dynamic")));
        for (ObjectNode change : changes) {
            String logicalId = change.get("LogicalResourceId").asText();
            refuseIf(
                    !change.get("Action").asText().equals("Add") || !listed.containsKey(logicalId),
                    "You have modified resources [" + logicalId + "] in your template that are not being imported."
                            + " Update, create or delete operations cannot be executed during import operations.");
            change.put("Action", "Import");
        }
        refuseIf(changes.size() != listed.size(), "A resource to import is not new in the template");
        Map<String, DeployedResource> resources = new LinkedHashMap<>(stack.resources);
        for (Resource resource : wanted.resources()) {
            if (listed.containsKey(resource.logicalId())) {
                resources.put(
                        resource.logicalId(), admit(resource, listed.get(resource.logicalId()), wanted, resources));
            }
        }
        return resources;
    }

    private DeployedResource admit(
            Resource resource, JsonNode toImport, Deployment wanted, Map<String, DeployedResource> others) {
        String type = resource.type();
        JsonNode identifier = toImport.get("ResourceIdentifier");
        refuseIf(
                !wanted.declaration(resource).has("DeletionPolicy"),
                "The following resources to import [" + resource.logicalId()
                        + "] must have DeletionPolicy attribute specified in the template.");
        refuseIf(!toImport.get("ResourceType").asText().equals(type), "The type to import is not the template's");
        List<String> keys = providers.propertiesListedAs("primaryIdentifier", type);
        refuseIf(
                identifier.size() != keys.size() || !keys.stream().allMatch(identifier::has),
                "Invalid resource identifier for resource type " + type + ". Expected " + keys);
        JsonNode properties = wanted.properties(resource, others);
        for (String key : keys) {
            refuseIf(
                    properties.has(key)
                            && !properties
                                    .get(key)
                                    .asText()
                                    .equals(identifier.get(key).asText()),
                    "The Identifier [" + key + "] for resource [" + resource.logicalId()
                            + "] does not match the identifier value for the resource in the template.");
        }
        Map<String, String> values = providers
                .read(type, identifier)
                .orElseThrow(() -> new ApiException(
                        "ValidationError",
                        "Resource of type '" + type + "' with identifier '" + identifier + "' was not found."));
        Optional<String> owner = owners.apply(values.get(""));
        refuseIf(owner.isPresent(), values.get("") + " already exists in stack " + owner.orElse(""));
        return wanted.deployed(resource, values, others);
    }

    /** Properties are validated only when the import is executed, which is the worst time for the user. */
    boolean isValid(DeployedResource resource) {
        JsonNode schema = providers.schema(resource.type());
        try {
            new SchemaCheck(schema).check(resource.properties(), schema, Mapping.EMPTY, "");
            return true;
        } catch (BadInputException e) {
            return false;
        }
    }
}
