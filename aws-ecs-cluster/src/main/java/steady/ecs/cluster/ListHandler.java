package steady.ecs.cluster;

import steady.ecs.core.aws.Page;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Json;

/** Lists a page of the Region's clusters. */
final class ListHandler {
    static Reply handle(Invocation invocation) {
        String token = "".equals(invocation.nextToken()) ? null : invocation.nextToken();
        Page page = invocation.aws().ecs().clusterArns(token, Page.SIZE);
        return new Reply.Listing(
                page.arns().stream()
                        .map(arn -> Json.object()
                                .put("ClusterName", Arns.nameOf(arn))
                                .put("Arn", arn))
                        .toList(),
                page.next());
    }
}
