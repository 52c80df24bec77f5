package steady.ecs.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import steady.ecs.simulator.engine.AccountState;
import steady.ecs.simulator.engine.FaultBehaviours;
import steady.ecs.simulator.engine.LifecycleHook;
import steady.ecs.simulator.gateway.AccountAlias;
import steady.ecs.simulator.gateway.Gateway;
import steady.ecs.simulator.history.AccessRequest;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.Exchange;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.neighbours.Sts;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Behaviour;
import steady.ecs.simulator.scenario.CircuitBreakerModel;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.InstanceType;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.scenario.ServiceSelector;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.TargetGroup;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.scenario.TaskRunner;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;
import steady.ecs.simulator.wire.ApiRequest;
import steady.ecs.simulator.wire.ApiResponse;
import steady.ecs.simulator.wire.CallHandler;

/**
 * One isolated AWS account with its own clock. Thread-safe.
 *
 * <p>Clusters and services may be given by name or ARN, and task definitions as {@code family:revision} or ARN.
 */
public final class Account implements Timeline {
    private final String accessKeyId;
    private final AccountState state;
    private final Gateway gateway;
    private AccountAlias alias = AccountAlias.NONE;

    Account(String accessKeyId, long seed) {
        this.accessKeyId = accessKeyId;
        this.state = new AccountState(seed);
        this.gateway = new Gateway(state, new Sts(accessKeyId));
    }

    /** The key that picks this account. Any secret key will do, since signatures are not checked. */
    public String accessKeyId() {
        return accessKeyId;
    }

    /** Shows this account id in ECS's ARNs, in replies and errors. The history and the other services keep the usual one. */
    public synchronized void showEcsArnsIn(String accountId) {
        alias = new AccountAlias(accountId);
    }

    public String accountId() {
        return Arns.ACCOUNT;
    }

    public String region() {
        return Arns.REGION;
    }

    @Override
    public synchronized Instant now() {
        return state.clock.instant();
    }

    @Override
    public synchronized void advance(Duration duration) {
        state.clock.advance(duration);
    }

    /** Runs an action when this much virtual time has passed: an autoscaler, say, or a hotfix. */
    public synchronized void after(Duration delay, Runnable action) {
        state.clock.after(delay.toMillis(), action);
    }

    // Calls

    /**
     * Calls ECS as someone else would. The call is not recorded and meets no API fault or denial.
     *
     * @throws ApiException if ECS refuses
     */
    public synchronized JsonNode call(String operation, JsonNode request) {
        try {
            return alias.swap(gateway.lag.callNow(operation, alias.swap(request).deepCopy()))
                    .deepCopy();
        } catch (ApiException e) {
            throw alias.swap(e);
        }
    }

    public JsonNode call(String operation, String requestJson) {
        return call(operation, Json.parse(requestJson));
    }

    /** Every call received over HTTP, oldest first. */
    public synchronized List<Call> calls() {
        return gateway.calls();
    }

    /** Passes each later call to the listener before the reply is sent. It replaces any earlier listener. */
    public synchronized void listen(Consumer<Exchange> listener) {
        gateway.listen(listener);
    }

    public synchronized void clearCalls() {
        gateway.clearCalls();
    }

    // What happened

    /** The number of tasks that are not STOPPED. */
    public synchronized int tasksLeft() {
        return state.history.tasksLeft();
    }

    /** Every task ever started, oldest first. */
    public synchronized List<TaskRecord> tasks() {
        return state.history.tasks();
    }

    /** Every task ever started for the service with this name or ARN, oldest first. */
    public synchronized List<TaskRecord> tasks(String service) {
        return state.history.tasks(service);
    }

    /** Every rollout ever started, oldest first. */
    public synchronized List<RolloutRecord> rollouts() {
        return state.history.rollouts();
    }

    public synchronized List<RolloutRecord> rollouts(String service) {
        return state.history.rollouts(service);
    }

    /** When the service reached the steady state that it is in. Unlike a rollout, this covers scaling too. */
    public synchronized Optional<Instant> steadySince(String service) {
        return state.history.steadySince(service);
    }

    // Tasks and rollouts

    /** Applies a fault to what this revision launches from now on, in place of any earlier fault or behaviour. */
    public synchronized void inject(Fault fault, String taskDefinition) {
        Behaviour behaviour = launch -> FaultBehaviours.outcomeOf(fault, launch);
        if (fault.onlyInOneOffTasks()) {
            behaveInOneOffTasks(alias.swap(taskDefinition), behaviour);
        } else {
            state.behaviours.set(alias.swap(taskDefinition), behaviour, Optional.of(fault));
        }
    }

    /** What a good failure message would mention: this revision's image or log group, where that is the cause. */
    public synchronized String expectedInMessage(Fault fault, String taskDefinition) {
        return state.behaviours.missingResource(fault, taskDefinition).orElse(fault.expectedInMessage());
    }

