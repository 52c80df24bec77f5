package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Changes;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;

/** Reads a service from its ARN alone. */
final class ReadHandler extends ServiceHandler {
    ReadHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        ObjectNode live = ServiceModel.of(requireActive(ref()));
        Changes.copySpelling(ServiceProperties.FIXED, model, live);
        Changes.copySpelling(ServiceProperties.updatable(live), model, live);
        return new Reply.Success(live);
    }
}
