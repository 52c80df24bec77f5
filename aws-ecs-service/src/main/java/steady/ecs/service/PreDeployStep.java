package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.RunTaskRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.TaskStopper;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.PreDeployResult;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.PreDeployTag;
import steady.ecs.core.model.PreDeployTag.State;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.provider.Digests;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ConvergenceProperty;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.predeploy.LaunchRetries;
import steady.ecs.service.predeploy.PreDeployFailure;
import steady.ecs.service.predeploy.RunTaskRequests;
import steady.ecs.service.predeploy.TaskLauncher;
import steady.ecs.service.stored.PreDeployFacts;
import steady.ecs.service.update.UpdateSender;

/**
 * Runs a create's or an update's pre-deploy task once: launches it, and follows it to its end. Each attempt has a client
 * token that an earlier invocation has stored, so a call that is repeated gets the first one's task.
 */
final class PreDeployStep extends ServiceHandler {
    /** ECS forgets a token an hour after its task has stopped. A call after that would run the command again. */
    private static final Duration TOKEN_IS_SAFE_FOR = Duration.ofMinutes(55);

    private final PreDeployFacts facts;

    /** Gives the properties that a service will have once the operation has written to it. */
    private final Function<Service, JsonNode> deployed;

    private final PreDeployProperty declared;

    PreDeployStep(Invocation invocation, PreDeployFacts facts, Function<Service, JsonNode> deployed) {
        super(invocation);
        this.facts = Steps.require(facts, "the pre-deploy task");
        this.deployed = deployed;
        this.declared = new PreDeployProperty(model);
    }

    /** The properties are part of the run's id, so that two operations with one request token never share a task. */
    static PreDeployFacts begin(Invocation invocation) {
        String run = Digests.of(invocation.requestDigest() + SteadyTags.configHash(invocation.model()));
        return PreDeployFacts.begin(run, invocation.aws().ecs().now());
    }

    /** The outcome is done only if the task has succeeded. */
    Outcome run() {
        try {
            return facts.task == null ? launch() : follow();
        } catch (AwsError error) {
            throw facts.mayHaveLaunched
                    ? error.withDetail("(The pre-deploy task may have run, and its outcome is unknown.)")
                    : error;
        }
    }

    /** The service as it is now, unless someone has replaced it while the task ran. */
    Service currentService() {
        return requireOurs(UpdateSender.currentService(aws, ref()));
    }

    private Outcome launch() {
        Service service = requireOurs(serviceToChange());
        if (Duration.between(facts.unusedAt, ecs.now()).compareTo(TOKEN_IS_SAFE_FOR) > 0) {
            throw unknownOutcome(
                    "ECS has not said in " + Text.duration(TOKEN_IS_SAFE_FOR) + " whether it launched the task");
        }
        PreDeployProperty task = declared.in(deployed.apply(service));
        TaskLauncher.Launch launch;
        try {
            launch = send(task, service);
        } catch (AwsError error) {
            return afterError(error, service);
        }
        if (launch instanceof TaskLauncher.Refused refused) {
            return afterNothingBegan(refused.finding(), ecs.now(), refused.tokenWasAccepted());
        }
        facts.launched(((TaskLauncher.Launched) launch).taskId());
        aws.optional(() -> record(service, State.STARTED, ""));
        return Outcome.again("Launched the pre-deploy task " + facts.task);
    }

    private TaskLauncher.Launch send(PreDeployProperty task, Service service) {
        RunTaskRequests requests = new RunTaskRequests(ref(), task, definitionToLaunch(task));
        facts.container = requests.container()
                .orElseThrow(() -> HandlerFailure.invalid("PreDeployTask needs a ContainerName, since task definition "
                        + Arns.nameOf(task.taskDefinition()) + " has several essential containers."));
        TaskLauncher launcher = new TaskLauncher(aws);
        RunTaskRequest request = requests.build(
                facts, launcher.spotProvidersOf(task.service()), UserTags.toSdk(UserTags.desired(invocation.tags())));
        // The tag comes first, so that a rollback or a delete knows of a task that reads do not show yet.
        optionalWork().run(() -> record(service, State.STARTED, ""));
        try {
            return launcher.launch(request);
        } catch (AwsError error) {
            facts.mayHaveLaunched |= error.mayHaveTakenEffect() || error.is("ConflictException");
            throw error;
        }
    }

    /** A template that names its container does not need the role to be allowed this read. */
    private Optional<TaskDefinition> definitionToLaunch(PreDeployProperty task) {
        try {
            return Optional.of(ecs.taskDefinition(task.taskDefinition()));
        } catch (AwsError error) {
            if (error.isDenied() && task.containerName().isPresent()) {
                return Optional.empty();
            }
            throw error;
        }
    }

    private Outcome afterError(AwsError error, Service service) {
        boolean lacksDefinition =
                error.says("Unable to describe task definition") || error.says("TaskDefinition not found");
        if (lacksDefinition && !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("Waiting for ECS to show the pre-deploy task's definition");
        }
        if (!facts.mayHaveLaunched && !error.mayPass()) {
            aws.optional(() -> record(service, State.FAILED, ""));
        }
        throw error;
    }