    /** Decides the outcome of each task that this revision launches from now on. Earlier tasks are not affected. */
    public synchronized void behave(String taskDefinition, Behaviour behaviour) {
        state.behaviours.set(taskDefinition, behaviour, Optional.empty());
    }

    /** The same for those that RunTask gives a command or a variable. One that runs exits with 0 after 10 to 20 s. */
    public synchronized void behaveInOneOffTasks(String taskDefinition, Behaviour behaviour) {
        state.behaviours.setForOneOffTasks(taskDefinition, behaviour);
    }

    /** Offers each later task to a runner of real containers, unless a fault or a behaviour makes it fail. */
    public synchronized void runTasksWith(TaskRunner runner) {
        state.realTasks.setRunner(runner);
    }

    /** Takes away the revision's fault or behaviour. */
    public void heal(String taskDefinition) {
        behave(taskDefinition, launch -> TaskOutcome.runs());
        behaveInOneOffTasks(taskDefinition, launch -> TaskOutcome.runs());
    }

    /**
     * Says what is broken around a service, in place of what was said before; an empty list mends it. Each task that
     * the service launches from now on fails by the first of these that it meets. Earlier tasks are not affected.
     */
    public synchronized void setFaults(ServiceSelector service, Collection<? extends SurroundingsFault> faults) {
        state.surroundings.set(service, faults);
    }

    /** Chooses which exits count towards the circuit breaker. */
    public synchronized void setCircuitBreakerModel(CircuitBreakerModel model) {
        state.external.setCircuitBreakerModel(model);
    }

    public synchronized void setAlarm(String name, boolean inAlarm) {
        state.external.setAlarm(name, inAlarm);
    }

    /** Makes the Lambda hook with this target ARN fail. */
    public synchronized void failHook(String targetArn) {
        state.external.setHook(targetArn, LifecycleHook.Status.FAILED);
    }

    /** Makes the Lambda hook answer IN_PROGRESS until it is released. */
    public synchronized void pauseHook(String targetArn) {
        state.external.setHook(targetArn, LifecycleHook.Status.IN_PROGRESS);
    }

    /** Lets the Lambda hook succeed. A PAUSE hook is released by ContinueServiceDeployment. */
    public synchronized void releaseHook(String targetArn) {
        state.external.setHook(targetArn, LifecycleHook.Status.SUCCEEDED);
    }

    /** How long a load balancer drains a task, unless its target group is declared. The default is 300 s. */
    public synchronized void setDeregistrationDelay(Duration delay) {
        state.targetGroups.setDefaultDelay(delay);
    }

    // Resources outside ECS

    /** Declares a target group, or changes the one with its ARN. A group that is not declared fits any service. */
    public synchronized void putTargetGroup(TargetGroup group) {
        state.targetGroups.put(group);
    }

    /**
     * Assumes that what a template only refers to exists: clusters, capacity providers, ECR images, task definitions
     * and container instances.
     */
    public synchronized void assumeExternalResources() {
        state.external.assume();
    }

    /** Stops assuming that a cluster has capacity providers that no call attached to it. */
    public synchronized void assumeNoOtherProviders(String cluster) {
        state.external.assumeNoOtherProviders(cluster);
    }

    /** Registers EC2 instances of unlimited size and returns their ARNs. To add them later, see {@link #after}. */
    public List<String> addInstances(String cluster, int count) {
        return addInstances(cluster, count, InstanceType.unlimited());
    }

    public synchronized List<String> addInstances(String cluster, int count, InstanceType type) {
        return state.instances.add(cluster, count, type);
    }

    /** The instance leaves its cluster, and its tasks stop. */
    public synchronized void terminateInstance(String containerInstanceArn) {
        state.instances.terminate(containerInstanceArn);
    }

    /** Makes UpdateContainerInstancesState list the instance among its failures, with this reason. */
    public synchronized void failInstanceStateChanges(String containerInstanceArn, String reason) {
        state.instances.failStateChanges(containerInstanceArn, reason);
    }

    /** Creates an Auto Scaling capacity provider. With managed scaling, instances join when tasks wait for them. */
    public void addCapacityProvider(String name, boolean managedScaling) {
        ObjectNode request = Json.object().put("name", name);
        request.putObject("autoScalingGroupProvider")
                .put("autoScalingGroupArn", Arns.autoScalingGroup(name))
                .putObject("managedScaling")
                .put("status", managedScaling ? "ENABLED" : "DISABLED");
        call("CreateCapacityProvider", request);
    }

    /** Sets the most instances that managed scaling may launch for a provider, and how long they take to join. */
    public synchronized void limitScaling(String provider, int maxInstances, Duration bootTime) {
        state.instances.limitScaling(provider, maxInstances, bootTime);
    }

