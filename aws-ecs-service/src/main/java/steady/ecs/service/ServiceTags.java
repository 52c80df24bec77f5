package steady.ecs.service;

import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.tags.ResourceTags;

/** A service's tags. One with an old, short ARN can have none. */
final class ServiceTags {
    private ServiceTags() {}

    static Optional<ResourceTags> of(Invocation invocation, Service service) {
        return ServiceLocator.isShort(service.serviceArn())
                ? Optional.empty()
                : Optional.of(new ResourceTags(invocation, service.serviceArn(), service.tags()));
    }

    /** Applies the template's and the stack's tags. */
    static Optional<ResourceTags> update(Invocation invocation, Service service) {
        Optional<ResourceTags> tags = of(invocation, service);
        tags.ifPresentOrElse(
                present -> present.update(Map.of(), Map.of()),
                () -> invocation.log("Skipping the stack's tags: ECS cannot tag a service with a short ARN."));
        return tags;
    }
}
