package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.support.ApiException;

/** A stand-in for CloudFormation in one account: stacks, change sets and imports. Requests and replies are JSON. */
public final class CloudFormation {
    private static final int PAGE_SIZE = 4;
    private static final int BODY_BYTES = 51_200;

    /** What {@code Fn::ImportValue} gives, by name. */
    public final Map<String, String> exports = new HashMap<>();

    public final Map<String, String> parameterStore = new HashMap<>();

    /** The text of each object in S3, by its address. */
    final Map<String, String> objects = new HashMap<>();

    private final Account account;
    private final Providers providers;
    private final ImportRules importRules;
    private final Map<String, LiveStack> stacks = new LinkedHashMap<>();
    private int executions;
    private int failingExecution;

    public CloudFormation(Account account, ShippedHandlers handlers) {
        this.account = account;
        this.providers = new Providers(account, handlers);
        this.importRules =
                new ImportRules(providers, id -> stacksThatHave(id).stream().findFirst());
    }

    static void refuseIf(boolean isBroken, String message) {
        if (isBroken) {
            throw new ApiException("ValidationError", message);
        }
    }

    public Account account() {
        return account;
    }

    public Providers providers() {
        return providers;
    }

    public LiveStack createStack(String name, String template, Map<String, String> parameters) {
        LiveStack stack = new LiveStack();
        stack.update(deployment(name, template, parameters), providers);
        stacks.put(name, stack);
        return stack;
    }

    public List<String> stacksThatHave(String physicalId) {
        return stacks.keySet().stream()
                .filter(name -> stacks.get(name).resources.values().stream()
                        .anyMatch(resource -> resource.physicalId().equals(physicalId)))
                .toList();
    }

    /** Makes an execution fail and roll back. The next one is number 1. */
    public void failExecution(int number) {
        failingExecution = executions + number;
    }

    public int executions() {
        return executions;
    }

    public synchronized JsonNode call(String operation, JsonNode request) {
        if (operation.equals("DescribeType")) {
            String type = request.path("TypeName").asText();
            return Values.object().put("Schema", providers.schema(type).toPrettyString());
        }
        String name = request.path("StackName").asText();
        LiveStack stack = stacks.get(name);
        refuseIf(stack == null, "Stack with id " + name + " does not exist");
        return switch (operation) {
            case "DescribeStacks" -> describe(stack);
            case "ListStackResources" -> listResources(stack, request);
            case "CreateChangeSet" -> createChangeSet(stack, request);
            case "DescribeChangeSet" -> describeChangeSet(changeSet(stack, request), request);
            case "ExecuteChangeSet" -> execute(stack, changeSet(stack, request));
            case "ListChangeSets" ->
                page(
                        stack.changeSets.keySet().stream()
                                .map(each -> Values.object().put("ChangeSetName", each)),
                        "Summaries",
                        request);
            case "DeleteChangeSet" -> {
                stack.changeSets.remove(request.path("ChangeSetName").asText());
                yield Values.object();
            }
            default -> throw new ApiException("InvalidAction", "Could not find operation " + operation);
        };
    }

    private Deployment deployment(String name, String template, Map<String, String> parameters) {
        Inputs inputs = new Inputs(name, account.region(), account.accountId(), parameters, exports);
        return Deployment.of(template, inputs, parameterStore);
    }

    private static JsonNode describe(LiveStack stack) {
        ObjectNode reply = Values.object();
        ObjectNode described = reply.putArray("Stacks").addObject().put("StackStatus", stack.status);
        if (!stack.deployment.parameters().isEmpty()) {
            described.set("Parameters", stack.deployment.describeParameters());
        }
        stack.outputs()
                .forEach((key, value) -> described
                        .withArrayProperty("Outputs")
                        .addObject()
                        .put("OutputKey", key)
                        .put("OutputValue", value));
        Optional.ofNullable(stack.stages.poll()).ifPresent(Runnable::run);
        return reply;
    }

    private static JsonNode listResources(LiveStack stack, JsonNode request) {
        Stream<ObjectNode> summaries = stack.resources.entrySet().stream()
                .map(resource -> Values.object()
                        .put("LogicalResourceId", resource.getKey())
                        .put("PhysicalResourceId", resource.getValue().physicalId())
                        .put("ResourceType", resource.getValue().type())
                        .put("ResourceStatus", "UPDATE_COMPLETE"));
        return page(summaries, "StackResourceSummaries", request);
    }

    private static ObjectNode page(Stream<ObjectNode> items, String member, JsonNode request) {
        int start = request.path("NextToken").asInt();
        List<ObjectNode> rest = items.skip(start).toList();
        ObjectNode reply = Values.object();
        reply.putArray(member).addAll(rest.subList(0, Math.min(PAGE_SIZE, rest.size())));
        return rest.size() > PAGE_SIZE ? reply.put("NextToken", String.valueOf(start + PAGE_SIZE)) : reply;
    }

