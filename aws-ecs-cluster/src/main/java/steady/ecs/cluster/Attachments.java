package steady.ecs.cluster;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.KeyValuePair;
import steady.ecs.provider.HandlerFailure;

/** A cluster's capacity provider attachments, which ECS works on after the call that changed them has returned. */
final class Attachments {
    /** What the cluster is still busy with, if anything. */
    static Optional<String> pending(Cluster cluster) {
        if ("FAILED".equals(cluster.status()) || "UPDATE_FAILED".equals(cluster.attachmentsStatus())) {
            String failed = cluster.attachments().stream()
                    .filter(attachment -> String.valueOf(attachment.status()).contains("FAIL"))
                    .map(attachment -> attachment.type() + " " + attachment.status() + details(attachment.details()))
                    .collect(Collectors.joining("; "));
            throw HandlerFailure.notStabilized("ECS could not attach the capacity providers "
                    + String.join(", ", cluster.capacityProviders()) + " to cluster " + cluster.clusterName()
                    + (failed.isEmpty() ? "" : " (" + failed + ")")
                    + ". Check that each provider's Auto Scaling group exists and serves no other cluster.");
        }
        if (!"ACTIVE".equals(cluster.status())) {
            return Optional.of("The cluster is " + cluster.status());
        }
        return "UPDATE_IN_PROGRESS".equals(cluster.attachmentsStatus())
                ? Optional.of("Attaching capacity providers")
                : Optional.empty();
    }

    private static String details(List<KeyValuePair> details) {
        return details.stream()
                .map(pair -> " " + pair.name() + "=" + pair.value())
                .collect(Collectors.joining());
    }
}
