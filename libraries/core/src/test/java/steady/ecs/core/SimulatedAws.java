package steady.ecs.core;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.Clients;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.history.Call;

/** An account on the embedded ECS with the cluster prod, and core's own calls to it through the real SDK. */
public final class SimulatedAws implements AutoCloseable {
    public static final ServiceRef WEB = new ServiceRef("prod", "web");

    private static final EmbeddedEcs SERVER = EmbeddedEcs.start();
    private static final Clients CLIENTS = new Clients(UrlConnectionHttpClient.create());

    static {
        System.setProperty("aws.endpointUrl", SERVER.endpoint().toString());
    }

    public final Account account = SERVER.newAccount(1);
    public final List<String> log = new ArrayList<>();
    public final AwsCalls calls = callsWithin(Duration.ofHours(1));

    public SimulatedAws() {
        call("CreateCluster", "{'clusterName': 'prod'}");
    }

    public AwsCalls callsWithin(Duration budget) {
        return new AwsCalls(
                this::signAndSend, CLIENTS, account.region(), List.of(account.accessKeyId()), budget, log::add);
    }

    /** Registers the next revision of the task definition shop, with one container for each image. */
    public void register(String... images) {
        String containers = IntStream.range(0, images.length)
                .mapToObj(index -> """
                {'name': 'app%s', 'image': '%s', 'logConfiguration': {'logDriver': 'awslogs', 'options':
                  {'awslogs-group': '/ecs/shop', 'awslogs-region': 'us-east-1', 'awslogs-stream-prefix': 'ecs'}}}""".formatted(index, images[index]))
                .collect(Collectors.joining(", "));
        call("RegisterTaskDefinition", """
                {'family': 'shop', 'networkMode': 'awsvpc', 'cpu': '256', 'memory': '512',
                 'executionRoleArn': 'arn:aws:iam::123456789012:role/exec', 'containerDefinitions': [%s]}""".formatted(containers));
    }

    /** Creates the service web with two Fargate tasks of shop:1. */
    public void createService() {
        call("CreateService", """
                {'cluster': 'prod', 'serviceName': 'web', 'taskDefinition': 'shop:1', 'desiredCount': 2, 'launchType': 'FARGATE',
                 'networkConfiguration': {'awsvpcConfiguration': {'subnets': ['subnet-a', 'subnet-b', 'subnet-c']}}}""");
    }

    /** Calls ECS as someone else would, in JSON with single quotes. */
    public void call(String operation, String request) {
        account.call(operation, request.replace('\'', '"'));
    }

    public List<String> operations() {
        return account.calls().stream().map(Call::operation).toList();
    }

    @SuppressWarnings("unchecked")
    private <Q extends AwsRequest, R extends AwsResponse> R signAndSend(Q request, Function<Q, R> send) {
        var credentials =
                StaticCredentialsProvider.create(AwsBasicCredentials.create(account.accessKeyId(), "testing"));
        var signing = AwsRequestOverrideConfiguration.builder()
                .credentialsProvider(credentials)
                .build();
        return send.apply((Q) request.toBuilder().overrideConfiguration(signing).build());
    }

    @Override
    public void close() {
        SERVER.remove(account);
    }
}
