package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.properties.Json;

/** Lists the services of every cluster that the role may use. ECS lists one cluster at a time, so our token holds two of ECS's tokens. */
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
        return list(invocation.aws().ecs(), invocation.nextToken());
    }

    static Reply.Listing list(EcsReader ecs, String token) {
        List<ObjectNode> models = new ArrayList<>();
        Cursor cursor = token == null || token.isEmpty() ? Cursor.START : Cursor.decode(token);
        for (int calls = 0; calls < CALLS_PER_PAGE && models.size() < Page.SIZE; calls++) {
            try {
                cursor = advance(ecs, cursor, models);
            } catch (AwsError error) {
                if (calls == 0 || !error.isTransient()) {
                    throw error;
                }
                // The retries have used up this invocation's time. The next page gets its own.
                break;
            }
            if (cursor.equals(Cursor.START)) {
                return new Reply.Listing(models, null);
            }
        }
        return new Reply.Listing(models, cursor.encode());
    }

    /** Makes one call, and adds the services that it lists to the models. */
    private static Cursor advance(EcsReader ecs, Cursor cursor, List<ObjectNode> models) {
        List<String> pending = cursor.pending();
        if (pending.isEmpty()) {
            // One at a time keeps our token short. Emulators may return more than they were asked for.
            Page page = ecs.clusterArns(cursor.clusters(), 1);
            return new Cursor(page.arns(), page.next(), null);
        }
        Page page = servicesIfAllowed(ecs, pending.get(0), cursor.services());
        for (String arn : page.arns()) {
            models.add(Json.object()
                    .put("ServiceArn", arn)
                    .put("Name", Arns.nameOf(arn))
                    .put("Cluster", pending.get(0)));
        }
        return new Cursor(pending.subList(page.isLast() ? 1 : 0, pending.size()), cursor.clusters(), page.next());
    }

    /** A role with a cluster prefix can list every cluster, but only the services of its own. */
    private static Page servicesIfAllowed(EcsReader ecs, String cluster, String token) {
        try {
            return ecs.serviceArns(cluster, token);
        } catch (AwsError error) {
            if (error.isDenied() && token == null) {
                return new Page(List.of(), null);
            }
            throw error;
        }
    }
}
