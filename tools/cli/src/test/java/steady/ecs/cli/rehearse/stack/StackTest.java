package steady.ecs.cli.rehearse.stack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackTest {
    private static final String WEB = "Web: {Type: Service, Properties: {%s}}\n";

    private static final String WEB_WITH_IMAGE = """
            Web: {Type: Service, Properties: {TaskDefinition: !Ref Task}}
            Task:
              Type: AWS::ECS::TaskDefinition
              Properties: {ContainerDefinitions: [{Name: web, Image: "%s", Memory: 64}]}
            """;

    private final ScriptedStack scripted = new ScriptedStack();

    @AfterEach
    void close() {
        scripted.close();
    }

    private String statusOfRevision(int revision) {
        JsonNode request = JsonNodeFactory.instance.objectNode().put("taskDefinition", "s-Task:" + revision);
        return scripted.ecs
                .call("DescribeTaskDefinition", request)
                .at("/taskDefinition/status")
                .asText();
    }

    @Test
    void runsIndependentResourcesTogetherAndDependentOnesInOrderEvenThroughAPlaceholder() {
        scripted.create("""
                Api: {Type: Service, DependsOn: Queue}
                Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Main}}
                Web: {Type: Service, Properties: {Cluster: !Ref Main, DesiredCount: 2}}
                Main: {Type: Cluster}
                """);
        scripted.stack.delete();

        assertThat(scripted.eventsOf("Web"))
                .startsWith("30 CREATE_IN_PROGRESS", "60 CREATE_COMPLETE", "60 DELETE_IN_PROGRESS")
                .isEqualTo(scripted.eventsOf("Api"));
        assertThat(scripted.eventsOf("Main")).contains("30 CREATE_COMPLETE", "90 DELETE_IN_PROGRESS");
        assertThat(scripted.requests.get("CREATE Web").get("resourceProperties"))
                .hasToString("{\"Cluster\":\"Main1\",\"DesiredCount\":\"2\"}");
    }

    @Test
    void aFailedCreateCancelsTheRestAndDeletesWhatHasAnIdentifier() {
        scripted.fail("CREATE Web", 10, "NotStabilized");

        String status =
                scripted.create("Web: {Type: Service}\nApi: {Type: Service}\nLate: {Type: Service, DependsOn: Api}");

        assertThat(status).isEqualTo("ROLLBACK_COMPLETE");
        assertThat(scripted.operations).containsExactly("CREATE Web1", "CREATE Api1", "DELETE Web1", "DELETE Api1");
        assertThat(scripted.eventsOf("Web")).contains("10 CREATE_FAILED scripted");
        assertThat(scripted.eventsOf("Api")).contains("10 CREATE_FAILED Resource creation cancelled");
    }

    @Test
    void aCreateThatReturnedNoIdentifierIsNeverDeleted() {
        scripted.fail("CREATE Main", 0, "AlreadyExists");

        scripted.create("Main: {Type: Cluster, Properties: {ClusterName: theirs}}");
        scripted.stack.delete();

        assertThat(scripted.operations).containsExactly("CREATE Main1");
    }

    @Test
    void anUpdateTouchesOnlyWhatChangedAndDeletesWhatWasRemovedLast() {
        scripted.create("Same: {Type: Service}\nOld: {Type: Service}\n" + WEB.formatted("DesiredCount: 1"));

        String status =
                scripted.update("Same: {Type: Service}\nNew: {Type: Service}\n" + WEB.formatted("DesiredCount: 2"));

        assertThat(status).isEqualTo("UPDATE_COMPLETE");
        assertThat(scripted.operations).containsExactly("CREATE New1", "UPDATE Web1", "DELETE Old1");
    }

    @Test
    void aFailedUpdateIsReversedWithTheRollbackFlagAndThenWhatItMadeIsDeleted() {
        scripted.create("Old: {Type: Service}\n" + WEB.formatted("DesiredCount: 1"));
        scripted.fail("UPDATE Web", 20, "NotStabilized");

        String status = scripted.update("New: {Type: Service}\n" + WEB.formatted("DesiredCount: 2"));

        assertThat(status).isEqualTo("UPDATE_ROLLBACK_COMPLETE");
        assertThat(scripted.operations).containsExactly("CREATE New1", "UPDATE Web1", "ROLLBACK Web1", "DELETE New1");
        JsonNode rollback = scripted.requests.get("ROLLBACK Web");
        assertThat(rollback.get("previousResourceProperties"))
                .hasToString("{\"DesiredCount\":\"2\",\"ServiceArn\":\"Web1\"}");
        assertThat(rollback.get("resourceProperties")).hasToString("{\"DesiredCount\":\"1\",\"ServiceArn\":\"Web1\"}");
    }

    @Test
    void aCreateOnlyChangeReplacesAResourceAndThoseThatNameItAndCleansUpAfterwards() {
        String template =
                "Main: {Type: Cluster, Properties: {ClusterName: %s}}\n" + WEB.formatted("Cluster: !Ref Main");
        scripted.create(template.formatted("a"));

        scripted.update(template.formatted("b"));

        assertThat(scripted.operations).containsExactly("CREATE Main2", "CREATE Web2", "DELETE Web1", "DELETE Main1");
    }

    @Test
    void notUpdatableLeadsToAReplacementWhoseFailureLeavesTheOriginalUntouched() {
        scripted.create(WEB.formatted("LaunchType: EC2"));
        scripted.fail("UPDATE Web", 0, "NotUpdatable");
        scripted.fail("CREATE Web", 10, "NotStabilized");

        scripted.update(WEB.formatted("LaunchType: FARGATE"));
        scripted.stack.delete();

        assertThat(scripted.operations).containsExactly("UPDATE Web1", "CREATE Web2", "DELETE Web2", "DELETE Web1");
        assertThat(scripted.requests
                        .get("DELETE Web")
                        .at("/resourceProperties/LaunchType")
                        .asText())
                .isEqualTo("EC2");
    }

    @Test
    void aChangedTaskDefinitionGetsANewRevisionAndTheUnusedOneIsDeregistered() {
        scripted.create(WEB_WITH_IMAGE.formatted("web:1"));
        scripted.update(WEB_WITH_IMAGE.formatted("web:2"));
        scripted.fail("UPDATE Web", 10, "NotStabilized");
        scripted.update(WEB_WITH_IMAGE.formatted("web:3"));

        assertThat(scripted.requests
                        .get("ROLLBACK Web")
                        .at("/resourceProperties/TaskDefinition")
                        .asText())
                .endsWith("task-definition/s-Task:2");
        assertThat(statusOfRevision(1)).isEqualTo("INACTIVE");
        assertThat(statusOfRevision(2)).isEqualTo("ACTIVE");
        assertThat(statusOfRevision(3)).isEqualTo("INACTIVE");
    }

    @Test
    void aCancelledUpdateStopsAtThatMomentAndRollsBack() {
        scripted.create(WEB.formatted("DesiredCount: 1"));

        String status = scripted.stack.update(
                ScriptedStack.template(WEB.formatted("DesiredCount: 2")),
                StackSurroundings.NONE,
                scripted.ecs.now().plusSeconds(15));

        assertThat(status).isEqualTo("UPDATE_ROLLBACK_COMPLETE");
        assertThat(scripted.eventsOf("Web")).contains("45 UPDATE_FAILED Resource update cancelled");
        assertThat(scripted.operations).endsWith("UPDATE Web1", "ROLLBACK Web1");
    }

    @Test
    void afterAFailedRollbackTheDeleteStillRemovesEverything() {
        scripted.create(WEB.formatted("DesiredCount: 1"));
        scripted.fail("UPDATE Web", 10, "NotStabilized");
        scripted.fail("ROLLBACK Web", 10, "NotStabilized");

        assertThat(scripted.update("New: {Type: Service}\n" + WEB.formatted("DesiredCount: 2")))
                .isEqualTo("UPDATE_ROLLBACK_FAILED");
        assertThat(scripted.stack.delete()).isEqualTo("DELETE_COMPLETE");
        assertThat(scripted.operations).contains("DELETE Web1", "DELETE New1");
    }

    @ParameterizedTest
    @CsvSource({"NotFound, DELETE_COMPLETE, true", "NotStabilized, DELETE_FAILED, false"})
    void aFailedDeleteHoldsUpWhatItNeedsUnlessTheResourceIsGone(String code, String status, boolean clusterDeleted) {
        scripted.create("Main: {Type: Cluster}\n" + WEB.formatted("Cluster: !Ref Main"));
        scripted.fail("DELETE Web", 0, code);

        assertThat(scripted.stack.delete()).isEqualTo(status);
        assertThat(scripted.operations.contains("DELETE Main1")).isEqualTo(clusterDeleted);
    }

    @ParameterizedTest
    @CsvSource({
        "Retain, false, false",
        "Retain, true, false",
        "RetainExceptOnCreate, false, false",
        "RetainExceptOnCreate, true, true"
    })
    void obeysTheDeletionPolicy(String policy, boolean createFails, boolean deleted) {
        if (createFails) {
            scripted.fail("CREATE Web", 10, "NotStabilized");
        }

        scripted.create("Web: {Type: Service, DeletionPolicy: " + policy + "}");
        scripted.stack.delete();

        assertThat(scripted.operations.contains("DELETE Web1")).isEqualTo(deleted);
    }

    @Test
    void obeysTheUpdateReplacePolicy() {
        String template = "Web: {Type: Service, UpdateReplacePolicy: Retain, Properties: {ServiceName: %s}}";
        scripted.create(template.formatted("a"));

        scripted.update(template.formatted("b"));
        scripted.stack.delete();

        assertThat(scripted.operations).containsExactly("CREATE Web2", "DELETE Web2");
    }

    @Test
    void aNameThatIsNotKnownYetMayBeTakenApart() {
        scripted.create("""
          Main: {Type: Cluster}
          Web: {Type: Service, Properties: {ServiceName: !Select [1, !Split [ain1, !Sub "${Main}web"]]}}
          """);

        assertThat(scripted.requests
                        .get("CREATE Web")
                        .at("/resourceProperties/ServiceName")
                        .asText())
                .isEqualTo("web");
    }

    @Test
    void anAssociationSetsTheDefaultStrategyEvenOfAClusterOutsideTheTemplate() {
        String association = """
          Providers:
            Type: AWS::ECS::ClusterCapacityProviderAssociations
            Properties:
              Cluster: arn:aws:ecs:eu-west-1:987654321098:cluster/shop
              CapacityProviders: [FARGATE, FARGATE_SPOT]
              DefaultCapacityProviderStrategy: [{CapacityProvider: PROVIDER, Weight: 2}]
          """;

        assertThat(scripted.create(association.replace("PROVIDER", "FARGATE"))).isEqualTo("CREATE_COMPLETE");
        assertThat(scripted.update(association.replace("PROVIDER", "FARGATE_SPOT")))
                .isEqualTo("UPDATE_COMPLETE");

        JsonNode request = JsonNodeFactory.instance
                .objectNode()
                .set("clusters", JsonNodeFactory.instance.arrayNode().add("shop"));
        JsonNode strategy =
                scripted.ecs.call("DescribeClusters", request).at("/clusters/0/defaultCapacityProviderStrategy/0");
        assertThat(strategy.path("capacityProvider").asText()).isEqualTo("FARGATE_SPOT");
        assertThat(strategy.path("weight").asInt()).isEqualTo(2);
    }
}
