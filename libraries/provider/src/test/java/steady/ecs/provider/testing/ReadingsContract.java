package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;

/**
 * A type's life cycle under each reading of CloudFormation. A combination is left out only where two situations that
 * need opposite actions look the same to any handler.
 */
public abstract class ReadingsContract {
    protected abstract Account ecs();

    protected abstract ResourceDriver resource();

    /** The template that a life cycle starts with. */
    protected abstract ObjectNode first();

    /** The first template with properties changed and added, and none removed. */
    protected abstract ObjectNode second();

    /** The first template, with a change that ECS makes at once. */
    protected abstract ObjectNode withAQuickChange();

    /** The second template, but with something that makes the update fail after its first write. */
    protected abstract ObjectNode doomed();

    /** The first template under another name. */
    protected abstract ObjectNode renamed();

    /** Makes, as someone else, a tagged resource that matches the first template, and returns its identifier. */
    protected abstract String createAsAStranger();

    /** ECS's record of the resource that has the first template's name, or a missing node. */
    protected abstract JsonNode live();

    /** Asserts that the resource has these properties and is working. */
    protected abstract void assertLive(ObjectNode template);

    protected static Stream<Circumstances> eachSwitch() {
        return Circumstances.eachSwitch();
    }

    protected static Stream<Circumstances> rollbacks() {
        return Circumstances.combining(
                        List.of(Readings::rollbackFlagSent, Readings::lookUpsAllowed, Readings::previous))
                .filter(ReadingsContract::needsNoImport);
    }

    protected static Stream<Circumstances> retries() {
        return Circumstances.combining(
                        List.of(Readings::afterFailedUpdate, Readings::previous, Readings::rollbackFlagSent))
                .filter(ReadingsContract::needsNoImport);
    }

    /** Without tags, only the failed template says what the failed update changed. */
    protected static Stream<Circumstances> reversals() {
        return retries()
                .filter(each -> each.tags()
                        || (each.earlierTemplateIsKnown()
                                && each.readings().afterFailedUpdate() == Readings.AfterFailedUpdate.FAILED_TEMPLATE));
    }

    protected static Stream<Circumstances> imports() {
        return Circumstances.combining(List.of(Readings::previous, Readings::lookUpsAllowed));
    }

    protected static Stream<Circumstances> deletes() {
        return Circumstances.combining(List.of(Readings::deleteModel, Readings::lookUpsAllowed));
    }

    private static Stream<Circumstances> undoneCreates() {
        return Circumstances.combining(
                List.of(Readings::afterFailedCreate, Readings::deleteModel, Readings::lookUpsAllowed));
    }

    /** Without look-ups, a delete cannot tell a stranger's resource from one that was imported. */
    protected static Stream<Circumstances> failedCreates() {
        return undoneCreates()
                .filter(each -> each.readings().lookUpsAllowed()
                        || each.readings().afterFailedCreate() == Readings.AfterFailedCreate.DELETE_IF_MODEL);
    }

    /** Without tags, a delete cannot tell a stranger's resource from one that the cancelled create made. */
    protected static Stream<Circumstances> cancelledCreates() {
        return undoneCreates().filter(each -> each.tags() && each.readings().lookUpsAllowed());
    }

    @ParameterizedTest
    @MethodSource("eachSwitch")
    void createsUpdatesAndDeletes(Circumstances circumstances) {
        created(circumstances);
        assertLive(first());

        succeeded(resource().update(second()));
        assertLive(second());
        if (circumstances.earlierTemplateIsKnown()) {
            succeeded(resource().update(first()));
            assertLive(first());
        }
        succeeded(resource().delete());
        assertGone();
    }

    @ParameterizedTest
    @MethodSource("rollbacks")
    void aFailedUpdateIsRolledBack(Circumstances circumstances) {
        created(circumstances);
        assertThat(resource().update(doomed()).isFailure()).isTrue();

        succeeded(resource().rollBack());

        assertLive(first());
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{Key: 'tier', Value: 'api'}]", "null"})
    void aTagThatARollbackToAReadHasPutBackIsRemovedByTheNextTry(String tags) {
        resource().readings(Readings.DEFAULT.withPrevious(Readings.Previous.READ));
        succeeded(resource().create(tagged(first())));
        ObjectNode withoutTeam = ResourceDriver.with(first(), "{Tags: " + tags + "}");
        succeeded(resource().update(withoutTeam));
        succeeded(resource().rollBack());
        assertThat(live().path("tags").findValuesAsText("key")).contains("team");

        succeeded(resource().update(withoutTeam));

        assertThat(live().path("tags").findValuesAsText("key")).doesNotContain("team");
    }

    @Test
    void aSecondDeliveryThatIsCutShortDoesNotLeaveASuccessfulUpdateUnfinished() {
        succeeded(resource().create(first()));
        ecs().setApiFaults(ApiFaults.none().with(ApiFaults.Kind.THROTTLE, 0.15));

        for (int seed = 0; seed < 30; seed++) {
            ObjectNode template = seed % 2 == 0 ? withAQuickChange() : first();
            succeeded(resource()
                    .startUpdate(template)
                    .deliveringTwice(seed * 7919L, 1)
                    .run());

            assertThat(EcsJson.tagsOf(live()).get("steady:update")).contains("state=finished");
        }
    }

    @Test
    void aRollbackToAReadDoesNotMakeAStrangersTagTheTemplates() {
        resource().readings(Readings.DEFAULT.withPrevious(Readings.Previous.READ));
        succeeded(resource().create(tagged(first())));
        String arn = live().path(live().has("serviceArn") ? "serviceArn" : "clusterArn")
                .asText();
        ecs().call("TagResource", """
                {"resourceArn": "%s", "tags": [{"key": "cost", "value": "7"}]}""".formatted(arn));
        succeeded(resource().update(tagged(second())));
        succeeded(resource().rollBack());

        succeeded(resource().update(tagged(second())));

        assertThat(live().path("tags").findValuesAsText("key")).contains("team", "cost");
    }

