package steady.ecs.cluster;

import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Json;

/** Lists a page of the Region's clusters. */
final class ListHandler {
    private ListHandler() {}

    static Reply handle(Invocation invocation) {
        String token = "".equals(invocation.nextToken()) ? null : invocation.nextToken();
        Page page = new Clusters(invocation.aws()).list(token, Page.SIZE);
        return new Reply.Listing(
                page.arns().stream()
                        .map(arn -> Json.object()
                                .put("ClusterName", Arns.nameOf(arn))
                                .put("Arn", arn))
                        .toList(),
                page.next());
    }
}
