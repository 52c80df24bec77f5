package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** One simulated account, with methods that set it up and read it without CloudFormation or API faults. */
public final class AccountFixture implements AutoCloseable {
    private static final ObjectNode DEFINITION = RelaxedJson.of("""
            {family: 'shop', networkMode: 'awsvpc', cpu: '256', memory: '512', requiresCompatibilities: ['FARGATE'],
             executionRoleArn: 'arn:aws:iam::123456789012:role/exec',
             containerDefinitions: [{name: 'app', essential: true, portMappings: [{name: 'http', containerPort: 80}],
               logConfiguration: {logDriver: 'awslogs', options:
                 {'awslogs-group': '/ecs/shop', 'awslogs-region': 'us-east-1', 'awslogs-stream-prefix': 'ecs'}}}]}""");

    private static final ObjectNode FARGATE = RelaxedJson.of("""
            {launchType: 'FARGATE',
             networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}""");
    private static final String REPOSITORY = "123456789012.dkr.ecr.us-east-1.amazonaws.com/shop";

    private final EmbeddedEcs ecs;
    private final Account account;
    private final SplittableRandom tokens;
    private int revisions;

    AccountFixture(EmbeddedEcs ecs, long seed) {
        this.ecs = ecs;
        this.account = ecs.newAccount(seed);
        this.tokens = new SplittableRandom(seed).split();
    }

    /** The properties of a Fargate service without a name. */
    public static ObjectNode serviceTemplate(String cluster, String taskDefinition, int count) {
        return Json.capitalised(FARGATE)
                .put("Cluster", cluster)
                .put("TaskDefinition", taskDefinition)
                .put("DesiredCount", count);
    }

    /** The CreateService request for the same service. */
    public static ObjectNode serviceRequest(String cluster, String name, String taskDefinition, int count) {
        return FARGATE.deepCopy()
                .put("cluster", cluster)
                .put("serviceName", name)
                .put("taskDefinition", taskDefinition)
                .put("desiredCount", count);
    }

    public Account account() {
        return account;
    }

    public Credentials credentials() {
        return Credentials.of(account.accessKeyId());
    }

    /** The request as CloudFormation would send it for this account, with a token that the seed decides. */
    public Request sign(Request request) {
        return request.withCredentials(credentials())
                .withBearerToken(new UUID(tokens.nextLong(), tokens.nextLong()).toString())
                .withScalarsAsStrings();
    }

    public JsonNode call(String operation, String request) {
        return account.call(operation, RelaxedJson.of(request));
    }

    /** Pushes a new image, registers a revision that runs it, and returns its family:revision. */
    public String newRevision() {
        String image = REPOSITORY + ":v" + ++revisions;
        account.pushImage(image);
        ObjectNode definition = DEFINITION.deepCopy();
        definition.withObject("/containerDefinitions/0").put("image", image);
        account.call("RegisterTaskDefinition", definition);
        return "shop:" + revisions;
    }

    public void createCluster(String name) {
        account.call("CreateCluster", Json.object().put("clusterName", name));
    }

    /** Runs a task outside any service, and returns its ARN. */
    public String runTask(String cluster, String taskDefinition) {
        ObjectNode request = FARGATE.deepCopy().put("cluster", cluster).put("taskDefinition", taskDefinition);
        return account.call("RunTask", request).at("/tasks/0/taskArn").asText();
    }

    /** Returns a cluster's current state, or a missing node. */
    public JsonNode cluster(String name) {
        return call("DescribeClusters", "{clusters: ['" + name + "'], include: ['TAGS', 'SETTINGS', 'ATTACHMENTS']}")
                .at("/clusters/0");
    }

    /** Returns a service's current state, or a missing node. */
    public JsonNode service(String cluster, String name) {
        return call("DescribeServices", "{cluster: '" + cluster + "', services: ['" + name + "'], include: ['TAGS']}")
                .at("/services/0");
    }

    public List<String> clusterNames() {
        return names(call("ListClusters", "{}").path("clusterArns"));
    }

    public List<String> serviceNames(String cluster) {
        return names(call("ListServices", "{cluster: '" + cluster + "'}").path("serviceArns"));
    }

    @Override
    public void close() {
        ecs.remove(account);
    }

    private static List<String> names(JsonNode arns) {
        return Json.texts(arns).stream().map(Arns::name).toList();
    }
}
