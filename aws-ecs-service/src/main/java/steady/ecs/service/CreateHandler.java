package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CreateServiceRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.PreDeployTag;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.CreationTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.CreateFacts;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdateSender;

/** Creates a service and follows its tasks. */
final class CreateHandler extends ServiceHandler {
    static final Duration TIMEOUT = Duration.ofHours(36);

    /** How long an earlier service of the same name can drain: the longest deregistration delay, and a little more. */
    private static final Duration LONGEST_DRAIN = Duration.ofMinutes(65);

    private boolean nameWasFree;

    CreateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, CreateFacts.class, TIMEOUT)
                .step("CLAIM", this::claimName)
                .step("CREATE", this::create)
                .step("PRE_DEPLOY", this::runPreDeployTask)
                .step("START", this::startTasks)
                .step("WATCH", facts -> watch(facts.watch))
                .run();
    }

    private Outcome claimName(CreateFacts facts) {
        if (model.path("ServiceName").asText().isEmpty()) {
            model.put("ServiceName", invocation.generatedName());
        }
        setIdentifiers(invocation.arnOf("service/" + ref().cluster() + "/" + ref().name()));
        invocation.claimIf(facts.mayHaveCreated());
        CreationTags tags = tags(facts);
        ObjectNode properties = properties();
        Optional<Outcome> taken = checkName(facts, facts.sent);
        if (taken.isPresent()) {
            return taken.get();
        }
        PreflightStep preflight = new PreflightStep(invocation, facts.preflight.tick(aws));
        Optional<Outcome> lookAgain = preflight
                .beforePreDeployTask(preDeployTask().in(properties), Optional.empty(), true)
                .or(() -> preflight.beforeCreate(properties));
        invocation.identify();
        if (lookAgain.isPresent()) {
            return lookAgain.get();
        }
        facts.preflight = new CallbackTimer();
        // Without our tag, a second delivery of this invocation would take our service for someone else's. So the next
        // invocation creates it.
        return tags.identifyTheOperation() || facts.sent
                ? Outcome.goTo("CREATE")
                : Outcome.resumeAt("CREATE", "Creating the service");
    }

    /** What to do instead of creating the service, if one has its name. */
    private Optional<Outcome> checkName(CreateFacts facts, boolean mayBeOurs) {
        Optional<Service> existing = ecs.service(ref());
        if (existing.filter(Services::isDraining).isPresent()) {
            invocation.identify();
            return Optional.of(awaitName(facts.nameBusy, LONGEST_DRAIN));
        }
        if (existing.filter(Services::isActive).isEmpty()) {
            nameWasFree = true;
            return Optional.empty();
        }
        if (SteadyTags.wasWrittenBy(invocation.tags(), existing.get().tags())) {
            return Optional.of(created(existing.get(), facts));
        }
        if (!mayBeOurs || tags(facts).identifyTheOperation()) {
            throw alreadyExists();
        }
        // Without our tag, only CreateService can tell our service from someone else's, by the client token.
        return Optional.of(send(facts));
    }

    /** The name is checked before every try, since someone may take it while ECS keeps refusing ours. */
    private Outcome create(CreateFacts facts) {
        invocation.claimIf(facts.mayHaveCreated());
        return (nameWasFree ? Optional.<Outcome>empty() : checkName(facts, true)).orElseGet(() -> send(facts));
    }

    private Outcome send(CreateFacts facts) {
        CreationTags tags = tags(facts);
        ObjectNode properties = preDeployTask().isDeclared() ? properties().put("DesiredCount", 0) : properties();
        CreateServiceRequest request = SdkMapping.fill(CreateServiceRequest.builder(), properties)
                .clientToken(invocation.requestDigest())
                .tags(tags.toSdk())
                .build();
        try {
            return created(aws.write(request, EcsClient::createService).service(), facts);
        } catch (AwsError error) {
            facts.recordFailure(error);
            invocation.claimIf(facts.mayHaveCreated());
            return afterRefusal(error, tags, facts);
        }
    }

    private Outcome afterRefusal(AwsError error, CreationTags tags, CreateFacts facts) {
        if (error.isDenied() && tags.identifyTheOperation() && !error.says("iam:PassRole")) {
            facts.tagsRefused = true;
            return Outcome.again("Creating the service without Steady's own tags, which may be what was denied");
        }
        if (error.says("still Draining")) {
            return awaitName(facts.nameBusy, LONGEST_DRAIN);
        }
        if (!error.says("was not idempotent")) {
            throw error;
        }
        if (!nameWasFree) {
            throw alreadyExists();
        }
        // Another service has the name, though reads did not show it. ECS also says this just after a delete.
        return awaitName(facts.nameRefused, Consistency.AFTER_WRITE);
    }

    private Outcome awaitName(CallbackTimer waited, Duration limit) {
        if (waited.hasPassed(limit, aws)) {
            throw new HandlerFailure(
                    HandlerErrorCode.AlreadyExists,
                    "An earlier service still holds the name " + ref() + ". Wait until it has drained, or change"
                            + " ServiceName.");
        }
        return Outcome.resumeAt("CLAIM", "Waiting for an earlier service named " + ref().name() + " to go");
    }

    private HandlerFailure alreadyExists() {
        return new HandlerFailure(
                HandlerErrorCode.AlreadyExists,
                "A service named " + ref() + " already exists. Change ServiceName, or import that service. A"
                        + " replacement needs a new name too, since it is created before the old service goes.");
    }

    private Outcome created(Service service, CreateFacts facts) {
        setIdentifiers(service.serviceArn());
        facts.sent = true;
        invocation.claim();
        if (preDeployTask().isDeclared()) {
            facts.preDeploy = PreDeployStep.begin(invocation);
            return Outcome.resumeAt(
                    "PRE_DEPLOY",
                    "ECS has accepted the service, with no tasks until the pre-deploy task has succeeded");
        }
        Instant began = service.createdAt() == null ? ecs.now() : service.createdAt();
        facts.watch = WatchFacts.atStartOf(Rollout.of(service, began, null, null));
        return Outcome.resumeAt("WATCH", "ECS has accepted the service");
    }

    private Outcome runPreDeployTask(CreateFacts facts) {
        PreDeployStep step = new PreDeployStep(invocation, facts.preDeploy, ServiceModel::of);
        Outcome outcome = step.run();
        if (!(outcome instanceof Outcome.Done)) {
            return outcome;
        }
        facts.baseline = Baseline.of(step.currentService(), ecs.now());
        return Outcome.resumeAt("START", "Starting the service's tasks");
    }

    /**
     * ECS has completed the deployment of no tasks, and its circuit breaker, alarms and health checks hold up only a
     * deployment that is under way. So the tasks get a new one, and are judged as those of any other create.
     */
    private Outcome startTasks(CreateFacts facts) {
        Service service = serviceToChange();
        UpdateSender sender = senderAfter(facts.baseline);
        ObjectNode live = ServiceModel.of(service);
        ServiceUpdate count = new ServiceUpdate(List.of(ServiceProperties.DESIRED_COUNT), live, properties(), live);
        Service after = sender.send(count, service, true);
        new OptionalWork(aws, facts.recording)
                .run(() -> tagsOf(service)
                        .ifPresent(tags -> tags.recordOperation(noHistory().tagsOfCreate(model))));
        facts.watch = WatchFacts.atStartOf(sender.rolloutOf(after));
        return Outcome.resumeAt("WATCH", "ECS has accepted the service's count");
    }

    private PreDeployProperty preDeployTask() {
        return new PreDeployProperty(model);
    }

    private void setIdentifiers(String arn) {
        model.put("ServiceArn", arn).put("Name", ref().name());
    }

    private ObjectNode properties() {
        ObjectNode properties = ServiceModel.forRequest(ServiceProperties.withFirstCount(model))
                .remove(ServiceProperties.NOT_FOR_CREATE);
        if (ServiceProperties.isDaemon(model)) {
            properties.remove("DesiredCount");
        }
        // A read shows the service-linked role, which ECS uses by default and refuses to be given under awsvpc.
        if (Arns.nameOf(model.path("Role").asText()).equals("AWSServiceRoleForECS")) {
            properties.remove("Role");
        }
        return properties;
    }

    /** A service that waits for its pre-deploy task is recorded as unfinished, in case the create fails and is kept. */
    private CreationTags tags(CreateFacts facts) {
        Map<String, String> history = new LinkedHashMap<>();
        if (preDeployTask().isDeclared()) {
            history.putAll(noHistory()
                    .start(model, List.of(ServiceProperties.PRE_DEPLOY_TASK))
                    .toTag());
            history.putAll(PreDeployTag.AT_CREATION.toTag());
        } else {
            history.putAll(noHistory().tagsOfCreate(model));
        }
        return new CreationTags(invocation.tags(), Map.of(), history, facts.tagsRefused);
    }

    private static UpdateHistory noHistory() {
        return UpdateHistory.none(ServiceProperties.tracked());
    }

    /** A create has the names before it has an ARN. */
    @Override
    ServiceRef ref() {
        return new ServiceRef(
                Arns.nameOf(model.path("Cluster").asText("default")),
                model.path("ServiceName").asText(model.path("Name").asText()));
    }
}