    /** Makes the next change of a cluster's capacity providers or default namespace end in UPDATE_FAILED. */
    public synchronized void failNextAttachment() {
        state.external.failNextAttachment();
    }

    /** Pushes an image, given by its full URI, to this account's ECR. */
    public synchronized void pushImage(String uri) {
        state.ecr.push(uri);
    }

    /** Deletes an image and leaves its repository. */
    public synchronized void deleteImage(String uri) {
        state.ecr.delete(uri);
    }

    /** Adds a pull-through cache rule: images under this prefix pull, although ECR says that it lacks them. */
    public synchronized void addPullThroughCache(String repositoryPrefix) {
        state.ecr.addPullThroughCache(repositoryPrefix);
    }

    /** Adds a stack for CloudFormation's look-ups to find. A {@code ResourceInStack} writes its events. */
    public synchronized StackRecord addStack(String name) {
        return gateway.stacks.add(name, this::now);
    }

    /** Adds a stack with an id of the caller's, unless it is there already. The parent is empty for a root stack. */
    public synchronized StackRecord stackWithId(String id, Optional<StackRecord> parent) {
        return gateway.stacks.withId(id, parent, this::now);
    }

    /** Adds a resource for the reads of EC2, IAM and the like to find, or replaces the one with its type and id. */
    public synchronized void putResource(OtherResource resource) {
        gateway.otherResources.put(resource);
    }

    public synchronized void removeResources(Predicate<OtherResource> test) {
        gateway.otherResources.removeIf(test);
    }

    /** Makes the reads of those resources give at most this many items in a page. */
    public synchronized void setResourcePageSize(int items) {
        gateway.otherResources.pageSize(items);
    }

    /** The messages in all streams of a log group. */
    public synchronized List<String> logMessages(String group) {
        return state.logs.messages(group);
    }

    /** Whether services created from now on get the old ARN, {@code service/NAME}, which cannot be tagged. */
    public synchronized void useShortServiceArns(boolean shortArns) {
        state.external.useShortServiceArns(shortArns);
    }

    public synchronized void setContainerInsightsDefault(String value) {
        state.external.setContainerInsights(value);
    }

    /** Writes a tag as AWS itself can, such as {@code aws:cloudformation:stack-name}. */
    public synchronized void putSystemTag(String arn, String key, String value) {
        state.api.putSystemTag(arn, key, value);
    }

    // Permissions

    /** Denies actions such as {@code ecs:ListTasks}, {@code ecr:*} or {@code iam:PassRole}. */
    public synchronized void deny(String... actions) {
        gateway.permissions.deny(List.of(actions));
    }

    /** Denies every action but these, as a role with just these permissions would be. */
    public synchronized void allowOnly(Collection<String> actions) {
        gateway.permissions.allowOnly(actions);
    }

    /** Denies each call that needs a request which this policy does not allow. It replaces any earlier policy. */
    public synchronized void authorizeWith(Predicate<AccessRequest> policy) {
        gateway.permissions.authorizeWith(policy);
    }

    /** Denies any request that carries such a tag key. */
    public synchronized void denyTagKeys(Predicate<String> keys) {
        gateway.permissions.denyTagKeys(keys);
    }

    public synchronized void allowEverything() {
        gateway.permissions.allowEverything();
    }

    // API faults

    public synchronized void setApiFaults(ApiFaults faults) {
        gateway.injector.faults = faults;
    }

    /** Makes these reads, or all if none is named, show later changes only after the lag. A lag of zero ends it. */
    public synchronized void lagReads(Duration lag, LaggingReads... reads) {
        gateway.lag.set(lag, List.of(reads.length == 0 ? LaggingReads.values() : reads));
    }

    /** Gives this error for a time that starts with the first call it affects. */
    public synchronized void propagate(Propagation what, Duration duration) {
        gateway.propagations.start(what, duration);
    }

    /** Answers the next calls of an operation, or of any for {@code *}, with this error. SDK retries count as calls. */
    public synchronized void failNext(String operation, int times, ApiException error) {
        gateway.injector.failNext(operation, times, error);
    }

    /** Drops the errors of {@link #failNext} that no call has met yet. */
    public synchronized void cancelFailures() {
        gateway.injector.cancelFailures();
    }

    /** Applies this fault to the next calls of an operation, in place of any that chance would pick. */
    public synchronized void injectNext(String operation, int times, ApiFaults.Kind fault) {
        gateway.injector.injectNext(operation, times, fault);
    }

    CallHandler callHandler() {
        return new CallHandler(this::now, this::receive);
    }

    private synchronized ApiResponse receive(ApiRequest request) {
        return request.service().equals("ecs")
                ? alias.swap(gateway.receive(alias.swap(request)))
                : gateway.receive(request);
    }
}
