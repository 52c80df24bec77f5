package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Text;
import steady.ecs.service.watch.ServiceRef;

/** Finds a service from its identifier. An old, short ARN names no cluster, so that takes Cluster or a search. */
final class ServiceLocator {
    private static final Pattern ARN = Pattern.compile("(arn:[^:]+:ecs:[^:]+:[^:]+:)service/(?:([^/]+)/)?([^/]+)");

    private ServiceLocator() {}

    static ServiceRef locate(Invocation invocation) {
        ObjectNode model = invocation.model();
        String arn = model.path("ServiceArn")
                .asText(invocation.previous().path("ServiceArn").asText());
        Matcher parts = ARN.matcher(arn);
        if (!parts.matches()) {
            throw HandlerFailure.notFound(
                    arn.isEmpty() ? "The request names no service." : arn + " is not a service's ARN.");
        }
        model.put("ServiceArn", arn).put("Name", parts.group(3));
        ServiceRef ref = refOf(invocation, parts);
        // Only the names are sent to ECS, which would find a namesake here for an ARN from elsewhere. An emulator may
        // have another account id than the request's, so ECS has the last word.
        boolean here = parts.group(1).equals(invocation.arnOf(""))
                || ref.describe(invocation.aws())
                        .filter(found -> arn.equals(found.serviceArn()))
                        .isPresent();
        if (!here) {
            throw HandlerFailure.notFound("Service " + arn + " is not in this account and Region.");
        }
        return ref;
    }

    private static ServiceRef refOf(Invocation invocation, Matcher parts) {
        ObjectNode model = invocation.model();
        if (parts.group(2) != null) {
            return new ServiceRef(parts.group(2), parts.group(3));
        }
        if (!model.has("Cluster")) {
            // Kept in the model, so that the callbacks need not search again.
            model.put("Cluster", search(invocation, parts.group(), parts.group(3)));
        }
        return new ServiceRef(Arns.nameOf(model.get("Cluster").asText()), parts.group(3));
    }

    /** The active service that the request identifies. */
    static Service require(Invocation invocation, ServiceRef ref) {
        return ref.findActive(invocation.aws()).orElseThrow(() -> notFound(ref));
    }

    static HandlerFailure notFound(ServiceRef ref) {
        return HandlerFailure.notFound("Service " + ref + " does not exist.");
    }

    static boolean isShort(String arn) {
        Matcher parts = ARN.matcher(arn);
        return parts.matches() && parts.group(2) == null;
    }

    private static String search(Invocation invocation, String arn, String name) {
        Clusters clusters = new Clusters(invocation.aws());
        List<String> matches = new ArrayList<>();
        String token = null;
        do {
            Page page = clusters.list(token, Page.SIZE);
            for (String cluster : page.arns()) {
                Optional<Service> service = new ServiceRef(cluster, name).describe(invocation.aws());
                if (service.filter(found -> arn.equals(found.serviceArn()) && !"INACTIVE".equals(found.status()))
                        .isPresent()) {
                    matches.add(cluster);
                }
            }
            token = page.next();
        } while (token != null);
        if (matches.size() > 1) {
            throw HandlerFailure.invalid("The short ARN " + arn + " fits a service in each of the clusters "
                    + Text.some(matches.stream().map(Arns::nameOf).toList()) + ". Set Cluster to say which.");
        }
        return matches.stream()
                .findFirst()
                .orElseThrow(() -> HandlerFailure.notFound("No cluster has a service with the ARN " + arn + "."));
    }
}
