package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.migrate.standin.CloudFormation;
import steady.ecs.cli.migrate.standin.DeployedResource;
import steady.ecs.cli.migrate.standin.FastAwsCli;
import steady.ecs.cli.migrate.standin.Simulation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Values;

/** What a plan's script accepts and refuses, on the stand-in for CloudFormation. */
class PlanScriptIT {
    private static final String CLUSTER_ARN = "arn:aws:ecs:us-east-1:123456789012:cluster/base";
    private static final String SERVICE = """
            Parameters:
              Arn: {Type: String, Default: unused}
              Launch: {Type: String, Default: EC2}
            Conditions:
              Always: !Equals [a, a]
            Resources:
              Web:
                Type: AWS::ECS::Service
                Properties: %s
            """;

    private static Simulation simulation;
    private final CloudFormation cloudFormation = simulation.newAccount();

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() throws Exception {
        simulation = new Simulation();
    }

    @AfterAll
    static void stop() {
        simulation.close();
    }

    @BeforeEach
    void createClusters() {
        cloudFormation.account().call("CreateCluster", "{\"clusterName\": \"base\"}");
        cloudFormation.account().call("CreateCluster", "{\"clusterName\": \"default\"}");
        cloudFormation.exports.put("base-cluster", CLUSTER_ARN);
    }

    private static String shop() throws IOException {
        return MigrationPlanTest.nativeTemplate().source().text();
    }

    private Migration deploy(String template, Map<String, String> parameters) throws IOException {
        return new Migration(simulation, cloudFormation, Migration.plan(folder, template), parameters);
    }

    private Migration deploy(String template) throws IOException {
        return deploy(template, Map.of());
    }

    private void assertStopsAtOnce(FastAwsCli.Run run, String... causes) {
        assertThat(run.exitCode()).isOne();
        assertThat(run.output()).contains(causes);
        assertThat(cloudFormation.executions()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{Cluster: base}",
                "{Cluster: '" + CLUSTER_ARN + "'}",
                "{Cluster: !Ref Arn}",
                "{Cluster: !ImportValue base-cluster}",
                "{Cluster: !Sub 'arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:cluster/base'}",
                "{Cluster: !If [Always, !Ref AWS::NoValue, base]}",
                "!If [Always, {Cluster: !Ref Arn}, {}]",
                "{}"
            })
    void aServiceGoesBackToTheNativeTypeHoweverItsClusterIsWritten(String properties) throws Exception {
        Migration migration = deploy(
                Migration.before(Direction.TO_NATIVE, SERVICE.formatted(properties)), Map.of("Arn", CLUSTER_ARN));

        migration.finish();
        migration.abort();
    }

    @Test
    void aServiceWithAShortArnMovesBothWays() throws Exception {
        cloudFormation.account().useShortServiceArns(true);
        Migration migration = deploy(shop(), Map.of("Stage", "test"));

        assertThat(migration.stack.resources().get("Canary").physicalId()).matches(".*:service/[^/]+");
        migration.finish();
        migration.abort();
    }

    @Test
    void aClusterThatCloudFormationDoesNotShowStopsTheScriptBeforeStep2() throws Exception {
        Path plan = Migration.plan(folder, SERVICE.formatted("{Cluster: base}"));
        Path retain = plan.resolve("1-retain.yaml");
        Files.writeString(retain, Files.readString(retain).replace("Value: base", "Value: '****'"));
        Migration migration = new Migration(simulation, cloudFormation, plan, Map.of());

        assertThat(migration.run().output()).contains("Set CLUSTER");
        assertThat(migration.stack.resources()).containsKey("Web");
        assertThat(migration
                        .cli()
                        .run(migration.script().env("CLUSTER", "base"))
                        .exitCode())
                .isZero();
        migration.assertMigrated();
    }

    @Test
    void acceptsWhatEveryChangeSetSaysOfANestedStackAndOfWhatUsesIt() throws Exception {
        String template = SERVICE.formatted("{Role: !GetAtt Roles.Outputs.Arn}")
                + "  Roles: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: 'https://example.com/a'}}";

        assertThat(deploy(template).finish().output())
                .contains(
                        "Web (AWS::ECS::Service), Replacement: Conditional", "Web has no changed property of its own");
    }

