package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

/** The stand-in refuses what CloudFormation refuses, and does the harm that CloudFormation does. */
class CloudFormationIT {
    private static final String OTHER = "Resources:\n  Note: {Type: AWS::SSM::Parameter, Properties: {Name: a}}\n";
    private static final String WEB =
            "  Web: {Type: AWS::ECS::Service, DeletionPolicy: Retain, Properties: {Cluster: c}}\n";
    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:service/c/Web-3";
    private static final String NATIVE_IDENTIFIER = "{\"ServiceArn\": \"" + ARN + "\", \"Cluster\": \"c\"}";

    private static Simulation simulation;
    private final CloudFormation cloudFormation = simulation.newAccount();
    private LiveStack stack;

    @BeforeAll
    static void start() throws Exception {
        simulation = new Simulation();
    }

    @AfterAll
    static void stop() {
        simulation.close();
    }

    @BeforeEach
    void createStacks() {
        cloudFormation.createStack(
                "base", "Resources: {C: {Type: AWS::ECS::Cluster, Properties: {ClusterName: c}}}", Map.of());
        stack = cloudFormation.createStack("app", OTHER + WEB, Map.of());
    }

    private static ObjectNode request() {
        return Values.object().put("StackName", "app").put("ChangeSetName", "change");
    }

    private JsonNode propose(ObjectNode request) {
        cloudFormation.call("CreateChangeSet", request);
        cloudFormation.call("DescribeChangeSet", request());
        return cloudFormation.call("DescribeChangeSet", request());
    }

    private void execute(ObjectNode request) {
        propose(request);
        cloudFormation.call("ExecuteChangeSet", request());
        while (stack.status().endsWith("IN_PROGRESS")) {
            cloudFormation.call("DescribeStacks", request());
        }
    }

    private static ObjectNode update(String template) {
        return request().put("TemplateBody", template);
    }

    private static ObjectNode importing(String template, String identifier) {
        ObjectNode request = update(template).put("ChangeSetType", "IMPORT");
        request.putArray("ResourcesToImport")
                .addObject()
                .put("LogicalResourceId", "Web")
                .put("ResourceType", template.contains("Steady") ? "Steady::ECS::Service" : "AWS::ECS::Service")
                .set("ResourceIdentifier", Values.literal(new Source("", identifier, UTF_8, false).parse()));
        return request;
    }

    private int runningTasks() {
        return cloudFormation
                .account()
                .call("ListTasks", "{\"cluster\": \"c\"}")
                .get("taskArns")
                .size();
    }

    @Test
    void aRetainedServiceLeavesAndIsImportedUnderEitherType() {
        execute(update(OTHER));
        assertThat(cloudFormation.stacksThatHave(ARN)).isEmpty();
        execute(importing(OTHER + WEB.replace("AWS", "Steady"), "{\"ServiceArn\": \"" + ARN + "\"}"));
        assertThat(stack.resources().get("Web").values()).containsEntry("Name", "Web-3");
        execute(update(OTHER));
        execute(importing(OTHER + WEB, NATIVE_IDENTIFIER));

        assertThat(cloudFormation.stacksThatHave(ARN)).containsExactly("app");
        assertThat(runningTasks()).isOne();
    }

