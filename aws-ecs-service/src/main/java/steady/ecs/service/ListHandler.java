package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Json;

/** Lists the services of every cluster. ECS lists one cluster at a time, so our token holds two of ECS's tokens. */
final class ListHandler {
    private static final int CALLS_PER_PAGE = 40;

    /**
     * Where a listing has got to.
     *
     * @param pending the clusters that have been listed and whose services come next
     * @param clusters the token for the clusters after them
     * @param services the token for the remaining services of the first pending cluster
     */
    record Cursor(List<String> pending, String clusters, String services) {
        static final Cursor START = new Cursor(List.of(), null, null);

        String encode() {
            return Base64.getUrlEncoder()
                    .encodeToString(Json.treeOf(this).toString().getBytes(StandardCharsets.UTF_8));
        }

        static Cursor decode(String token) {
            try {
                String text = new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
                JsonNode tree = Json.parse(text)
                        .filter(parsed -> parsed.path("pending").isArray())
                        .orElseThrow(IllegalArgumentException::new);
                return Json.bind(tree, Cursor.class);
            } catch (IllegalArgumentException e) {
                throw HandlerFailure.invalid("NextToken is not one that this type handed out.");
            }
        }
    }

    static Reply handle(Invocation invocation) {
        EcsReader ecs = invocation.aws().ecs();
        List<ObjectNode> models = new ArrayList<>();
        String token = invocation.nextToken();
        Cursor cursor = token == null || token.isEmpty() ? Cursor.START : Cursor.decode(token);
        for (int calls = 0; calls < CALLS_PER_PAGE && models.size() < Page.SIZE; calls++) {
            if (cursor.pending().isEmpty()) {
                // One at a time keeps our token short. Emulators may return more than they were asked for.
                Page page = ecs.clusterArns(cursor.clusters(), 1);
                cursor = new Cursor(page.arns(), page.next(), null);
            } else {
                List<String> pending = cursor.pending();
                Page page = ecs.serviceArns(pending.get(0), cursor.services());
                for (String arn : page.arns()) {
                    models.add(Json.object()
                            .put("ServiceArn", arn)
                            .put("Name", Arns.nameOf(arn))
                            .put("Cluster", pending.get(0)));
                }
                cursor = new Cursor(
                        pending.subList(page.isLast() ? 1 : 0, pending.size()), cursor.clusters(), page.next());
            }
            if (cursor.equals(Cursor.START)) {
                return new Reply.Listing(models, null);
            }
        }
        return new Reply.Listing(models, cursor.encode());
    }
}
