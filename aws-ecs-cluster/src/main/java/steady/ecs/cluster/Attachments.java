package steady.ecs.cluster;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ecs.model.Attachment;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.provider.HandlerFailure;

/** A cluster's capacity providers and Service Connect namespace, which ECS attaches after the call has returned. */
final class Attachments {
    private static final String NAMESPACE = "sc";

    /** What the cluster is still busy with, if anything. */
    static Optional<String> pending(Cluster cluster) {
        if ("FAILED".equals(cluster.status()) || "UPDATE_FAILED".equals(cluster.attachmentsStatus())) {
            throw failure(cluster);
        }
        if (!"ACTIVE".equals(cluster.status())) {
            return Optional.of("The cluster is " + cluster.status());
        }
        boolean isNamespace = cluster.attachments().stream()
                .anyMatch(attachment -> NAMESPACE.equals(attachment.type()) && "ATTACHING".equals(attachment.status()));
        return "UPDATE_IN_PROGRESS".equals(cluster.attachmentsStatus())
                ? Optional.of(isNamespace ? "Attaching the Service Connect namespace" : "Attaching capacity providers")
                : Optional.empty();
    }

    private static HandlerFailure failure(Cluster cluster) {
        List<Attachment> failed = cluster.attachments().stream()
                .filter(attachment -> String.valueOf(attachment.status()).contains("FAIL"))
                .toList();
        String evidence = failed.isEmpty()
                ? ""
                : failed.stream().map(Attachments::describe).collect(Collectors.joining("; ", " (", ")"));
        if (!failed.isEmpty() && failed.stream().allMatch(attachment -> NAMESPACE.equals(attachment.type()))) {
            return HandlerFailure.notStabilized("ECS could not attach the Service Connect namespace to cluster "
                    + cluster.clusterName() + evidence + ". If the stack creates a namespace of that name, give"
                    + " ServiceConnectDefaults its ARN, so that ECS does not try to create it too.");
        }
        return HandlerFailure.notStabilized("ECS could not attach the capacity providers "
                + String.join(", ", cluster.capacityProviders()) + " to cluster " + cluster.clusterName() + evidence
                + ". Check that each provider's Auto Scaling group exists and serves no other cluster.");
    }

    private static String describe(Attachment attachment) {
        return attachment.type() + " " + attachment.status()
                + attachment.details().stream()
                        .map(pair -> " " + pair.name() + "=" + pair.value())
                        .collect(Collectors.joining());
    }
}
