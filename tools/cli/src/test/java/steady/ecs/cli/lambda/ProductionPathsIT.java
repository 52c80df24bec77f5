package steady.ecs.cli.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.ApiException;

/**
 * The trimmed jars, run as a registered type runs: over TLS, publishing logs and metrics to CloudWatch. These paths
 * load classes that nothing else does.
 */
class ProductionPathsIT {
    private static final String PASSWORD = "changeit";
    private static final String LOG_GROUP = "steady-logs";
    private static final String SECRET = "wJalrXUtnFEMI-not-a-real-secret";
    private static final String TOKEN = "IQoJb3JpZ2luX2Vj-not-a-real-token";
    private static final String IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/shop:v1";
    private static final String SERVICE = """
            {"Cluster": "shop", "TaskDefinition": "web:1", "LaunchType": "FARGATE", "DesiredCount": 2,
             "NetworkConfiguration": {"AwsvpcConfiguration": {"Subnets": ["subnet-0123456789abcdef0"]}},
             "Convergence": {"LogLines": 3}}""";

    private static final List<String> LAMBDA_LOG = new ArrayList<>();

    private static EmbeddedEcs ecs;

    private static ShippedHandlers handlers;

    private Account account;

    /** Null for a stack that the embedded CloudFormation does not know. */
    private String stackId;

