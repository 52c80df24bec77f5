package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.cloudwatch.CloudWatchClient;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.OutputLogEvent;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ServiceNotFoundException;
import software.amazon.awssdk.services.sts.StsClient;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

class WireTest extends SimulatorTestBase {
    private static final String IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/shop:v1";

    private static Instant date(SdkHttpResponse reply) {
        return DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                reply.firstMatchingHeader("Date").orElseThrow(), Instant::from);
    }

    @Test
    void everyReplyIsDatedByTheVirtualClock() {
        account.advance(Duration.ofDays(3));
        Instant second = account.now().truncatedTo(ChronoUnit.SECONDS);

        assertThat(date(ecs.listClusters().sdkHttpResponse())).isEqualTo(second);
        assertThatThrownBy(this::delete)
                .isInstanceOfSatisfying(
                        ServiceNotFoundException.class,
                        error -> assertThat(date(error.awsErrorDetails().sdkHttpResponse()))
                                .isEqualTo(second));
        assertThat(create("").createdAt()).isEqualTo(account.now()).isAfter(second);
    }

    @Test
    void theAccessKeyPicksTheAccount() {
        Account other = server.newAccount();
        try (EcsClient theirs = client(EcsClient.builder(), other.accessKeyId()).build()) {
            assertThat(theirs.listClusters().clusterArns()).isEmpty();
            server.remove(other);
            assertRefused(theirs::listClusters, "UnrecognizedClientException", "security token");
            server.setDefaultAccount(account);
            assertThat(theirs.listClusters().clusterArns()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', MissingAuthenticationToken",
        "Content-Length: -4, Negative content length",
        "Content-Length: 999999999, larger than",
        "nonsense, Invalid header"
    })
    void aBadRequestGetsAReason(String header, String reason) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.endpoint().getPort())) {
            String head =
                    "POST / HTTP/1.1\r\nConnection: close\r\n" + (header.isEmpty() ? "" : header + "\r\n") + "\r\n";
            socket.getOutputStream().write(head.getBytes(StandardCharsets.US_ASCII));

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 400")
                    .contains(reason);
        }
    }

    @Test
    void ecrKnowsOnlyPushedImagesAndTasksPullOnlyThose() {
        String definition = register("containerDefinitions: [{name: 'app', image: '" + IMAGE + "'}]");
        try (EcrClient ecr = client(EcrClient.builder(), account.accessKeyId()).build()) {
            Runnable describe = () ->
                    ecr.describeImages(request -> request.repositoryName("shop").imageIds(id -> id.imageTag("v1")));
            assertRefused(describe, "RepositoryNotFoundException", "'shop' does not exist");
            create("taskDefinition: 'web'");
            pass(180);
            assertThat(account.tasks().get(0).stoppedReason().orElseThrow()).contains(IMAGE + ": not found");

            account.pushImage(IMAGE);
            describe.run();
            awaitSteady();

            account.inject(Fault.MISSING_ECR_TAG, definition);
            assertRefused(describe, "ImageNotFoundException", "imageTag:'v1'");
        }
    }

    @Test
    void aPullThroughCacheServesImagesThatEcrDoesNotList() {
        account.addPullThroughCache("hub");
        register("containerDefinitions: [{name: 'app', image: '" + IMAGE.replace("shop", "hub/nginx") + "'}]");
        try (EcrClient ecr = client(EcrClient.builder(), account.accessKeyId()).build()) {
            assertThat(ecr.describePullThroughCacheRules(request -> {})
                            .pullThroughCacheRules()
                            .get(0)
                            .ecrRepositoryPrefix())
                    .isEqualTo("hub");
            assertRefused(
                    () -> ecr.describeImages(request -> request.repositoryName("hub/nginx")),
                    "RepositoryNotFoundException",
                    "");
            assertThat(createSteady("taskDefinition: 'web'").runningCount()).isEqualTo(2);
        }
    }

    @Test
    void logsHoldWhatCrashedContainersAndHandlersWrote() {
        account.behave(v1, launch -> TaskOutcome.exits(1, Duration.ofSeconds(1)).logging("one", "two", "three"));
        create("");
        pass(60);
        String stream = "ecs/app/" + account.tasks().get(0).id();
        try (CloudWatchLogsClient logs =
                client(CloudWatchLogsClient.builder(), account.accessKeyId()).build()) {
            assertThat(logs.getLogEvents(request -> request.logGroupName("/ecs/web")
                                    .logStreamName(stream)
                                    .limit(2))
                            .events())
                    .extracting(OutputLogEvent::message)
                    .containsExactly("two", "three");

            assertRefused(
                    () -> logs.createLogStream(
                            request -> request.logGroupName("g").logStreamName("s")),
                    "ResourceNotFoundException",
                    "log group");
            logs.createLogGroup(request -> request.logGroupName("g"));
            logs.createLogStream(request -> request.logGroupName("g").logStreamName("s"));
            logs.putLogEvents(request -> request.logGroupName("g")
                    .logStreamName("s")
                    .logEvents(event -> event.timestamp(1L).message("hello")));
            assertThat(logs.describeLogGroups(request -> request.logGroupNamePrefix("g"))
                            .logGroups())
                    .hasSize(1);
            assertThat(account.logMessages("g")).containsExactly("hello");
        }
    }

    @Test
    void metricsAreRecordedOrRefusedInCloudWatchsProtocol() {
        account.clearCalls();
        try (CloudWatchClient metrics =
                client(CloudWatchClient.builder(), account.accessKeyId()).build()) {
            Runnable put = () -> metrics.putMetricData(request -> request.namespace("Steady")
                    .metricData(datum -> datum.metricName("Calls").value(1.0).timestamp(Instant.EPOCH)));
            put.run();

            assertThat(account.calls()).extracting(Call::action).containsExactly("cloudwatch:PutMetricData");
            assertThat(account.calls()
                            .get(0)
                            .request()
                            .at("/MetricData/0/MetricName")
                            .asText())
                    .isEqualTo("Calls");
            account.deny("cloudwatch:*");
            assertRefused(put, "AccessDeniedException", "cloudwatch:PutMetricData");
        }
    }

    @Test
    void stsHandsOutCredentialsForTheSameAccount() {
        try (StsClient sts = client(StsClient.builder(), account.accessKeyId()).build()) {
            assertThat(sts.getCallerIdentity().account()).isEqualTo("123456789012");
            assertThat(sts.getSessionToken().credentials().accessKeyId()).isEqualTo(account.accessKeyId());
            assertThat(sts.assumeRole(request -> request.roleArn("arn:aws:iam::123456789012:role/test")
                                    .roleSessionName("test"))
                            .credentials()
                            .accessKeyId())
                    .isEqualTo(account.accessKeyId());
        }
    }
}