    @ParameterizedTest
    @MethodSource("retries")
    void aFailedUpdateFailsAgainUntilItIsMended(Circumstances circumstances) {
        created(circumstances);
        String code = resource().update(doomed()).errorCode();
        assertThat(code).isNotNull();

        failed(resource().update(tagged(doomed())), code);
        succeeded(resource().update(tagged(second())));

        assertLive(second());
    }

    @ParameterizedTest
    @MethodSource("reversals")
    void theLastGoodTemplateReversesAFailedUpdate(Circumstances circumstances) {
        created(circumstances);
        assertThat(resource().update(doomed()).isFailure()).isTrue();

        succeeded(resource().update(tagged(first())));

        assertLive(first());
    }

    @ParameterizedTest
    @MethodSource("imports")
    void anImportedResourceIsUpdatedAndDeleted(Circumstances circumstances) {
        circumstances.applyTo(resource()).imported(createAsAStranger(), first());

        succeeded(resource().update(second()));

        assertLive(second());
        assertThat(EcsJson.tagsOf(live())).containsKey("owner");
        succeeded(resource().delete());
        assertGone();
    }

    @ParameterizedTest
    @MethodSource("deletes")
    void aCreateThatIsCancelledAfterItsWriteLeavesNothing(Circumstances circumstances) {
        Operation create = circumstances.applyTo(resource()).startCreate(tagged(first()));
        while (live().isMissingNode()) {
            create.step();
        }

        succeeded(resource().undoCreate().orElseThrow());

        assertGone();
    }

    @ParameterizedTest
    @MethodSource("failedCreates")
    void aCreateUnderATakenNameLeavesTheStrangersResource(Circumstances circumstances) {
        createAsAStranger();

        failed(circumstances.applyTo(resource()).create(first()), "AlreadyExists");

        assertUndoLeavesTheStrangersResource();
    }

    @ParameterizedTest
    @MethodSource("failedCreates")
    void aRefusedCreateFailsWhenAStrangerTakesTheName(Circumstances circumstances) {
        Operation create = refusedWhileAStrangerTakesTheName(circumstances);

        failed(create.run(), "AlreadyExists");

        assertUndoLeavesTheStrangersResource();
    }

    @ParameterizedTest
    @MethodSource("cancelledCreates")
    void aCancelledCreateLeavesTheStrangerWhoTookTheName(Circumstances circumstances) {
        refusedWhileAStrangerTakesTheName(circumstances);

        assertUndoLeavesTheStrangersResource();
    }

    /** The stack's events then hold a completed create of this very name. */
    @ParameterizedTest
    @MethodSource("cancelledCreates")
    void anEarlierLifeOfTheResourceDoesNotMakeAStrangersOurs(Circumstances circumstances) {
        created(circumstances);
        succeeded(resource().delete());
        ecs().advance(Duration.ofMinutes(10));
        refusedWhileAStrangerTakesTheName(circumstances);

        assertUndoLeavesTheStrangersResource();
    }

    /** The stack's events then hold a completed create of another name. */
    @ParameterizedTest
    @MethodSource("cancelledCreates")
    void aCancelledReplacementLeavesTheStrangerWhoTookTheName(Circumstances circumstances) {
        succeeded(circumstances.applyTo(resource()).create(renamed()));
        ecs().propagate(Propagation.SERVICE_LINKED_ROLE, Duration.ofMinutes(1));
        resource().startReplacement(first()).step();
        createAsAStranger();

        assertUndoLeavesTheStrangersResource();
    }

    @ParameterizedTest
    @MethodSource("deletes")
    void aReplacedResourceIsDeletedAndSoIsItsReplacement(Circumstances circumstances) {
        created(circumstances);
        succeeded(resource().startReplacement(renamed()).run());

        succeeded(resource().cleanUp());
        assertThat(live().path("status").asText()).isEqualTo("INACTIVE");
        succeeded(resource().delete());
        assertGone();
    }

    protected final void created(Circumstances circumstances) {
        succeeded(circumstances.applyTo(resource()).create(first()));
        ecs().advance(Duration.ofMinutes(10));
    }

    protected final void assertGone() {
        assertThat(live().path("status").asText()).isEqualTo("INACTIVE");
        assertThat(ecs().tasksLeft()).isZero();
    }

    private Operation refusedWhileAStrangerTakesTheName(Circumstances circumstances) {
        ecs().propagate(Propagation.SERVICE_LINKED_ROLE, Duration.ofMinutes(3));
        Operation create = circumstances.applyTo(resource()).startCreate(first());
        create.step();
        create.step();
        createAsAStranger();
        return create;
    }

    private void assertUndoLeavesTheStrangersResource() {
        JsonNode tags = live().path("tags");

        List<Reply> delete = resource().undoCreate().stream().toList();

        assertThat(live().path("status").asText()).isEqualTo("ACTIVE");
        assertThat((Object) live().path("tags")).isEqualTo(tags);
        assertThat(delete).allMatch(reply -> reply.isSuccess() || "NotFound".equals(reply.errorCode()));
    }

    private static boolean needsNoImport(Circumstances circumstances) {
        Readings.Previous previous = circumstances.readings().previous();
        return previous == Readings.Previous.TEMPLATE || previous == Readings.Previous.READ;
    }

    private static ObjectNode tagged(ObjectNode template) {
        return ResourceDriver.with(template, "{Tags: [{Key: 'team', Value: 'a'}]}");
    }
}