    private static void requireIdle(LiveStack stack) {
        refuseIf(!stack.status.endsWith("_COMPLETE"), "Stack is in " + stack.status + " state and can not be updated.");
    }

    private JsonNode createChangeSet(LiveStack stack, JsonNode request) {
        requireIdle(stack);
        String name = request.path("ChangeSetName").asText();
        refuseIf(stack.changeSets.containsKey(name), "ChangeSet " + name + " already exists");
        String body = request.path("TemplateBody").asText();
        refuseIf(body.getBytes(UTF_8).length > BODY_BYTES, "templateBody must have length less than or equal to 51200");
        String template = request.has("TemplateURL")
                ? objects.get(request.get("TemplateURL").asText())
                : body;
        refuseIf(template == null, "S3 error: The specified key does not exist.");
        Deployment wanted = deployment(request.get("StackName").asText(), template, parameters(stack, request));
        List<ObjectNode> changes = ChangeList.of(providers, wanted, stack.resources);
        Map<String, DeployedResource> imported =
                request.path("ChangeSetType").asText().equals("IMPORT")
                        ? importRules.apply(stack, wanted, request.path("ResourcesToImport"), changes)
                        : null;
        String failure = changes.isEmpty() && wanted.writtenOutputs().equals(stack.deployment.writtenOutputs())
                ? "The submitted information didn't contain changes. Submit different information to create a change set."
                : null;
        stack.changeSets.put(name, new LiveStack.ChangeSet(wanted, changes, imported, failure, new AtomicInteger()));
        return Values.object().put("Id", name);
    }

    private static Map<String, String> parameters(LiveStack stack, JsonNode request) {
        Map<String, String> values = new HashMap<>();
        for (JsonNode parameter : request.path("Parameters")) {
            String key = parameter.get("ParameterKey").asText();
            String value = parameter.path("UsePreviousValue").asBoolean()
                    ? stack.deployment.parameters().get(key)
                    : parameter.path("ParameterValue").asText(null);
            refuseIf(value == null, "Invalid input for parameter key " + key);
            values.put(key, value);
        }
        return values;
    }

    private static LiveStack.ChangeSet changeSet(LiveStack stack, JsonNode request) {
        String name = request.path("ChangeSetName").asText();
        return Optional.ofNullable(stack.changeSets.get(name))
                .orElseThrow(() -> new ApiException("ChangeSetNotFound", "ChangeSet [" + name + "] does not exist"));
    }

    /** A change set is still being made the first time that it is described. */
    private static JsonNode describeChangeSet(LiveStack.ChangeSet changeSet, JsonNode request) {
        if (changeSet.looks().getAndIncrement() == 0) {
            return Values.object().put("Status", "CREATE_IN_PROGRESS");
        }
        if (changeSet.failure() != null) {
            return Values.object().put("Status", "FAILED").put("StatusReason", changeSet.failure());
        }
        Stream<ObjectNode> changes =
                changeSet.changes().stream().map(change -> Values.object().<ObjectNode>set("ResourceChange", change));
        return page(changes, "Changes", request)
                .put("Status", "CREATE_COMPLETE")
                .set("Parameters", changeSet.wanted().describeParameters());
    }

    private JsonNode execute(LiveStack stack, LiveStack.ChangeSet changeSet) {
        requireIdle(stack);
        if (changeSet.looks().get() == 0 || changeSet.failure() != null) {
            throw new ApiException("InvalidChangeSetStatus", "ChangeSet cannot be executed in its current status");
        }
        stack.changeSets.clear();
        String operation = changeSet.imported() == null ? "UPDATE" : "IMPORT";
        stack.status = operation + "_IN_PROGRESS";
        if (++executions == failingExecution || importsWhatIsInvalid(changeSet)) {
            stack.stages.add(() -> stack.status = operation + "_ROLLBACK_IN_PROGRESS");
            stack.stages.add(() -> stack.status = operation + "_ROLLBACK_COMPLETE");
        } else {
            stack.stages.add(() -> complete(stack, changeSet, operation));
        }
        return Values.object();
    }

    private boolean importsWhatIsInvalid(LiveStack.ChangeSet changeSet) {
        return changeSet.imported() != null
                && !changeSet.changes().stream()
                        .map(change -> changeSet
                                .imported()
                                .get(change.get("LogicalResourceId").asText()))
                        .allMatch(importRules::isValid);
    }

    private void complete(LiveStack stack, LiveStack.ChangeSet changeSet, String operation) {
        if (changeSet.imported() == null) {
            stack.update(changeSet.wanted(), providers);
        } else {
            stack.resources = changeSet.imported();
            stack.deployment = changeSet.wanted();
        }
        stack.status = operation + "_COMPLETE";
    }
}
