package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.AccessLevel;
import lombok.Getter;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.agent.PacedTimeline;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.support.RealTime;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.ServiceSelector;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;

/**
 * The embedded ECS, in which whatever a template merely refers to exists. Each account and Region that stacks are
 * deployed to has its own clusters and services, and all keep the same time.
 */
public final class SimulatedEcs implements EcsEmulator {
    private final EmbeddedEcs server;
    private final Map<String, Account> accounts = new LinkedHashMap<>();

    /** The one that calls go to. */
    @Getter(AccessLevel.PACKAGE)
    private Account account;

    /** Present if tasks run as real containers. */
    @Getter(AccessLevel.PACKAGE)
    private final Optional<ContainerAgent> agent;

    private final Optional<PacedTimeline> paced;

    public SimulatedEcs() {
        this(EmbeddedEcs.start(), Optional.empty(), new RealTime());
    }

    /** Starts with new, empty accounts on the server. */
    SimulatedEcs(EmbeddedEcs server, Optional<ContainerAgent> agent, Timeline realTime) {
        this.server = server;
        this.agent = agent;
        this.paced = agent.map(present -> new PacedTimeline(this::now, this::advanceAccounts, present::poll, realTime));
        use(Arns.ACCOUNT, Arns.REGION);
    }

    @Override
    public void deployTo(Inputs stack) {
        use(stack.account(), stack.region());
    }

    private void use(String accountId, String region) {
        account = accounts.computeIfAbsent(accountId + " " + region, place -> {
            Account added = agent.isPresent() ? server.newPrivateAccount() : server.newAccount();
            agent.ifPresent(present -> added.runTasksWith(present.newRunner()));
            added.assumeExternalResources();
            added.showEcsArnsIn(accountId);
            if (account != null) {
                added.advance(Duration.between(added.now(), account.now()));
            }
            return added;
        });
    }

    @Override
    public String accessKeyId() {
        return account.accessKeyId();
    }

    @Override
    public List<String> evidence(String serviceArn) {
        return agent.map(present -> present.evidence(serviceArn)).orElse(List.of());
    }

    @Override
    public Instant now() {
        return account.now();
    }

    @Override
    public void advance(Duration duration) {
        paced.ifPresentOrElse(timeline -> timeline.advance(duration), () -> advanceAccounts(duration));
    }

    /** Keeps the real containers' tasks going until the JVM ends. */
    void keepRunning() {
        paced.orElseThrow().keepRealTime();
    }

    private void advanceAccounts(Duration duration) {
        accounts.values().forEach(each -> each.advance(duration));
    }

    @Override
    public void record(List<String> stackIds, StackEvent event) {
        Optional<StackRecord> innermost = Optional.empty();
        for (String id : stackIds) {
            innermost = Optional.of(account.stackWithId(id, innermost));
        }
        StackRecord stack = innermost.orElseThrow();
        stack.addEvent(event.logicalId(), event.type(), event.physicalId(), event.status(), event.reason());
        if (NestedTemplates.TYPES.contains(event.type()) && !event.physicalId().equals(stack.id())) {
            account.stackWithId(event.physicalId(), innermost).setStatus(event.status());
        }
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
        JsonNode describe = Json.object("clusters", Json.textArray(List.of(nameOrArn)));
        if (account.call("DescribeClusters", describe).path("clusters").isEmpty()) {
            account.call("CreateCluster", Json.object().put("clusterName", Arns.name(nameOrArn)));
        }
    }

    @Override
    public int tasksOf(Collection<String> serviceArns) {
        return (int) accounts.values().stream()
                .flatMap(each -> each.tasks().stream())
                .filter(task -> !task.isStopped() && serviceArns.stream().anyMatch(arn -> belongsTo(task, arn)))
                .count();
    }

    private static boolean belongsTo(TaskRecord task, String serviceArn) {
        return task.service()
                .filter(service -> selectorOf(serviceArn).matches(Arns.name(task.cluster()), service))
                .isPresent();
    }

    static ServiceSelector selectorOf(String serviceArn) {
        List<String> path = Arns.path(serviceArn);
        return ServiceSelector.named(path.size() > 2 ? path.get(1) : "default", serviceArn);
    }

    /** The accounts hold nothing else, so count every task. */
    @Override
    public int tasksLeft(Collection<String> serviceArns) {
        return accounts.values().stream().mapToInt(Account::tasksLeft).sum();
    }

    @Override
    public void close() {
        server.close();
    }
}
