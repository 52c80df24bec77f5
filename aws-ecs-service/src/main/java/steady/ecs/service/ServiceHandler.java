package steady.ecs.service;

import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.service.model.ServiceModel;

/** What the handlers of an existing service share: finding the service, and changing its tags. */
abstract class ServiceHandler extends Handler {

    ServiceHandler(Invocation invocation) {
        super(invocation);
    }

    ServiceRef ref() {
        return new ServiceLocator(ecs, invocation.arnOf("")).locate(model, previous);
    }

    Service requireActive(ServiceRef ref) {
        return ecs.service(ref).filter(Services::isActive).orElseThrow(() -> ServiceModel.notFound(ref));
    }

    /** Empty for a service with an old, short ARN, which cannot have tags. */
    Optional<ResourceTags> tagsOf(Service service) {
        return Arns.isShortServiceArn(service.serviceArn())
                ? Optional.empty()
                : Optional.of(new ResourceTags(aws, invocation.tags(), service.serviceArn(), service.tags()));
    }

    /** Applies the template's and the stack's tags. */
    Optional<ResourceTags> updateTags(Service service) {
        Optional<ResourceTags> tags = tagsOf(service);
        tags.ifPresentOrElse(
                present -> present.update(Map.of(), Map.of()),
                () -> aws.log("Skipping the stack's tags: ECS cannot tag a service with a short ARN."));
        return tags;
    }
}