    @Test
    void showsWhyAReportedReplacementIsAccepted() throws Exception {
        assertThat(deploy(shop()).finish().output())
                .containsSubsequence(
                        "Step 2",
                        "Scaling (AWS::ApplicationAutoScaling::ScalableTarget), Replacement: True",
                        "Tracking (AWS::ApplicationAutoScaling::ScalingPolicy), Replacement: True",
                        "Scaling.ResourceId is written another way, with the live values",
                        "Tracking.ScalingTargetId refers to a resource whose values stay the same",
                        "Step 4",
                        "Scaling.ResourceId is written another way");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "service/${Cluster}/ | service/other/ | It would change Scaling.ResourceId",
                "DesiredCount: !Ref Count | DesiredCount: 3 | It would change Web.DesiredCount",
                "MaxCapacity: 4 | MaxCapacity: 5 | It would change Scaling.MaxCapacity",
                "Tracking: | Renamed: | It would delete Tracking"
            })
    void refusesAPlanThatWasMadeFromAnotherTemplate(String deployed, String planned, String cause) throws Exception {
        Migration migration = deploy(shop());
        Path stale = Migration.plan(folder, shop().replace(deployed, planned));

        assertStopsAtOnce(migration.cli().run(Migration.script(stale)), cause, "was not executed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1-retain.yaml | DeletionPolicy: Retain | DeletionPolicy: Delete | It would delete Web",
                "2-remove.yaml | PolicyName: cpu | PolicyName: other | It would change Tracking.PolicyName"
            })
    void refusesAStep2ThatWouldDeleteOrReplace(String file, String text, String edited, String cause) throws Exception {
        Path plan = Migration.plan(folder, shop());
        Files.writeString(
                plan.resolve(file), Files.readString(plan.resolve(file)).replace(text, edited));
        Migration migration = new Migration(simulation, cloudFormation, plan, Map.of());

        assertThat(migration.run().output()).contains(cause, "more than step 2 should");
        migration.abort();
    }

    @Test
    void refusesToReplaceARewrittenResourceWhenParameterStoreHasChanged() throws Exception {
        cloudFormation.parameterStore.put("/image", "nginx:1");
        Migration migration = deploy(shop().replace(
                        "{Type: String, Default: \"nginx:1.27\"}",
                        "{Type: 'AWS::SSM::Parameter::Value<String>', Default: /image}"));
        cloudFormation.failExecution(2);
        migration.run();
        cloudFormation.parameterStore.put("/image", "nginx:2");

        assertThat(migration.run().output()).contains("It could replace TaskDefinition");
        cloudFormation.parameterStore.put("/image", "nginx:1");
        migration.finish();
    }

    @Test
    void leavesTheReferencesAloneIfTheImportedResourcesGiveOtherValues() throws Exception {
        Migration migration = deploy(shop());
        cloudFormation.failExecution(4);
        migration.run();
        DeployedResource cluster = migration.stack.resources().get("Cluster");
        migration
                .stack
                .resources()
                .put(
                        "Cluster",
                        new DeployedResource(
                                cluster.type(),
                                Map.of("", "base", "Arn", CLUSTER_ARN),
                                cluster.declaration(),
                                cluster.properties()));

        assertThat(migration.run().output()).contains("Cluster was Cluster-1 before the import, and is now base");
        assertThat(cloudFormation.executions()).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource
    void movesNothingThatTheRegisteredSchemaWouldRefuse(Direction direction) throws Exception {
        String properties = "{LaunchType: !Ref Launch, DeploymentConfiguration: {BakeTimeInMinutes: 5}}";
        Migration migration =
                deploy(Migration.before(direction, SERVICE.formatted(properties)), Map.of("Launch", "FARGATE"));
        ObjectNode older = cloudFormation.providers().schemas().get(direction.to(ResourceKind.SERVICE));
        older.withObject("/definitions/DeploymentConfiguration/properties").remove("BakeTimeInMinutes");
        older.withObject("/properties/LaunchType").putArray("enum").add("EC2");

        assertStopsAtOnce(
                migration.run(),
                "Web.DeploymentConfiguration.BakeTimeInMinutes is not a property of "
                        + direction.to(ResourceKind.SERVICE),
                "Web.LaunchType must be one of EC2");
    }

    @Test
    void doesNotJudgeAParameterThatAConditionKeepsAway() throws Exception {
        deploy(SERVICE.formatted("{LaunchType: !If [Always, !Ref AWS::NoValue, !Ref Launch]}"), Map.of("Launch", ""))
                .finish();
    }

    @Test
    void warnsButGoesOnIfOnlyTheWayBackIsClosed() throws Exception {
        Migration migration =
                deploy(Migration.before(Direction.TO_NATIVE, SERVICE.formatted("{Convergence: {Strikes: 2}}")));
        cloudFormation
                .providers()
                .schemas()
                .get("Steady::ECS::Service")
                .withObjectProperty("properties")
                .remove("Convergence");

        assertThat(migration.finish().output()).contains("going back to the Steady types may fail", "Web.Convergence");
    }

    @Test
    void anAbortRestoresWhatGoingBackRemoved() throws Exception {
        Migration migration =
                deploy(Migration.before(Direction.TO_NATIVE, SERVICE.formatted("{Convergence: {Strikes: 2}}")));

        migration.finish();
        migration.abort();

        assertThat(migration.stack.resources().get("Web").properties().has("Convergence"))
                .isTrue();
    }

    @Test
    void changesNothingWithoutConsentOrTheTypesOrForAStackSetOrABrokenStack() throws Exception {
        Migration migration = deploy(shop());

        assertStopsAtOnce(migration.cli().run(migration.script().env("ASSUME_YES", "")), "Stopped before step 1");
        assertStopsAtOnce(migration.run("3"), "has not reached step 3");
        assertStopsAtOnce(migration.run("5"), "usage");
        assertStopsAtOnce(
                migration.cli().run(migration.script().inShell("\"$1\" \"$2\" StackSet-shop")),
                "belongs to a StackSet");
        cloudFormation.providers().schemas().remove("Steady::ECS::Cluster");
        assertStopsAtOnce(migration.run(), "Steady::ECS::Cluster cannot be read", "steady register");
        migration.stack.setStatus("UPDATE_ROLLBACK_FAILED");
        assertStopsAtOnce(migration.run(), "continue-update-rollback");
    }

    @Test
    void aServiceThatEcsNoLongerHasKeepsTheOthersInTheStack() throws Exception {
        Migration migration = deploy(shop(), Map.of("Stage", "test"));
        String canary = migration.stack.resources().get("Canary").physicalId();
        cloudFormation
                .account()
                .call(
                        "DeleteService",
                        Values.object()
                                .put("cluster", "Cluster-1")
                                .put("service", canary)
                                .put("force", true));

        assertThat(migration.run().output()).contains("so Canary could not be imported");
        assertThat(migration.stack.resources()).containsKeys("Cluster", "Web");
        assertThat(migration.run("abort").exitCode()).isZero();
        assertThat(migration.stack.template()).isEqualTo(shop());
    }

    @Test
    void aPlanThatIsMadeAgainTakesOverButOneOfAnotherTemplateDoesNot() throws Exception {
        Migration migration = deploy(shop());
        cloudFormation.failExecution(3);
        migration.run();
        Path other = Migration.plan(folder, shop().replace("MaxCapacity: 4", "MaxCapacity: 5"));

        assertThat(migration.cli().run(Migration.script(other)).output()).contains("made from another template");
        assertThat(migration
                        .cli()
                        .run(Migration.script(Migration.plan(folder, shop()), "abort"))
                        .exitCode())
                .isZero();
        migration.assertAsAtFirst();
    }

    @Test
    void runningItAgainAtEitherEndChangesNothing() throws Exception {
        Migration migration =
                deploy("{\"Resources\": {\"C\": {\"Type\": \"AWS::ECS::Cluster\", \"DeletionPolicy\": \"Retain\"}}}");

        migration.abort();
        assertThat(cloudFormation.executions()).isZero();
        migration.finish();
        migration.finish();
        assertThat(migration.run("2").exitCode()).isZero();
        assertThat(cloudFormation.executions()).isEqualTo(4);
    }

    @Test
    void aLargeTemplateNeedsABucket() throws Exception {
        Migration migration = deploy(shop() + "#".repeat(51_200));

        assertStopsAtOnce(migration.run(), "Set TEMPLATE_BUCKET");
        assertThat(migration
                        .cli()
                        .run(migration.script().env("TEMPLATE_BUCKET", "b"))
                        .exitCode())
                .isZero();
        migration.assertMigrated();
    }
}
