package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.MissingResource;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.SampleRead;
import steady.ecs.provider.properties.Changes;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;

/** Reads a service from its ARN alone. */
final class ReadHandler extends ServiceHandler {
    static final SampleRead SAMPLE = new SampleRead("{\"ServiceArn\": \"" + SampleRead.ARN + "service/c/s\"}", """
            {"services": [{"serviceName": "s", "status": "ACTIVE", "createdAt": 1.5, "events": [{"id": "e"}],
              "deploymentConfiguration": {"maximumPercent": 200, "deploymentCircuitBreaker": {"enable": false}},
              "deploymentController": {"type": "ECS"}, "deployments": [{"status": "PRIMARY"}],
              "networkConfiguration": {"awsvpcConfiguration": {"subnets": ["s"]}}}], "failures": []}""");

    /** The service in any status. */
    private record Found(ServiceRef ref, Service service) {}

    ReadHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        Found found = MissingResource.lookAgain(aws, this::find);
        if (!Services.isActive(found.service())) {
            throw ServiceModel.notFound(found.ref());
        }
        ObjectNode live = ServiceModel.of(found.service());
        Changes.copySpelling(ServiceProperties.FIXED, model, live);
        Changes.copySpelling(ServiceProperties.updatable(live), model, live);
        return new Reply.Success(live);
    }

    private Found find() {
        ServiceRef ref = ref();
        return new Found(ref, ecs.service(ref).orElseThrow(() -> ServiceModel.notFound(ref)));
    }
}