    static Stream<Arguments> badImports() {
        String clusterArn = "arn:aws:ecs:us-east-1:123456789012:cluster/c";
        return Stream.of(
                arguments(
                        OTHER + WEB.replace("DeletionPolicy: Retain,", ""),
                        NATIVE_IDENTIFIER,
                        "must have DeletionPolicy"),
                arguments(OTHER.replace("Name: a", "Name: b") + WEB, NATIVE_IDENTIFIER, "modified resources [Note]"),
                arguments(
                        OTHER + WEB + "  New: {Type: AWS::SNS::Topic}", NATIVE_IDENTIFIER, "modified resources [New]"),
                arguments("Resources:\n" + WEB, NATIVE_IDENTIFIER, "modified resources [Note]"),
                arguments(
                        OTHER + WEB + "Outputs: {A: {Value: a}}", NATIVE_IDENTIFIER, "cannot modify or add [Outputs]"),
                arguments(OTHER + WEB, "{\"ServiceArn\": \"" + ARN + "\"}", "Expected [ServiceArn, Cluster]"),
                arguments(OTHER + WEB.replace("AWS", "Steady"), NATIVE_IDENTIFIER, "Expected [ServiceArn]"),
                arguments(OTHER + WEB.replace(": c}", ": '" + clusterArn + "'}"), NATIVE_IDENTIFIER, "does not match"),
                arguments(OTHER + WEB, NATIVE_IDENTIFIER.replace("Web-3", "gone"), "was not found"));
    }

    @ParameterizedTest
    @MethodSource("badImports")
    void refusesAnImportThatBreaksARule(String template, String identifier, String cause) {
        execute(update(OTHER));

        assertThatThrownBy(() -> propose(importing(template, identifier))).hasMessageContaining(cause);
    }

    @Test
    void refusesToImportWhatAnotherStackHas() {
        cloudFormation.createStack("other", OTHER, Map.of());

        assertThatThrownBy(
                        () -> propose(importing(OTHER + WEB, NATIVE_IDENTIFIER).put("StackName", "other")))
                .hasMessageContaining("already exists in stack app");
    }

    @Test
    void rollsBackAnImportWhosePropertiesTheSchemaRefuses() {
        execute(update(OTHER));
        execute(importing(OTHER + WEB.replace("Cluster: c", "Cluster: c, Convergence: {}"), NATIVE_IDENTIFIER));

        assertThat(stack.status()).isEqualTo("IMPORT_ROLLBACK_COMPLETE");
        assertThat(cloudFormation.stacksThatHave(ARN)).isEmpty();
    }

    @Test
    void refusesToChangeATypeInPlace() {
        assertThatThrownBy(() -> propose(update(OTHER + WEB.replace("AWS", "Steady"))))
                .hasMessageContaining("Update of resource type is not permitted");
    }

    @Test
    void deletesAServiceThatLeavesWithoutBeingRetained() {
        execute(update(OTHER + WEB.replace("Retain", "Delete")));
        execute(update(OTHER));

        assertThat(runningTasks()).isZero();
    }

    @Test
    void reportsAReplacementForAnotherExpressionButReplacesOnlyForAnotherValue() {
        String user = "  User: {Type: AWS::SSM::Parameter, Properties: {Name: !Ref Note}}\n";
        execute(update(OTHER + WEB + user));
        String id = stack.resources().get("Note").physicalId();
        String rewritten = OTHER.replace("Name: a", "Name: !Sub a") + WEB + user;

        assertThat(propose(update(rewritten)).findValuesAsText("Replacement")).containsExactly("True", "True");
        cloudFormation.call("DeleteChangeSet", request());
        execute(update(rewritten));
        assertThat(stack.resources().get("Note").physicalId()).isEqualTo(id);
        execute(update(rewritten.replace("!Sub a", "b")));
        assertThat(stack.resources().get("Note").physicalId()).isNotEqualTo(id);
    }

    @Test
    void aBusyStackRefusesChangesAndAChangeSetMustChangeSomething() {
        assertThat(propose(update(OTHER + WEB)).get("Status").asText()).isEqualTo("FAILED");
        assertThatThrownBy(() -> cloudFormation.call("ExecuteChangeSet", request()))
                .hasMessageContaining("cannot be executed");
        cloudFormation.call("DeleteChangeSet", request());
        propose(update(OTHER));
        cloudFormation.call("ExecuteChangeSet", request());

        assertThatThrownBy(() -> propose(update(OTHER))).hasMessageContaining("UPDATE_IN_PROGRESS state");
    }
}
