package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.rehearse.Rehearsals.Run;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.simulator.support.Json;

/** What the checks prove about a service's surroundings happens to its tasks. */
class SurroundingsIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();
    private static final String NO_ROUTE = "Resources.PrivateRoute: null\n";
    private static final String NEW_IMAGE = "container.Image: !Sub ${Repository.RepositoryUri}:8\n";
    private static final String NO_ECR = "There is a connection issue between the task and Amazon ECR";

    @TempDir
    private Path folder;

    private int files;

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    private Path fargate(String edits) {
        return Rehearsals.edited(folder.resolve("v" + ++files + ".json"), "fargate", edits);
    }

    @Test
    void aTaskWithNoRouteFailsWithEcssMessageAndTheFindingFollows() {
        Path template = fargate(NO_ROUTE + "container.Secrets: null");

        Run run = REHEARSALS.of(template).failsWith(NO_ECR);

        assertThat(run.statuses()).containsExactly("ROLLBACK_COMPLETE");
        assertThat(run.text())
                .containsSubsequence(
                        "CREATE_FAILED",
                        "The templates show why Service failed",
                        template + ":",
                        "error no-route-to-registry");
        JsonNode finding = Json.MAPPER.valueToTree(run.result().findings().get(0));
        assertThat(finding.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "stack", "logicalId", "failedDeployment", "rule", "file", "line", "resource", "message", "fix");
    }

    @Test
    void ofSeveralFaultsATaskMeetsTheFirst() {
        REHEARSALS.of(fargate(NO_ROUTE)).failsWith("unable to retrieve secret from asm");
    }

    @Test
    void theMessageNamesTheSecretThatIsDenied() {
        Path template = fargate("""
                Token: {Type: AWS::SecretsManager::Secret}
                container.Secrets.1: {Name: TOKEN, ValueFrom: !Ref Token}
                """);

        Rehearsals.Run run = REHEARSALS
                .of(template)
                .failsWith("is not authorized to perform: secretsmanager:GetSecretValue ... secret:rehearsal-token");

        assertThat(run.saidByEcs())
                .anyMatch(said ->
                        said.matches(".*failed to fetch secret \\S*secret:rehearsal-token.*AccessDeniedException.*"));
    }

    @Test
    void theMessageNamesTheRoleThatIsNotTrusted() {
        Path template = fargate("""
                AppRole:
                  Type: AWS::IAM::Role
                  Properties:
                    AssumeRolePolicyDocument:
                      Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}]
                Definition.TaskRoleArn: !GetAtt AppRole.Arn
                """);

        REHEARSALS.of(template).failsWith("unable to assume the role ... rehearsal-approle");
    }

    @Test
    void anUpdateThatBreaksThemRollsBackToSoundOnes() {
        Run run = REHEARSALS.of(
                fargate(""),
                // The old tasks stop first, so the rollback has to start new ones.
                fargate(NO_ROUTE + NEW_IMAGE
                        + "Service.DeploymentConfiguration: {MinimumHealthyPercent: 0, MaximumPercent: 100}"));

        assertThat(run.failsWith("ResourceInitializationError").statuses())
                .containsExactly("CREATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE");
    }

    @Test
    void anUpdateThatBreaksThemAndStartsNoTaskDeploysButFailsTheRehearsal() {
        Run run = REHEARSALS.of(fargate(""), fargate(NO_ROUTE));

        assertThat(run.statuses()).containsExactly("CREATE_COMPLETE", "UPDATE_COMPLETE");
        assertThat(run.result().succeeded()).isFalse();
        assertThat(run.text()).containsSubsequence("Service cannot start another task", "no-route-to-registry");
    }

    @Test
    void anUpdateThatMendsThemWorks() {
        REHEARSALS.of(fargate(""), fargate(NO_ROUTE), fargate(NEW_IMAGE)).succeeds();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Service.DesiredCount: 0\nResources.PrivateRoute: null",
                "PrivateRoute.Condition: Undecided",
                "Resources.PrivateRoute: null\ncontainer.Secrets: null\ncontainer.LogConfiguration: null\n"
                        + "Service.Metadata: {Steady: {Ignore: [no-route-to-registry]}}",
                "Targets.TargetType: !Ref Outside"
            })
    void aWarningAnUnknownOrASilencedFindingChangesNothing(String edits) {
        assertThat(REHEARSALS.of(fargate(edits)).succeeds().result().findings()).isEmpty();
    }

    @Test
    void misspeltMetadataBesideAnErrorIsBadInput() {
        Path template = fargate(NO_ROUTE + "\nService.Metadata: {Steady: {Ignor: [no-route-to-registry]}}");

        assertThatThrownBy(() -> REHEARSALS.of(template))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Metadata.Steady takes only Ignore, not Ignor");
    }

    @Test
    void aValueThatTheUserGivesIsEvidence() {
        REHEARSALS
                .of(fargate("PrivateRoute.Condition: Undecided"), "-p", "Outside=no")
                .failsWith("ResourceInitializationError");
    }

    @Test
    void whatOnlyTheChecksCannotReadGetsANote() {
        Run run = REHEARSALS.of(fargate("PrivateA.CidrBlock: !FindInMap [No, Such, Map]"));

        assertThat(run.succeeds().text()).contains("Note: surroundings are not simulated");
    }

    @Test
    void aStandInDoesNotHideAMistakeByLeavingItsResourceOut() {
        Path template = fargate("""
                Conditions.Wanted: !Not [!Equals [!Ref Outside, "no"]]
                Definition.Condition: Wanted
                Service.Condition: Wanted
                Definition.Memory: 8192
                """);

        REHEARSALS.of(template).failsWith("No Fargate configuration exists");
    }

    @Test
    void ecsRefusesTheWrongTargetType() {
        REHEARSALS.of(fargate("Targets.TargetType: null")).failsWith("has target type instance, which is incompatible");
    }

    @Test
    void ecsRefusesAServiceThatDoesNotWaitForItsListener() {
        REHEARSALS.of(fargate("Service.DependsOn: null")).failsWith("does not have an associated load balancer");
    }

    @Test
    void aListenerThatAnEarlierDeploymentMadeNeedsNoWait() {
        REHEARSALS
                .of(fargate("Service.LoadBalancers: null"), fargate("Service.DependsOn: null"))
                .succeeds();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 900})
    void aDeleteTakesAsLongAsTheLatestDeregistrationDelay(int seconds) {
        String delay = "Targets.TargetGroupAttributes: [{Key: deregistration_delay.timeout_seconds, Value: %d}]";

        Run run = REHEARSALS.of(fargate(""), fargate(delay.formatted(seconds))).succeeds();

        assertThat(run.secondsAt("Service", "DELETE_COMPLETE") - run.secondsAt("Service", "DELETE_IN_PROGRESS"))
                .isBetween((long) seconds, seconds + 120L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            fargate | Definition.Cpu: !Ref Outside; Definition.Memory: 8 GB
            fargate | Definition.Cpu: 4096; Definition.Memory: !ImportValue memory
            fargate | Definition.Cpu: !ImportValue cpu; Definition.Memory: !Ref Outside; container.Memory: 6000
            fargate | Definition.Cpu: !Ref Outside; container.Cpu: !ImportValue cpu; container.MemoryReservation: !ImportValue low; container.Memory: 128
            fargate | container.PortMappings.0.HostPort: !Ref Outside
            fargate | container.Name: !ImportValue name; container.PortMappings.0.ContainerPort: !ImportValue port
            fargate | container.HealthCheck: {Command: [CMD, ok], Interval: !Ref Outside, Retries: !ImportValue tries}
            fargate | Service.DeploymentConfiguration: {MaximumPercent: 100, MinimumHealthyPercent: !Ref Outside}
            fargate | Service.LaunchType: null; Cluster.CapacityProviders: [FARGATE]; Service.CapacityProviderStrategy: [{CapacityProvider: !Ref Outside}]
            fargate | Service.LaunchType: null; Cluster.CapacityProviders: !Ref OutsideList; Service.CapacityProviderStrategy: [{CapacityProvider: FARGATE}]
            fargate | Definition.ExecutionRoleArn: !If [Undecided, !GetAtt ExecutionRole.Arn, !Ref "AWS::NoValue"]
            fargate | Service.EnableExecuteCommand: !Ref Outside
            fargate | Definition.ContainerDefinitions.1: {Name: side, Image: busybox, PortMappings: [{ContainerPort: !ImportValue a}, {ContainerPort: 81}]}; container.PortMappings.1: {ContainerPort: !ImportValue b}
            ec2     | Service.LaunchType: !Ref Outside; Definition.RequiresCompatibilities: [!Ref Outside]
            ec2     | Definition.NetworkMode: !Ref Outside; Definition.Memory: !ImportValue memory
            """)
    void ecsRefusesNoTemplateBecauseOfAStandIn(String base, String edits) {
        REHEARSALS
                .of(Rehearsals.edited(folder.resolve("t.json"), base, edits.replace("; ", "\n")))
                .succeeds();
    }
}