    @BeforeAll
    static void serveOverTls(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("loopback.p12");
        List<Object> keytool = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool")));
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=loopback", "-ext", "san=ip:127.0.0.1"));
        keytool.addAll(List.of("-keystore", file, "-storepass", PASSWORD));
        assertThat(Program.of(keytool.toArray()).run().exitCode()).isZero();

        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        ecs = EmbeddedEcs.startHttps(tls);
        System.setProperty("javax.net.ssl.trustStore", file.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
        handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), LAMBDA_LOG::add);
    }

    @AfterAll
    static void stopServing() {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
        handlers.close();
        ecs.close();
    }

    /** Loading the classes is slow, so they stay. An instance would remember the last account's log stream. */
    @BeforeEach
    void startFunctions() {
        for (ResourceKind kind : ResourceKind.values()) {
            ((LambdaFunction) handlers.type(kind).provider()).discardInstance();
        }
        LAMBDA_LOG.clear();
        account = ecs.newAccount();
        account.pushImage(IMAGE);
        account.call("RegisterTaskDefinition", """
                {"family": "web", "networkMode": "awsvpc", "requiresCompatibilities": ["FARGATE"],
                 "cpu": "256", "memory": "512", "executionRoleArn": "arn:aws:iam::123456789012:role/execution",
                 "containerDefinitions": [{"name": "web", "image": "%s", "logConfiguration": {"logDriver": "awslogs",
                   "options": {"awslogs-group": "/ecs/web", "awslogs-region": "us-east-1",
                               "awslogs-stream-prefix": "ecs"}}}]}""".formatted(IMAGE));
    }

    @AfterEach
    void noLogHoldsACredentialOrAMissingClass() {

        assertThat(String.join("\n", LAMBDA_LOG) + String.join("\n", account.logMessages(LOG_GROUP)))
                .isNotEmpty()
                .doesNotContain(SECRET, TOKEN, account.accessKeyId())
                .doesNotContain("NoClassDefFoundError", "ClassNotFoundException");
    }

    @Test
    void bothTypesPublishLogsAndMetricsThroughALifeCycle() {
        ShippedResource cluster = cluster();
        assertThat(succeededCalls()).contains("logs:CreateLogGroup", "logs:PutLogEvents", "cloudwatch:PutMetricData");
        account.clearCalls();

        ShippedResource service = resource(ResourceKind.SERVICE);
        service.create(SERVICE);
        service.update("{\"DesiredCount\": 1}");
        service.delete();
        assertThat(succeededCalls())
                .contains("logs:DescribeLogGroups", "logs:CreateLogStream", "logs:PutLogEvents")
                .contains("cloudwatch:PutMetricData", "ecr:DescribeImages");
        cluster.delete();

        assertThat(account.logMessages(LOG_GROUP)).anyMatch(line -> line.contains("Handler returned SUCCESS"));
        assertThat(LAMBDA_LOG).noneMatch(line -> line.contains("An error occurred"));
    }

    @Test
    void preflightReadsAnErrorFromEcr() {
        cluster();
        account.deleteImage(IMAGE);

        assertThat(resource(ResourceKind.SERVICE).tryToCreate(SERVICE).message())
                .contains("shop:v1");
        assertThat(succeededCalls()).doesNotContain("ecs:CreateService");
    }

    @Test
    void aFailureQuotesTheContainersLog() {
        cluster();
        account.inject(Fault.CRASH_LOOP, "web:1");

        Reply reply = resource(ResourceKind.SERVICE).tryToCreate(SERVICE);

        List<String> containerLog = account.logMessages("/ecs/web");
        assertThat(reply.message()).contains("exit code 1", containerLog.get(containerLog.size() - 1));
    }

    @Test
    void progressReachesTheUsersLogGroup() {
        cluster();
        ShippedResource service = resource(ResourceKind.SERVICE);

        service.create(SERVICE);

        assertThat(service.progress()).isNotEmpty();
        assertThat(account.logMessages(LOG_GROUP))
                .containsAll(service.progress())
                .anyMatch(line -> line.startsWith("CREATE of Resource: rollback flag"));
    }

    @Test
    void bothTypesReadTheirStacksStatusAndEvents() {
        StackRecord stack = account.addStack("shop");
        stack.setStatus("UPDATE_IN_PROGRESS");
        stack.addEvent("Resource", "Steady::ECS::Service", "shop", "IMPORT_COMPLETE", "Imported");
        stackId = stack.id();
        ShippedResource cluster = cluster();
        ShippedResource service = resource(ResourceKind.SERVICE);
        service.create(SERVICE);

        // An update without the rollback flag asks for the status.
        account.clearCalls();
        service.update("{\"DesiredCount\": 1}");
        cluster.update("{\"CapacityProviders\": [\"FARGATE\"]}");
        assertThat(succeededCalls()).contains("cloudformation:DescribeStacks");

        // A delete that does not find Steady's tags asks for the events.
        for (ShippedResource resource : List.of(service, cluster)) {
            removeOwnerTag(resource.read().model());
            account.clearCalls();
            resource.delete();
            assertThat(succeededCalls()).contains("cloudformation:DescribeStackEvents");
        }
    }

    @Test
    void refusedLogsAndMetricsDoNotStopAHandler() {
        account.deny("logs:*", "cloudwatch:*");

        cluster().delete();

        assertThat(LAMBDA_LOG).anyMatch(line -> line.contains("An error occurred while publishing metrics"));
    }

    @Test
    void credentialsThatAwsEchoesStayOutOfMessages() {
        ApiException echo = new ApiException("InvalidSignatureException", "x-amz-security-token:" + TOKEN);
        account.failNext("CreateCluster", 100, echo);

        assertThat(resource(ResourceKind.CLUSTER).tryToCreate("{}").message())
                .contains("x-amz-security-token")
                .doesNotContain(TOKEN);
    }

    @Test
    void theSchemaValidatorNamesWhatIsWrong() {
        Reply reply = resource(ResourceKind.CLUSTER).tryToCreate("{\"OnDelete\": \"EXPLODE\"}");

        assertThat(reply.errorCode()).isEqualTo("InvalidRequest");
        assertThat(reply.message()).contains("OnDelete");
    }

    @Test
    void aFileInTheTempFolderSurvives() throws Exception {
        Path canary = Files.createTempFile("canary", ".txt");

        cluster();
        resource(ResourceKind.SERVICE).create(SERVICE);

        assertThat(canary).exists();
    }

    private ShippedResource cluster() {
        ShippedResource cluster = resource(ResourceKind.CLUSTER);
        cluster.create("{\"ClusterName\": \"shop\"}");
        return cluster;
    }

    private ShippedResource resource(ResourceKind kind) {
        Credentials credentials = new Credentials(account.accessKeyId(), SECRET, TOKEN);
        return new ShippedResource(
                handlers.type(kind),
                account,
                request -> (stackId == null ? request : request.withStackId(stackId))
                        .withCredentials(credentials)
                        .withProviderLogging(credentials, LOG_GROUP));
    }

    private void removeOwnerTag(JsonNode model) {
        String arn = model.path("ServiceArn").asText(model.path("Arn").asText());
        account.call("UntagResource", "{\"resourceArn\": \"" + arn + "\", \"tagKeys\": [\"steady:owner\"]}");
    }

    private List<String> succeededCalls() {
        return account.calls().stream()
                .filter(Call::tookEffect)
                .map(Call::action)
                .distinct()
                .toList();
    }
}
