package steady.ecs.service;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/**
 * What ECS emitted in public reports, replayed through the handlers: what the user reads, and when. Core's
 * recorded-messages.json gives the sources of the texts.
 */
class ReportedFailuresTest {
    private static final Duration PROMPTLY = ofSeconds(20);
    private static final String NO_GRACE = "GraceSeconds: 0";
    private static final String MIGRATE =
            "{name: 'migrate', image: 'registry.example.com/migrate:1', essential: false}";
    private static final String AFTER_MIGRATE = "{dependsOn: [{containerName: 'migrate', condition: 'SUCCESS'}]}";
    private static final String NO_INSTANCE =
            "was unable to place a task. Reason: ResourceInitializationError: Unable to launch instance(s) for capacity provider pool. ";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private final Instant start = fixture.ecs.now();
    private String revision = "shop:2";

    @Test
    void protectedOldTasksAreWaitedFor() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().protectedFor(Duration.ofHours(2)));
        fixture.running("");

        Operation update = fixture.web.startUpdate(service(""));

        succeeded(update.run());
        assertThat(fixture.since(start)).isBetween(ofMinutes(120), ofMinutes(125));
        assertThat(update.events())
                .anyMatch(event -> String.valueOf(event.reply().message()).contains("protect"));
    }

    @Test
    void managedInstancesAreWaitedFor() {
        fixture.ecs.inject(Fault.LATE_CAPACITY, revision);

        succeeded(fixture.web.create(onManagedInstances("")));
        assertThat(fixture.since(start)).isGreaterThan(ofMinutes(17));
    }

    @ParameterizedTest
    @CsvSource({
        "UnfulfillableCapacity: Unable to fulfill capacity due to your request configuration, more instance types",
        "VcpuLimitExceeded: You have requested more vCPU capacity than your limit,            vCPU quota",
        "MaxSpotInstanceCountExceeded: Max spot instance count exceeded,                      Spot quota",
        "UnauthorizedOperation: You are not authorized to perform this operation,             infrastructure role"
    })
    void anInstanceThatNeverLaunchesIsAStallWithItsOwnAdvice(String error, String advice) {
        behave(TaskOutcome.unplaceable(NO_INSTANCE + error));

        Reply reply = fixture.web.create(
                onManagedInstances("PlacementGraceSeconds: 60, " + NO_GRACE + ", StallSeconds: 300"));

        assertThat(failed(reply, "NotStabilized")).contains(error, advice).doesNotContain("stopped tasks");
        assertThat(fixture.since(start).minusSeconds(300)).isBetween(Duration.ZERO, PROMPTLY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            was unable to reach steady state. Reason: No Container Instances were found in your capacity provider. | no container instance to run | 120
            Timed out waiting for Amazon ECS Agent to start.                               | agent on the instances    | 120
            was unable to place tasks because the tasks provisioning capacity limit was exceeded. | waiting for capacity | 120
            is not healthy in target-group (a) due to TARGET GROUP IS NOT FOUND.           | target group does not exist | 180
            IAM permissions policies have been misconfigured or changed                    | role lacks permissions    | 180
            IAM trust relationship has been misconfigured or changed                       | cannot assume             | 180
            is not healthy in target-group (a) due to TARGET IS NOT FOUND.                 | missing from its target   | 300
            operations are being throttled. Will try again later.                          | scheduler is being throttled | 300
            is unable to consistently start tasks successfully.                            | backing off               | 300
            could not launch 3 tasks for deployment ecs-svc/1.                             | could not launch some     | 300
            is unable to place a task in us-east-1a.                                       | The rollout is stuck      | 300
            """)
    void anEventThatStandsIsNamedWhenItsClassSays(String event, String cause, int seconds) {
        behave(TaskOutcome.unplaceable(event));

        assertThat(failure("PlacementGraceSeconds: 120, StallSeconds: 300")).contains(cause);
        assertThat(fixture.since(start).minusSeconds(seconds)).isBetween(Duration.ZERO, PROMPTLY);
    }

    @Test
    void theGuardDutySidecarIsNotBlamed() {
        fixture.ecs.inject(Fault.CRASH_BESIDE_SIDECAR, revision);

        assertThat(failure(NO_GRACE))
                .startsWith("Container \"app\" keeps crashing: exit code 78")
                .doesNotContain("guardduty");
    }

    @Test
    void norDoesItKeepATaskFromCompleting() {
        behave(TaskOutcome.exits(0, ofSeconds(5)).with(TaskOutcome.Flag.GUARDDUTY_AGENT_FAILS));

        succeeded(fixture.web.create(service("AllowCompletion: true")));
    }

    @ParameterizedTest
    @CsvSource({
        "137, 'Container \"app\" keeps finishing: exit code 0'",
        "139, 'Container \"log_router\" keeps crashing: exit code 139'"
    })
    void aLogRouterIsBlamedOnlyIfItCrashed(int exitCode, String beginning) {
        endWithRouterAt(exitCode);

        assertThat(failure(NO_GRACE)).startsWith(beginning).doesNotContain("137");
    }

    @Test
    void aLogRouterThatIsKilledAfterwardsDoesNotKeepATaskFromCompleting() {
        endWithRouterAt(137);

        succeeded(fixture.web.create(service("AllowCompletion: true")));
    }

    @Test
    void anUnhealthyProxyIsNamedInTheStall() {
        fixture.ecs.inject(Fault.UNHEALTHY_PROXY, revision);

        assertThat(failure("StallSeconds: 300"))
                .contains("\"ecs-service-connect-", "UNHEALTHY")
                .doesNotContain("HealthCheck");
        assertThat(fixture.since(start)).isBetween(ofSeconds(300), ofSeconds(380));
    }

    @Test
    void aFailedMigrationThatKeepsTasksPendingIsNamedInTheStall() {
        revision = fixture.register(AFTER_MIGRATE, MIGRATE);
        behave(TaskOutcome.heldUpByExit("migrate", 1));

        assertThat(failure("StallSeconds: 300")).contains("Container \"migrate\"", "exit code 1,", "DependsOn");
        assertThat(fixture.since(start)).isBetween(ofSeconds(300), ofSeconds(380));
    }

    @Test
    void aFailedMigrationThatStopsTasksIsNamed() {
        revision = fixture.register(AFTER_MIGRATE, MIGRATE);
        behave(TaskOutcome.failsToStart("Task failed to start", TaskOutcome.Shown.ON_TASK));
        stopWith("""
                [{name: 'app', exitCode: 143, reason: 'CannotStartContainerError: dependency graph: failed to resolve \
                container ordering dependency [migrate(registry.example.com/migrate:1) (STOPPED->RUNNING) - Exit: 1] for \
                target [app(registry.example.com/shop:2) (NONE->RUNNING)] as dependency did not exit successfully.'},
                 {name: 'migrate', exitCode: 1}]""");

        assertThat(failure(NO_GRACE))
                .startsWith("Container \"migrate\" keeps the others from starting: it stopped with exit code 1,")
                .doesNotContain("code 143");
    }

    @Test
    void aMalformedImageFailsInPreflight() {
        revision = fixture.register("{image: './Dockerfile'}");

        assertThat(failed(fixture.web.create(service("")), "InvalidRequest"))
                .startsWith("Image \"./Dockerfile\" is not a valid image reference");
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void aMalformedImageThatPreflightCannotSeeFailsAtTheFirstStop() {
        revision = fixture.register("{image: './Dockerfile'}");
        fixture.ecs.deny("ecs:DescribeTaskDefinition");
        fixture.ecs.inject(Fault.MALFORMED_IMAGE, revision);

        assertThat(failure("")).startsWith("Image ./Dockerfile is not a valid image reference");
        assertThat(sinceTheFirstStop()).isLessThanOrEqualTo(PROMPTLY);
    }

    @Test
    void anEntryPointThatIsNotExecutableFailsAtTheFirstStop() {
        failInMetrics("CannotStartContainerError: API error (500): Cannot start container 0a1b2c3d: [8] System error: "
                + "exec: \"/entrypoint.sh\": permission denied");

        assertThat(failure("")).startsWith("The command of container \"metrics\" is not executable");
        assertThat(sinceTheFirstStop()).isLessThanOrEqualTo(PROMPTLY);
    }

    @ParameterizedTest
    @CsvSource({"CannotStartContainerError: something new", "CannotPullContainerError: no space left on device"})
    void theContainerWhoseReasonItIsIsNamedWhateverTheCause(String reason) {
        failInMetrics(reason);

        assertThat(failure(NO_GRACE)).contains(reason, "container \"metrics\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            failed to invoke EFS utils commands to set up EFS volumes: stderr: b'mount.nfs4: access denied by server while mounting fs-01234567.efs.us-east-1.amazonaws.com:/' : unsuccessful EFS utils command execution; code: 32 | elasticfilesystem:ClientMount
            failed to download env files: file download command: non empty error stream: failed to download file shop.env: failed to write to a temporary file: AccessDenied: Access Denied | s3:GetObject
            failed to download env files: file download command: non empty error stream: RequestCanceled: request context canceled caused by: context deadline exceeded | a NAT gateway or a VPC endpoint for S3
            """)
    void aMountOrAFileThatFailsIsAStrikeWithItsOwnAdvice(String error, String advice) {
        behave(TaskOutcome.failsToStart("ResourceInitializationError: " + error));

        assertThat(failure("")).contains(error, advice).doesNotContain("2049", "container \"");
        assertThat(fixture.since(start)).isGreaterThan(ofMinutes(3));
    }

    @ParameterizedTest
    @CsvSource({
        "exec /usr/local/bin/serve: exec format error,                            RuntimePlatform",
        "standard_init_linux.go:228: exec user process caused: exec format error, another architecture",
        "exec /usr/local/bin/serve: permission denied,                            chmod +x",
        "panic: no database,                                                      Look at the container's log."
    })
    void theLogChoosesTheAdvice(String line, String advice) {
        behave(TaskOutcome.exits(1, ofSeconds(1)).logging(line));

        assertThat(failure(NO_GRACE + ", LogLines: 5"))
                .contains(advice)
                .endsWith(" Log: " + line)
                .doesNotContain("LogLines");
    }

    @Test
    void withoutLogLinesTheLogStaysUnread() {
        behave(TaskOutcome.exits(1, ofSeconds(1)).logging("exec /usr/local/bin/serve: exec format error"));

        assertThat(failure(NO_GRACE)).contains("set Convergence.LogLines").doesNotContain("exec format");
        assertThat(fixture.calls("GetLogEvents")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2, ' Log: panic'", "99, 'Look at the container''s log.'"})
    void anEmptyPageIsNotAnEmptyLog(int emptyPages, String ending) {
        behave(TaskOutcome.exits(1, ofSeconds(1)).logging("panic"));
        fixture.ecs.listen(exchange -> {
            int page = fixture.calls("GetLogEvents").size();
            if (exchange.call().operation().equals("GetLogEvents") && page <= emptyPages) {
                ((ObjectNode) exchange.result().orElseThrow())
                        .put("nextBackwardToken", "b/" + (100 - page))
                        .putArray("events");
            }
        });

        assertThat(failure(NO_GRACE + ", LogLines: 5")).endsWith(ending);
        assertThat(fixture.calls("GetLogEvents")).hasSize(Math.min(emptyPages + 1, 5));
    }

    private void endWithRouterAt(int exitCode) {
        revision = fixture.register(
                "{logConfiguration: {logDriver: 'awsfirelens'}}",
                "{name: 'log_router', image: 'fluent-bit:1', essential: true, firelensConfiguration: {type: 'fluentbit'}}");
        behave(TaskOutcome.exits(0, ofSeconds(5)));
        stopWith("[{name: 'log_router', exitCode: " + exitCode + "}, {name: 'app', exitCode: 0}]");
    }

    private void failInMetrics(String reason) {
        revision = fixture.register("{}", "{name: 'metrics', image: 'metrics:1', essential: true}");
        behave(TaskOutcome.failsToStart(reason, TaskOutcome.Shown.ON_CONTAINER).inContainer("metrics"));
    }

    /** Shows these containers in each task that has been told to stop. The listener gets a reply before it is sent. */
    private void stopWith(String containers) {
        Predicate<JsonNode> isStopping = task -> task.has("stoppedReason");
        fixture.ecs.listen(exchange -> exchange.result().stream()
                .flatMap(reply -> reply.path("tasks").valueStream())
                .filter(isStopping)
                .forEach(task -> ((ObjectNode) task).set("containers", Json.literal(containers))));
    }

    private void behave(TaskOutcome outcome) {
        fixture.ecs.behave(revision, launch -> outcome);
    }

    private String failure(String convergence) {
        return failed(fixture.web.create(service(convergence)), "NotStabilized");
    }

    private ObjectNode service(String convergence) {
        return fargate("TaskDefinition: '" + revision + "', Convergence: {" + convergence + "}");
    }

    private ObjectNode onManagedInstances(String convergence) {
        fixture.call("CreateCapacityProvider", "{name: 'pool', cluster: 'prod', managedInstancesProvider: {}}");
        ObjectNode service = service(convergence).without("LaunchType");
        service.putArray("CapacityProviderStrategy")
                .addObject()
                .put("CapacityProvider", "pool")
                .put("Weight", 1);
        return service;
    }

    private Duration sinceTheFirstStop() {
        return fixture.since(fixture.tasksOf(revision).stream()
                .flatMap(task -> task.stoppingAt().stream())
                .min(Comparator.naturalOrder())
                .orElseThrow());
    }
}
