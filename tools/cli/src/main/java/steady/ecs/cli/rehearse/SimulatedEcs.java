package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import lombok.experimental.Delegate;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Timeline;

/** An account of the embedded ECS in which whatever a template merely refers to exists. */
public final class SimulatedEcs implements EcsEmulator {
    private final EmbeddedEcs server = EmbeddedEcs.start();

    @Delegate(types = Timeline.class)
    private final Account account = server.newAccount();

    public SimulatedEcs() {
        account.assumeExternalResources();
        server.setDefaultAccount(account);
    }

    void inject(Fault fault, String taskDefinitionArn) {
        account.inject(fault, taskDefinitionArn);
    }

    @Override
    public URI endpoint() {
        return server.endpoint();
    }

    @Override
    public JsonNode call(String operation, JsonNode request) {
        try {
            if (request.hasNonNull("cluster")) {
                assumeCluster(request.get("cluster").asText());
            }
            return account.call(operation, request);
        } catch (ApiException e) {
            throw new CallFailedException(e.getMessage(), e);
        }
    }

    /** The simulator takes a cluster to exist only when a service names it. */
    private void assumeCluster(String nameOrArn) {
        ObjectNode describe = JsonNodeFactory.instance.objectNode();
        describe.putArray("clusters").add(nameOrArn);
        if (account.call("DescribeClusters", describe).path("clusters").isEmpty()) {
            account.call("CreateCluster", describe.objectNode().put("clusterName", Arns.name(nameOrArn)));
        }
    }

    @Override
    public int tasksOf(Collection<String> serviceArns) {
        return (int) account.tasks().stream()
                .filter(task -> !task.isStopped() && serviceArns.stream().anyMatch(arn -> belongsTo(task, arn)))
                .count();
    }

    private static boolean belongsTo(TaskRecord task, String serviceArn) {
        List<String> path = List.of(serviceArn.split("/", -1));
        return task.service().equals(Optional.of(Arns.name(serviceArn)))
                && Arns.name(task.cluster()).equals(path.size() > 2 ? path.get(1) : "default");
    }

    /** The account holds nothing else, so count every task. */
    @Override
    public int tasksLeft(Collection<String> serviceArns) {
        return account.tasksLeft();
    }

    @Override
    public void close() {
        server.close();
    }
}