    private Outcome follow() {
        Optional<Task> shown =
                ecs.tasks(ref().cluster(), List.of(facts.task)).stream().findFirst();
        if (shown.isEmpty()) {
            if (facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
                throw unknownOutcome("no read has shown it for " + Text.duration(Consistency.AFTER_WRITE));
            }
            return Outcome.again("Waiting for ECS to show the pre-deploy task " + facts.task);
        }
        facts.unseen = new CallbackTimer();
        Task task = shown.get();
        if (!Tasks.hasStopped(task)) {
            return awaitEnd(task);
        }
        PreDeployResult result =
                PreDeployResult.of(task, facts.container, definitionToExplain(task.taskDefinitionArn()), ecs.now());
        if (result instanceof PreDeployResult.NeverBegan never) {
            return afterNothingBegan(never.finding(), task.createdAt(), true);
        } else if (result instanceof PreDeployResult.Failed failed) {
            throw failure(failed.finding(), State.FAILED);
        }
        optionalWork().run(() -> record(requireOurs(serviceToChange()), State.SUCCEEDED, ""));
        aws.log("The pre-deploy task " + facts.task + " has succeeded");
        return Outcome.done();
    }

    private Outcome awaitEnd(Task task) {
        facts.startedAt = Times.latest(facts.startedAt, task.startedAt());
        Instant deadline = Stream.of(facts.startedAt, task.createdAt(), facts.unusedAt)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .plus(declared.timeout());
        Duration left = Duration.between(ecs.now(), deadline);
        if (left.compareTo(Duration.ZERO) > 0) {
            return Outcome.again("The pre-deploy task " + facts.task + " is " + task.lastStatus(), left);
        }
        if (!Tasks.isToldToStop(task)) {
            new TaskStopper(aws, ref().cluster(), PreDeployTasks.TIMEOUT_REASON).stop(List.of(task));
        }
        if (facts.stopping.hasPassed(PreDeployTasks.LONGEST_STOP, aws)) {
            throw unknownOutcome(
                    "it has not stopped " + Text.duration(PreDeployTasks.LONGEST_STOP) + " after its TimeoutSeconds");
        }
        return Outcome.again("Waiting for the pre-deploy task " + facts.task + " to stop");
    }

    private Outcome afterNothingBegan(Finding finding, Instant launchedAt, boolean tokenWasAccepted) {
        LaunchRetries retries = new LaunchRetries(
                settings(),
                declared.timeout(),
                () -> optionalWork().find(() -> new WatchStep(invocation, ref()).stackActivity()));
        // ECS may give an error before it looks at the token, so that says nothing of an earlier call.
        boolean isCertain = tokenWasAccepted || !facts.mayHaveLaunched;
        if (!retries.allowAnother(finding, facts.beganAt, Times.latest(facts.beganAt, launchedAt))) {
            throw isCertain
                    ? failure(finding, State.FAILED)
                    : unknownOutcome("a call got no answer, and later ones got: " + finding.quote());
        }
        if (isCertain) {
            facts.nothingBegan(tokenWasAccepted, ecs.now());
        }
        return Outcome.again("The pre-deploy task could not start, and will be tried again: " + finding.quote());
    }

    /** The tag goes on saying that the task has started, so that a rollback or a delete looks for it. */
    private HandlerFailure unknownOutcome(String evidence) {
        Cause cause = Cause.PRE_DEPLOY_OUTCOME_UNKNOWN;
        return failure(
                facts.task == null
                        ? Finding.ofEvent(cause, evidence, ecs.now())
                        : Finding.ofTask(
                                cause, evidence, ecs.now(), new Finding.TaskRef(facts.task, facts.container, null)),
                State.STARTED);
    }

    private HandlerFailure failure(Finding finding, State state) {
        Service service = requireOurs(serviceToChange());
        PreDeployProperty task = declared.in(deployed.apply(service));
        Optional<TaskDefinition> definition = definitionToExplain(task.taskDefinition());
        optionalWork().run(() -> record(service, state, finding.cause().code()));
        return new PreDeployFailure(aws, service, task, definition)
                .of(finding, facts, settings().logLines());
    }

    private Optional<TaskDefinition> definitionToExplain(String name) {
        return optionalWork().get(() -> ecs.taskDefinition(name));
    }

    private boolean record(Service service, State state, String cause) {
        PreDeployTag tag = new PreDeployTag(state, ecs.now(), Objects.requireNonNullElse(facts.task, ""), cause);
        return tagsOf(service).map(tags -> tags.writeOptional(tag.toTag())).orElse(false);
    }

    private Service requireOurs(Service service) {
        if (Times.isAfter(service.createdAt(), facts.beganAt)) {
            invocation.disown();
            throw HandlerFailure.notFound(VerdictText.of(new Verdict.ServiceDeleted(ref(), true)));
        }
        return service;
    }

    private OptionalWork optionalWork() {
        return new OptionalWork(aws, facts.optionalWork);
    }

    private ConvergenceSettings settings() {
        return ConvergenceProperty.read(model, invocation.typeConfiguration());
    }
}
