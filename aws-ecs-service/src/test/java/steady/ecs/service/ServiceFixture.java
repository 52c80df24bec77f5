package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.TaskRecord;

/** A strict account with the cluster prod, two revisions of the task definition shop, and the service web to make. */
final class ServiceFixture implements AutoCloseable {
    static final Handlers HANDLERS = new Handlers(new EntryPoint(), "steady-ecs-service.json");
    static final String TARGET_GROUP =
            "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/tg-a/0123456789abcdef";
    static final String BALANCED =
            "LoadBalancers: [{TargetGroupArn: '" + TARGET_GROUP + "', ContainerName: 'app', ContainerPort: 80}]";

    final Account ecs;
    final ResourceDriver web;

    ServiceFixture() {
        this(1);
    }

    ServiceFixture(long seed) {
        ecs = Handlers.ECS.newAccount(seed);
        web = new ResourceDriver(HANDLERS, ecs);
        call("CreateCluster", "{clusterName: 'prod', capacityProviders: ['FARGATE', 'FARGATE_SPOT']}");
        ecs.advance(Duration.ofMinutes(5));
        register("{image: 'registry.example.com/shop:v1'}");
        register("{image: 'registry.example.com/shop:v2'}");
    }

    static final String MIGRATES = "PreDeployTask: {Command: ['./manage.py', 'migrate']}";

    /** Two Fargate tasks of shop:1, with these properties changed. */
    static ObjectNode fargate(String changes) {
        return with(props("""
                {Cluster: 'prod', ServiceName: 'web', TaskDefinition: 'shop:1', DesiredCount: 2, LaunchType: 'FARGATE',
                 NetworkConfiguration: {AwsvpcConfiguration: {Subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}"""), "{" + changes + "}");
    }

    /** Registers the next revision of shop, with these fields of its container changed, and returns shop:N. */
    String register(String container, String... sidecars) {
        ObjectNode definition = props("""
                {family: 'shop', networkMode: 'awsvpc', cpu: '256', memory: '512', requiresCompatibilities: ['FARGATE'],
                 executionRoleArn: 'arn:aws:iam::123456789012:role/exec'}""");
        definition.putArray("containerDefinitions").add(with(props("""
                {name: 'app', image: 'registry.example.com/shop:v3', essential: true,
                 portMappings: [{name: 'http', containerPort: 80}],
                 logConfiguration: {logDriver: 'awslogs', options:
                   {'awslogs-group': '/ecs/shop', 'awslogs-region': 'us-east-1', 'awslogs-stream-prefix': 'ecs'}}}"""), container));
        List.of(sidecars)
                .forEach(sidecar ->
                        definition.withArrayProperty("containerDefinitions").add(props(sidecar)));
        return "shop:" + ecs.call("RegisterTaskDefinition", definition).at("/taskDefinition/revision");
    }

    /** Creates the service, lets it age, and forgets the calls that made it. */
    void running(String changes) {
        succeeded(web.create(fargate(changes)));
        ecs.advance(Duration.ofMinutes(10));
        ecs.clearCalls();
    }

    /** Calls ECS as someone else, in relaxed JSON. */
    JsonNode call(String operation, String request) {
        return ecs.call(operation, Json.literal(request));
    }

    /** Changes the service as a pipeline or an autoscaler would. */
    void outOfBand(String fields) {
        call("UpdateService", "{cluster: 'prod', service: 'web', " + fields + "}");
    }

    /** ECS's own record of the service. */
    JsonNode live() {
        return call("DescribeServices", "{cluster: 'prod', services: ['web'], include: ['TAGS']}")
                .at("/services/0");
    }

    /** The live task definition, as family:revision. */
    String liveRevision() {
        return live().get("taskDefinition").asText().replaceFirst(".*/", "");
    }

    int liveCount() {
        return live().get("desiredCount").asInt();
    }

    /** Abandons an update a few seconds after its write. */
    void cancelUpdate(String changes) {
        int before = changes().size();
        Operation update = web.startUpdate(fargate(changes));
        while (changes().size() == before) {
            update.step();
        }
        ecs.advance(Duration.ofSeconds(10));
    }

    /** The UpdateService calls that ask for more than the service's current state. */
    List<Call> changes() {
        return calls("UpdateService").stream()
                .filter(call -> call.request().size() > 2)
                .toList();
    }

    List<Call> calls(String operation) {
        return EcsJson.calls(ecs, operation);
    }

    List<Call> writes() {
        return ecs.calls().stream().filter(Call::isWrite).toList();
    }

    List<TaskRecord> tasksOf(String revision) {
        return ecs.tasks("web").stream()
                .filter(task -> task.taskDefinition().endsWith("/" + revision))
                .toList();
    }

    /** The tasks that no service launched, oldest first. */
    List<TaskRecord> preDeployTasks() {
        return ecs.tasks().stream().filter(task -> task.service().isEmpty()).toList();
    }

    /** Steps an operation until the latest pre-deploy task is running. */
    Operation untilPreDeployTaskRuns(Operation operation) {
        while (preDeployTasks().stream().noneMatch(TaskRecord::isRunning)) {
            assertThat(operation.step().isInProgress()).isTrue();
        }
        return operation;
    }

    List<TaskRecord> runningTasks() {
        return ecs.tasks("web").stream().filter(TaskRecord::isRunning).toList();
    }

    Duration since(Instant then) {
        return Duration.between(then, ecs.now());
    }

    /** Rolls out shop:2 with these changes, by a create or by an update from a running shop:1. */
    Reply deploy(boolean update, String changes) {
        if (update) {
            running(changes);
        }
        ObjectNode next = fargate(changes).put("TaskDefinition", "shop:2");
        return update ? web.update(next) : web.create(next);
    }

    @Override
    public void close() {
        Handlers.ECS.remove(ecs);
    }
}
