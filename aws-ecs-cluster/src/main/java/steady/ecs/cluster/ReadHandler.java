package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Changes;

/** Reads a cluster from its name alone. */
final class ReadHandler {
    static Reply handle(Invocation invocation) {
        ObjectNode live = ClusterModel.of(ClusterModel.require(invocation.aws().ecs(), invocation.model()));
        Changes.copySpelling(ClusterModel.UPDATABLE, invocation.model(), live);
        return new Reply.Success(live);
    }
}
