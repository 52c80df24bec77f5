package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CreateServiceRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.CreationTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.preflight.Preflight;
import steady.ecs.service.watch.ServiceRef;
import steady.ecs.service.watch.WatchFacts;
import steady.ecs.service.watch.WatchStep;

/** Creates a service and follows its tasks. */
final class CreateHandler {
    static final Duration TIMEOUT = Duration.ofHours(36);

    /** The longest deregistration delay, and a little more. */
    private static final Duration NAMESAKE_DRAIN = Duration.ofMinutes(65);

    static final class Facts {
        CallbackTimer nameBusy = new CallbackTimer();

        /** Apart from the wait for a draining namesake, since ECS can refuse the name for a while after that. */
        CallbackTimer nameRefused = new CallbackTimer();

        /** Whether CreateService has been sent. Another delivery of the invocation that it refused may have got through. */
        boolean sent;

        boolean tagsRefused;
        WatchFacts watch;
    }

    private final Invocation invocation;
    private final AwsCalls aws;
    private final ObjectNode model;

    CreateHandler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
        this.model = invocation.model();
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("CLAIM", this::claimName)
                .step("CREATE", this::create)
                .step("WATCH", facts -> new WatchStep(invocation, ref()).poll(facts.watch))
                .run();
    }

    private Outcome claimName(Facts facts) {
        withholdIdentifier();
        if (model.path("ServiceName").asText().isEmpty()) {
            model.put("ServiceName", invocation.generatedName());
        }
        CreationTags tags = tags(facts);
        ObjectNode properties = properties();
        Optional<Service> namesake = ref().describe(aws);
        if (namesake.filter(ServiceRef::isActive).isPresent()) {
            // Without our tag, only sending the client token again tells our own service from a stranger's.
            return facts.sent && !tags.markResource() ? Outcome.goTo("CREATE") : adoptIfOurs(namesake.get(), facts);
        }
        if (namesake.filter(ServiceRef::isDraining).isPresent()) {
            return awaitName(facts.nameBusy, NAMESAKE_DRAIN);
        }
        new Preflight(invocation, properties).beforeCreate();
        identify(invocation.arnOf("service/" + ref().cluster() + "/" + ref().name()));
        // A repeat of this invocation could not tell an unmarked service from a stranger's, so the next one makes it.
        return tags.markResource() || facts.sent
                ? Outcome.goTo("CREATE")
                : Outcome.resumeAt("CREATE", "Creating the service");
    }

    private Outcome create(Facts facts) {
        CreationTags tags = tags(facts);
        CreateServiceRequest request = SdkMapping.fill(CreateServiceRequest.builder(), properties())
                .clientToken(invocation.requestDigest())
                .tags(tags.toSdk())
                .build();
        facts.sent = true;
        try {
            return created(aws.write(request, EcsClient::createService).service(), facts);
        } catch (AwsError error) {
            if (error.isDenied() && tags.markResource() && !error.says("iam:PassRole")) {
                facts.tagsRefused = true;
                return Outcome.again("Creating the service without Steady's own tags, which may be what was denied");
            }
            if (error.says("still Draining")) {
                return awaitName(facts.nameBusy, NAMESAKE_DRAIN);
            }
            if (error.says("was not idempotent")) {
                // Someone holds the name, though reads did not show it. ECS also says this just after a delete.
                return awaitName(facts.nameRefused, Consistency.AFTER_WRITE);
            }
            throw error;
        }
    }

    private Outcome awaitName(CallbackTimer waited, Duration limit) {
        withholdIdentifier();
        if (waited.hasPassed(limit, aws)) {
            throw new HandlerFailure(
                    HandlerErrorCode.AlreadyExists,
                    "An earlier service still holds the name " + ref() + ". Wait until it has drained, or change"
                            + " ServiceName.");
        }
        return Outcome.resumeAt("CLAIM", "Waiting for an earlier service named " + ref().name() + " to go");
    }

    private Outcome adoptIfOurs(Service namesake, Facts facts) {
        if (!SteadyTags.wasWrittenBy(invocation, namesake.tags())) {
            throw new HandlerFailure(
                    HandlerErrorCode.AlreadyExists,
                    "A service named " + ref() + " already exists. Change ServiceName, or import that service. A"
                            + " replacement needs a new name too, since it is created before the old service goes.");
        }
        return created(namesake, facts);
    }

    private Outcome created(Service service, Facts facts) {
        identify(service.serviceArn());
        Instant began = service.createdAt() == null ? aws.now() : service.createdAt();
        facts.watch = WatchFacts.of(Rollout.of(service, began, null, null));
        return Outcome.resumeAt("WATCH", "ECS has accepted the service");
    }

    private void identify(String arn) {
        model.put("ServiceArn", arn).put("Name", ref().name());
        invocation.claim();
    }

    private void withholdIdentifier() {
        model.remove(List.of("ServiceArn", "Name"));
        invocation.disown();
    }

    private ObjectNode properties() {
        ObjectNode properties = ServiceModel.forRequest(model).remove(ServiceProperties.NOT_FOR_CREATE);
        if (ServiceProperties.isDaemon(model)) {
            properties.remove("DesiredCount");
        } else if (!model.has("DesiredCount")) {
            properties.put("DesiredCount", 1);
        }
        return properties;
    }

    private CreationTags tags(Facts facts) {
        return new CreationTags(invocation, Map.of(), facts.tagsRefused);
    }

    private ServiceRef ref() {
        return new ServiceRef(
                Arns.nameOf(model.path("Cluster").asText("default")),
                model.path("ServiceName").asText(model.path("Name").asText()));
    }
}
