package steady.ecs.cli.migrate.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.syntax.Values;

/** What a change set says. Like CloudFormation's, it compares expressions, and does not see that two give one value. */
final class ChangeList {
    private final Providers providers;
    private final Deployment wanted;
    private final Map<String, DeployedResource> live;
    /** For each resource whose values a change may alter, whether the change set is sure that it does. */
    private final Map<String, Boolean> altered = new HashMap<>();

    private final List<ObjectNode> changes = new ArrayList<>();

    private ChangeList(Providers providers, Deployment wanted, Map<String, DeployedResource> live) {
        this.providers = providers;
        this.wanted = wanted;
        this.live = live;
    }

    /** The {@code ResourceChange} of each resource that changes. */
    static List<ObjectNode> of(Providers providers, Deployment wanted, Map<String, DeployedResource> live) {
        ChangeList list = new ChangeList(providers, wanted, live);
        Map<String, DeployedResource> leaving = new LinkedHashMap<>(live);
        for (Resource resource : wanted.resources()) {
            if (leaving.remove(resource.logicalId()) == null) {
                list.add("Add", resource.logicalId(), resource.type());
            } else {
                list.compare(resource, live.get(resource.logicalId()));
            }
        }
        leaving.forEach((logicalId, resource) -> list.add("Remove", logicalId, resource.type())
                .put("PolicyAction", resource.isRetained() ? "Retain" : "Delete"));
        return list.changes;
    }

    private ObjectNode add(String action, String logicalId, String type) {
        ObjectNode change = Values.object()
                .put("Action", action)
                .put("LogicalResourceId", logicalId)
                .put("ResourceType", type);
        changes.add(change);
        return change;
    }

    private void compare(Resource resource, DeployedResource present) {
        CloudFormation.refuseIf(
                !present.type().equals(resource.type()),
                "Update of resource type is not permitted. The new template modifies resource type of the following"
                        + " resources: [" + resource.logicalId() + "]");
        JsonNode declaration = wanted.declaration(resource);
        ArrayNode details = Values.array();
        for (String attribute : List.of("DeletionPolicy", "UpdateReplacePolicy", "Metadata")) {
            if (!declaration.path(attribute).equals(present.declaration().path(attribute))) {
                ObjectNode detail = details.addObject().put("ChangeSource", "DirectModification");
                detail.putObject("Target").put("Attribute", attribute).put("RequiresRecreation", "Never");
            }
        }
        String replacement = addProperties(resource, present, details);
        if (resource.type().equals("AWS::CloudFormation::Stack")) {
            // Its template may have changed.
            ObjectNode detail =
                    details.addObject().put("ChangeSource", "Automatic").put("Evaluation", "Dynamic");
            detail.putObject("Target").put("Attribute", "Properties").put("RequiresRecreation", "Never");
            altered.put(resource.logicalId(), false);
        } else if (!replacement.equals("False")) {
            altered.put(resource.logicalId(), replacement.equals("True"));
        }
        if (!details.isEmpty()) {
            add("Modify", resource.logicalId(), resource.type())
                    .put("Replacement", replacement)
                    .set("Details", details);
        }
    }

    /** Returns the resource's {@code Replacement}. */
    private String addProperties(Resource resource, DeployedResource present, ArrayNode details) {
        JsonNode properties = wanted.properties(resource, live);
        Set<String> names = new TreeSet<>();
        properties.fieldNames().forEachRemaining(names::add);
        present.properties().fieldNames().forEachRemaining(names::add);
        String replacement = "False";
        for (String name : names) {
            JsonNode expression = wanted.declaration(resource).at("/Properties/" + name);
            List<Boolean> causes = altered.keySet().stream()
                    .filter(other -> refersTo(expression, other))
                    .map(altered::get)
                    .toList();
            String source;
            if (!expression.equals(present.declaration().at("/Properties/" + name))) {
                source = "DirectModification";
            } else if (!properties.path(name).equals(present.properties().path(name))) {
                source = "ParameterReference";
            } else if (!causes.isEmpty()) {
                source = expression.toString().contains("Fn::GetAtt") ? "ResourceAttribute" : "ResourceReference";
            } else {
                continue;
            }
            boolean isCreateOnly = providers.isCreateOnly(resource.type(), name);
            boolean isDynamic = source.startsWith("Resource") && !causes.contains(true);
            details.addObject()
                    .put("ChangeSource", source)
                    .put("Evaluation", isDynamic ? "Dynamic" : "Static")
                    .putObject("Target")
                    .put("Attribute", "Properties")
                    .put("Name", name)
                    .put("RequiresRecreation", isCreateOnly ? "Always" : "Never");
            if (isCreateOnly && !replacement.equals("True")) {
                replacement = isDynamic ? "Conditional" : "True";
            }
        }
        return replacement;
    }

    private static boolean refersTo(JsonNode expression, String logicalId) {
        return Pattern.compile("(\"Ref\":\"|\"Fn::GetAtt\":\\[?\"|\\$\\{)" + logicalId + "\\b")
                .matcher(expression.toString())
                .find();
    }
}
