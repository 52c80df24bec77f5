package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;

/**
 * Proves that this release resumes the callback contexts of earlier ones.
 *
 * <p>A fixture holds one series of operations: the ECS writes that an earlier release made, and for each phase an invocation that it
 * was about to get. The writes are replayed on a fresh account, and today's handlers go on from there. Fixtures are
 * never edited. To add those of a new format, run the tests with -Dsteady.record=true, which writes the missing files.
 */
public record StoredContexts(Handlers handlers, Supplier<Account> accounts) {
    private static final Path FOLDER = Path.of("src/test/resources/contexts/format-1");

    /**
     * @param operations runs on a resource; the contexts of the last one are kept
     * @param outcome what must be true of the account once that operation has succeeded
     */
    public void check(String name, BiConsumer<ResourceDriver, Account> operations, Consumer<Account> outcome) {
        ObjectNode today = record(operations);
        JsonNode stored = load(FOLDER.resolve(name + ".json"), today);
        assertThat(stored.get("phases")).isNotEmpty();
        stored.get("phases").forEachEntry((phase, moment) -> {
            Account account = accounts.get();
            replay(stored.get("writes"), moment, account);
            ResourceDriver.succeeded(resume(withIdsOf(account, moment.get("invocation")), account));
            outcome.accept(account);
            Handlers.ECS.remove(account);
        });
    }

    /**
     * Proves that no field of a context is lost or renamed. ECS throttles each request in the file, so the handler reads
     * the context, does no work, and must write those facts back. Binding is lenient, so a renamed field would
     * otherwise be dropped without an error.
     */
    public void checkEveryFieldIsKept() throws IOException {
        JsonNode requests =
                Json.parse(Files.readString(FOLDER.resolve("every-field.json"))).orElseThrow();
        assertThat(requests).isNotEmpty();
        for (JsonNode request : requests) {
            Account account = accounts.get();
            account.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.THROTTLE, 1));
            Reply reply = invoke(request.deepCopy(), account);
            Handlers.ECS.remove(account);
            assertThat(reply.message()).startsWith("Retrying");
            assertThat(leaves(reply.context().get("facts"), ""))
                    .containsAll(leaves(request.at("/callbackContext/facts"), ""));
        }
    }

    private ObjectNode record(BiConsumer<ResourceDriver, Account> operations) {
        Account account = accounts.get();
        ResourceDriver resource = new ResourceDriver(handlers, account);
        Map<String, JsonNode> phases = new TreeMap<>();
        resource.listen(request -> {
            ObjectNode invocation = (ObjectNode)
                    Json.parse(new String(request, StandardCharsets.UTF_8)).orElseThrow();
            invocation.withObjectProperty("requestData").remove("callerCredentials");
            if (invocation.hasNonNull("callbackContext")) {
                ObjectNode moment = Json.object().put("at", account.now().toString());
                moment.put("writesBefore", writes(account).size()).set("invocation", invocation);
                phases.put(invocation.at("/callbackContext/phase").asText(), moment);
            } else {
                phases.clear();
            }
        });
        operations.accept(resource, account);
        ObjectNode fixture = Json.object().set("writes", writes(account));
        fixture.putObject("phases").setAll(phases);
        Handlers.ECS.remove(account);
        return fixture;
    }

    private static ArrayNode writes(Account account) {
        ArrayNode writes = Json.array();
        account.calls().stream()
                .filter(call -> call.isWrite() && call.tookEffect())
                .forEach(call -> writes.addObject()
                        .put("at", call.time().toString())
                        .put("operation", call.operation())
                        .set("request", call.request()));
        return writes;
    }

    private static void replay(JsonNode writes, JsonNode moment, Account account) {
        for (int i = 0; i < moment.get("writesBefore").asInt(); i++) {
            advanceTo(writes.get(i), account);
            account.call(
                    writes.get(i).get("operation").asText(),
                    withIdsOf(account, writes.get(i).get("request")));
        }
        advanceTo(moment, account);
    }

    /** The simulator's random ids change with its model, so an id that the account lacks means its latest rollout or standalone task. */
    private static ObjectNode withIdsOf(Account account, JsonNode stored) {
        List<RolloutRecord> rollouts = account.rollouts();
        String text = replaceUnknown(
                stored.toString(),
                "ecs-svc/[0-9]+",
                rollouts.stream().map(RolloutRecord::deploymentId).toList());
        text = replaceUnknown(
                text,
                "arn:[-:a-z0-9]+:service-deployment/[-/a-z0-9]+",
                rollouts.stream().map(RolloutRecord::serviceDeploymentArn).toList());
        text = replaceUnknown(
                text,
                "(?<=\"task\":\"|\"followed\":\\[\"| task=)[0-9a-f]{32}",
                account.tasks().stream()
                        .filter(task -> task.service().isEmpty())
                        .map(TaskRecord::id)
                        .toList());
        return (ObjectNode) Json.parse(text).orElseThrow();
    }

    private static String replaceUnknown(String text, String pattern, List<String> known) {
        return Pattern.compile(pattern)
                .matcher(text)
                .replaceAll(
                        id -> known.isEmpty() || known.contains(id.group()) ? id.group() : known.get(known.size() - 1));
    }

    private static void advanceTo(JsonNode timed, Account account) {
        account.advance(
                Duration.between(account.now(), Instant.parse(timed.get("at").asText())));
    }

    private Reply resume(ObjectNode invocation, Account account) {
        while (true) {
            Reply reply = invoke(invocation, account);
            if (!reply.isInProgress()) {
                return reply;
            }
            invocation.set("callbackContext", reply.context());
            invocation.withObjectProperty("requestData").set("resourceProperties", reply.model());
            account.advance(reply.delay());
        }
    }

    private Reply invoke(ObjectNode invocation, Account account) {
        invocation
                .withObjectProperty("requestData")
                .putObject("callerCredentials")
                .put("accessKeyId", account.accessKeyId())
                .put("secretAccessKey", "testing")
                .put("sessionToken", "testing");
        return Reply.parse(
                handlers.type().provider().invoke(invocation.toString().getBytes(StandardCharsets.UTF_8)));
    }

    private static List<String> leaves(JsonNode tree, String path) {
        return tree.isObject()
                ? tree.propertyStream()
                        .flatMap(field -> leaves(field.getValue(), path + "." + field.getKey()).stream())
                        .toList()
                : List.of(path + "=" + tree);
    }

    private static JsonNode load(Path file, JsonNode today) {
        try {
            if (Boolean.getBoolean("steady.record") && Files.notExists(file)) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, today.toPrettyString() + "\n");
            }
            return Json.parse(Files.readString(file)).orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
