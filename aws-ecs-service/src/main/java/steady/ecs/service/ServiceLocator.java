package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Text;
import steady.ecs.provider.HandlerFailure;

/** Finds a service from a request's identifier. An old, short ARN names no cluster, so that takes Cluster or a search. */
record ServiceLocator(EcsReader ecs, String arnPrefixOfThisAccount) {
    private static final Pattern ARN = Pattern.compile("(arn:[^:]+:ecs:[^:]+:[^:]+:)service/(?:([^/]+)/)?([^/]+)");

    /** Also writes the identifiers into the model, which goes out with the reply. */
    ServiceRef locate(ObjectNode model, JsonNode previous) {
        String arn = model.path("ServiceArn").asText(previous.path("ServiceArn").asText());
        Matcher parts = ARN.matcher(arn);
        if (!parts.matches()) {
            throw HandlerFailure.notFound(
                    arn.isEmpty() ? "The request names no service." : arn + " is not a service's ARN.");
        }
        String name = parts.group(3);
        model.put("ServiceArn", arn).put("Name", name);
        if (parts.group(2) == null && !model.has("Cluster")) {
            // The cluster is kept in the model, so that the callbacks need not search again.
            model.put("Cluster", searchClusters(arn, name));
        }
        ServiceRef ref = new ServiceRef(
                Objects.requireNonNullElse(
                        parts.group(2), Arns.nameOf(model.path("Cluster").asText())),
                name);
        // Only names are sent to ECS, so an ARN from another account could find a service of the same name here. An
        // emulator may use another account id than the request's, so a foreign ARN is accepted if ECS returns it.
        if (!parts.group(1).equals(arnPrefixOfThisAccount)
                && ecs.service(ref)
                        .filter(found -> arn.equals(found.serviceArn()))
                        .isEmpty()) {
            throw HandlerFailure.notFound("Service " + arn + " is not in this account and Region.");
        }
        return ref;
    }

    private String searchClusters(String arn, String name) {
        List<String> matches = new ArrayList<>();
        String token = null;
        do {
            Page page = ecs.clusterArns(token, Page.SIZE);
            for (String cluster : page.arns()) {
                ecs.service(new ServiceRef(cluster, name))
                        .filter(found -> arn.equals(found.serviceArn()) && !"INACTIVE".equals(found.status()))
                        .ifPresent(found -> matches.add(cluster));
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
