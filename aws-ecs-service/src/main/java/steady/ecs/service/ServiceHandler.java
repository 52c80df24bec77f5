package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.TagRequest;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.UpdateSender;

/** What the handlers and steps of a service share: finding it, changing its tags, and watching its rollout. */
abstract class ServiceHandler extends Handler {

    ServiceHandler(Invocation invocation) {
        super(invocation);
    }

    ServiceRef ref() {
        return new ServiceLocator(ecs, invocation.arnOf("")).locate(model, previous);
    }

    /** The service to change. If a read lacks it, an empty update says whether it is only too new to show. */
    Service serviceToChange() {
        ServiceRef ref = ref();
        return ecs.service(ref)
                .filter(Services::isActive)
                .or(() -> UpdateSender.currentServiceIfActive(aws, ref))
                .orElseThrow(() -> ServiceModel.notFound(ref));
    }

    UpdateSender senderAfter(Baseline baseline) {
        return new UpdateSender(aws, ref(), Steps.require(baseline, "the baseline"));
    }

    Outcome watch(WatchFacts facts) {
        return new WatchStep(invocation, ref()).run(facts);
    }

    /** Empty for a service with an old, short ARN, which cannot have tags. */
    Optional<ResourceTags> tagsOf(Service service) {
        return tagsOf(service, invocation.tags());
    }

    /** Applies the template's and the stack's tags. */
    Optional<ResourceTags> updateTags(Service service, TagRequest request) {
        Optional<ResourceTags> tags = tagsOf(service, request);
        tags.ifPresentOrElse(
                present -> present.update(Map.of(), Map.of()),
                () -> aws.log("Skipping the stack's tags: ECS cannot tag a service with a short ARN."));
        return tags;
    }

    /** The previous properties, as far as a template declared them. */
    JsonNode previousTemplate(Service service) {
        return TemplateChange.declaredPartOf(previous, model, sourceOf(previous), historyOf(service));
    }

    PreviousSource sourceOf(JsonNode properties) {
        return ServiceProperties.sourceOf(properties, invocation.isInStack());
    }

    /** Steady leaves its own tags out of a service that has no room for them. */
    static boolean hasRoomForEveryTag(Service service) {
        return service.tags().size() < UserTags.LIMIT;
    }

    static UpdateHistory historyOf(Service service) {
        return new UpdateHistory(ServiceProperties.tracked(), service.tags());
    }

    private Optional<ResourceTags> tagsOf(Service service, TagRequest request) {
        return Arns.isShortServiceArn(service.serviceArn())
                ? Optional.empty()
                : Optional.of(new ResourceTags(aws, request, service.serviceArn(), service.tags()));
    }
}
