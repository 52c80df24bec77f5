package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CreateServiceRequest;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.PutClusterCapacityProvidersRequest;
import software.amazon.awssdk.services.ecs.model.RegisterTaskDefinitionRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.support.Json;

/** A fresh account with the cluster "shop", and the real SDK client. Requests are written as relaxed JSON. */
abstract class SimulatorTestBase {
    static final String NETWORK = "networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b']}}";
    static final String BALANCED =
            "loadBalancers: [{targetGroupArn: 'arn:tg', containerName: 'app', containerPort: 80}]";
    static final String ON_EC2 = "launchType: 'EC2', networkConfiguration: null, taskDefinition: 'bridged'";

    final EmbeddedEcs server = EmbeddedEcs.start();
    final Account account = server.newAccount(7);
    final EcsClient ecs = client(EcsClient.builder(), account.accessKeyId()).build();
    String v1;
    String v2;

    @BeforeEach
    void addClusterAndDefinitions() {
        ecs.createCluster(request -> request.clusterName("shop"));
        v1 = register("");
        v2 = register("");
        register("family: 'bridged', networkMode: 'bridge'");
    }

    @AfterEach
    void closeServer() {
        ecs.close();
        server.close();
    }

    <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B client(B builder, String accessKeyId) {
        return builder.endpointOverride(server.endpoint())
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKeyId, "secret")))
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()));
    }

    /** An object from members, of which a later one replaces an earlier one of its name. */
    static JsonNode json(String members) {
        return Json.parseRelaxed("{" + members + "}");
    }

    static <T> T builder(Class<T> type, String members) {
        JsonNode json = json(members);
        Json.dropNulls(json);
        return Json.MAPPER.convertValue(json, type);
    }

    String register(String members) {
        return ecs.registerTaskDefinition(
                        builder(RegisterTaskDefinitionRequest.serializableBuilderClass(), """
                family: 'web', networkMode: 'awsvpc', cpu: '256', memory: '512', executionRoleArn: 'execution',
                containerDefinitions: [
                  {name: 'app', image: 'registry.example.com/app:v1', portMappings: [{containerPort: 80, name: 'http'}],
                   logConfiguration: {logDriver: 'awslogs', options:
                     {'awslogs-group': '/ecs/web', 'awslogs-region': 'us-east-1', 'awslogs-stream-prefix': 'ecs'}}},
                  {name: 'agent', image: 'registry.example.com/agent:v1', essential: false}],
                """ + members)
                                .build())
                .taskDefinition()
                .taskDefinitionArn();
    }

    /** Creates the Fargate service "web" with two tasks of {@link #v1}, but for these members. */
    Service create(String members) {
        return ecs.createService(builder(
                                CreateServiceRequest.serializableBuilderClass(),
                                "cluster: 'shop', serviceName: 'web', taskDefinition: 'web:1', desiredCount: 2, launchType: 'FARGATE', "
                                        + NETWORK + ", " + members)
                        .build())
                .service();
    }

    Service createSteady(String members) {
        create(members);
        awaitSteady();
        return service();
    }

    Service update(String members) {
        return ecs.updateService(builder(
                                UpdateServiceRequest.serializableBuilderClass(),
                                "cluster: 'shop', service: 'web', " + members)
                        .build())
                .service();
    }

    void delete() {
        ecs.deleteService(request -> request.cluster("shop").service("web").force(true));
    }

    void putProviders(String members) {
        ecs.putClusterCapacityProviders(builder(
                        PutClusterCapacityProvidersRequest.serializableBuilderClass(),
                        "cluster: 'shop', capacityProviders: [], defaultCapacityProviderStrategy: [], " + members)
                .build());
    }

    Service service() {
        return ecs.describeServices(request -> request.cluster("shop").services("web"))
                .services()
                .get(0);
    }

    Deployment primary() {
        return service().deployments().get(0);
    }

    ServiceDeployment serviceDeployment() {
        String arn = service().currentServiceDeployment();
        return ecs.describeServiceDeployments(request -> request.serviceDeploymentArns(arn))
                .serviceDeployments()
                .get(0);
    }

    List<String> events() {
        return service().events().stream().map(ServiceEvent::message).toList();
    }

    List<Task> describeTasks(DesiredStatus status) {
        List<String> arns = ecs.listTasks(request -> request.cluster("shop").desiredStatus(status))
                .taskArns();
        return ecs.describeTasks(request -> request.cluster("shop").tasks(arns)).tasks();
    }

    List<TaskRecord> running() {
        return account.tasks().stream().filter(TaskRecord::isRunning).toList();
    }

    RolloutRecord lastRollout() {
        return account.rollouts().get(account.rollouts().size() - 1);
    }

    void pass(int seconds) {
        account.advance(Duration.ofSeconds(seconds));
    }

    void awaitSteady() {
        await(() -> account.steadySince("web").isPresent());
    }

    /** Lets time pass a second at a time, for at most three hours, and returns how many seconds it took. */
    int await(BooleanSupplier condition) {
        int seconds = 0;
        while (!condition.getAsBoolean()) {
            assertThat(seconds++).as("seconds waited").isLessThan(3 * 3600);
            pass(1);
        }
        return seconds;
    }

    static void assertRefused(Runnable call, String code, String text) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(AwsServiceException.class, error -> {
            assertThat(error.awsErrorDetails().errorMessage()).contains(text);
            assertThat(error.awsErrorDetails().errorCode()).isEqualTo(code);
        });
    }

    static void assertInvalid(Runnable call, String text) {
        assertRefused(call, "InvalidParameterException", text);
    }
}
