package steady.ecs.cluster;

import com.fasterxml.jackson.core.type.TypeReference;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.proxy.HandlerRequest;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.ResourceEntryPoint;

/** The Lambda entry point of Steady::ECS::Cluster. */
public final class EntryPoint extends ResourceEntryPoint<ResourceModel, TypeConfigurationModel> {
    public EntryPoint() {
        super(ResourceModel.class, ResourceModel.TYPE_NAME, ReadHandler.SAMPLE);
    }

    @Override
    protected Reply handle(Action action, Invocation invocation) {
        return switch (action) {
            case CREATE -> new CreateHandler(invocation).handle();
            case READ -> ReadHandler.handle(invocation);
            case UPDATE -> new UpdateHandler(invocation).handle();
            case DELETE -> new DeleteHandler(invocation).handle();
            case LIST -> ListHandler.handle(invocation);
        };
    }

    @Override
    protected TypeReference<HandlerRequest<ResourceModel, Object, TypeConfigurationModel>> getTypeReference() {
        return new TypeReference<>() {};
    }

    @Override
    protected TypeReference<ResourceModel> getModelTypeReference() {
        return new TypeReference<>() {};
    }
}
