package steady.ecs.simulator.cloudformation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.support.Json;

class ResourceInStackTest {
    private static final String FAILED = "{'status':'FAILED','errorCode':'InvalidRequest'}";
    private static final String WAITING = "{'status':'IN_PROGRESS','callbackDelaySeconds':10}";

    @AutoClose
    private final EmbeddedEcs server = EmbeddedEcs.start();

    private final Account account = server.newAccount();
    private final Deque<String> replies = new ArrayDeque<>();
    private final List<JsonNode> received = new ArrayList<>();
    private final ResourceInStack resource = new ResourceInStack(
            new ResourceType(json("{'typeName':'A::B::C','primaryIdentifier':['/properties/Id']}"), this::answer),
            account,
            account.addStack("shop"),
            UnaryOperator.identity());

    @Test
    void recordsACreateAFailedUpdateItsRollbackAndADelete() {
        create();
        replies.add(FAILED);
        resource.startUpdate(size(2)).run();
        resource.startRollback().run();
        resource.startDelete().run();

        assertThat(events()).isEqualTo("""
                stack CREATE_IN_PROGRESS, CREATE_IN_PROGRESS, a CREATE_IN_PROGRESS, a CREATE_COMPLETE, \
                stack CREATE_COMPLETE, stack UPDATE_IN_PROGRESS, a UPDATE_IN_PROGRESS, a UPDATE_FAILED, \
                stack UPDATE_ROLLBACK_IN_PROGRESS, a UPDATE_IN_PROGRESS, a UPDATE_COMPLETE, \
                stack UPDATE_ROLLBACK_COMPLETE, stack DELETE_IN_PROGRESS, a DELETE_IN_PROGRESS, a DELETE_COMPLETE""");
    }

    @Test
    void recordsAReplacementUnderUpdateAndDeletesTheNewResourceWhenItIsCancelled() {
        create();
        replies.add(withModel("IN_PROGRESS", "b"));
        resource.startReplacement(size(2)).step();
        resource.startUndoCreate().orElseThrow().run();

        assertThat(events()).endsWith("""
                a UPDATE_IN_PROGRESS, b UPDATE_IN_PROGRESS, b UPDATE_FAILED, stack UPDATE_ROLLBACK_IN_PROGRESS, \
                a UPDATE_COMPLETE, stack UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS, b DELETE_IN_PROGRESS, \
                b DELETE_COMPLETE""");
        assertThat(resource.identifier()).contains("a");
    }

    @Test
    void deletesTheOldResourceAfterAReplacement() {
        create();
        replies.add(withModel("SUCCESS", "b"));
        resource.startReplacement(size(2)).run();
        resource.startCleanUp().run();

        assertThat(lastSent("resourceProperties")).isEqualTo(json("{'Id':'a'}"));
        assertThat(resource.stack().status()).contains("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS");
        assertThat(resource.identifier()).contains("b");
    }

    @ParameterizedTest
    @CsvSource({"true, 'false,false,true'", "false, ',,'"})
    void sendsTheRollbackFlagOnEveryRequestOrOnNone(boolean sent, String flags) {
        resource.follow(Readings.DEFAULT.withRollbackFlagSent(sent));
        create();
        resource.startUpdate(size(2)).run();
        resource.startRollback().run();

        assertThat(received).map(request -> request.path("rollback").asText()).containsExactly(flags.split(",", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DELETE_IF_MODEL | IDENTIFIER              | true  |
            DELETE_ALWAYS   | IDENTIFIER              | true  | {'Id':'a'}
            DELETE_ALWAYS   | LAST_MODEL              | true  | {'Id':'a','Size':9}
            DELETE_ALWAYS   | TEMPLATE_AND_IDENTIFIER | true  | {'Id':'a','Size':1}
            DELETE_ALWAYS   | IDENTIFIER              | false | {'Size':1}
            """)
    void followsAFailureWithoutAModelByADeleteOrNot(
            Readings.AfterFailedCreate when, Readings.DeleteModel model, boolean identified, String deleted) {
        resource.follow(Readings.DEFAULT.withAfterFailedCreate(when).withDeleteModel(model));
        replies.addAll(List.of(identified ? withModel("IN_PROGRESS", "a") : WAITING, FAILED));
        resource.startCreate(size(1)).run();

        assertThat(resource.startUndoCreate().map(Operation::run).map(reply -> lastSent("resourceProperties")))
                .isEqualTo(Optional.ofNullable(deleted).map(ResourceInStackTest::json));
        assertThat(resource.stack().status()).contains("ROLLBACK_IN_PROGRESS");
    }

    @ParameterizedTest
    @CsvSource({"FAILED_TEMPLATE, 2", "LAST_GOOD_TEMPLATE, 1"})
    void choosesThePreviousTemplateAfterAnUpdateThatWasNotRolledBack(Readings.AfterFailedUpdate reading, int size) {
        resource.follow(Readings.DEFAULT.withAfterFailedUpdate(reading));
        create();
        replies.add(FAILED);
        resource.startUpdate(size(2)).run();
        resource.startUpdate(size(3)).run();

        assertThat(previousSize()).isEqualTo(size);
        assertThat(events()).contains("a UPDATE_FAILED, stack UPDATE_FAILED, stack UPDATE_IN_PROGRESS");
    }

    @ParameterizedTest
    @CsvSource({"TEMPLATE, 1, 2", "READ_AFTER_IMPORT, 9, 2", "IDENTIFIER_AFTER_IMPORT, 0, 2", "READ, 9, 9"})
    void choosesThePreviousPropertiesAfterAnImport(Readings.Previous reading, int first, int second) {
        resource.follow(Readings.DEFAULT.withPrevious(reading));
        resource.importExisting("a", size(1));

        resource.startUpdate(size(2)).run();
        assertThat(previousSize()).isEqualTo(first);
        resource.startUpdate(size(3)).run();
        assertThat(previousSize()).isEqualTo(second);
        assertThat(events()).startsWith("stack IMPORT_IN_PROGRESS, a IMPORT_IN_PROGRESS, a IMPORT_COMPLETE");
    }

    @ParameterizedTest
    @CsvSource({"true, 5, true", "true, 6, false", "false, 6, true"})
    void failsACreateThatHasNoIdentifierAfterAMinute(boolean deadline, int waits, boolean succeeds) {
        resource.follow(Readings.DEFAULT.withIdentifierDeadline(deadline));
        replies.addAll(Collections.nCopies(waits, WAITING));

        assertThat(resource.startCreate(size(1)).run().isSuccess()).isEqualTo(succeeds);
    }

    private void create() {
        resource.startCreate(size(1)).run();
    }

    private byte[] answer(byte[] request) {
        received.add(Json.parse(new String(request, UTF_8)));
        String reply = replies.isEmpty() ? withModel("SUCCESS", "a") : replies.remove();
        return json(reply).toString().getBytes(UTF_8);
    }

    private int previousSize() {
        return lastSent("previousResourceProperties").path("Size").asInt();
    }

    private JsonNode lastSent(String field) {
        return received.get(received.size() - 1).path("requestData").path(field);
    }

    private String events() {
        return resource.stack().events().stream()
                .map(event ->
                        (event.physicalId().startsWith("arn:") ? "stack" : event.physicalId()) + " " + event.status())
                .map(String::strip)
                .collect(Collectors.joining(", "));
    }

    private static String withModel(String status, String id) {
        return "{'status':'" + status + "','resourceModel':{'Id':'" + id + "','Size':9}}";
    }

    private static ObjectNode size(int size) {
        return Json.object().put("Size", size);
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
