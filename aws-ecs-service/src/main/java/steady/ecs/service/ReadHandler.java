package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Changes;

/** Reads a service from its ARN alone. */
final class ReadHandler {
    private ReadHandler() {}

    static Reply handle(Invocation invocation) {
        ObjectNode live = ServiceModel.of(ServiceLocator.require(invocation, ServiceLocator.locate(invocation)));
        Changes.respell(ServiceProperties.FIXED, invocation.model(), live);
        Changes.respell(ServiceProperties.updatable(live), invocation.model(), live);
        return new Reply.Success(live);
    }
}
