package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What ECS sets up for a cluster in the background: scaling policies, and the default Service Connect namespace. */
final class ClusterAttachments {
    private static final class Namespace {
        private final String arn;
        private String status = "ATTACHING";

        Namespace(String arn) {
            this.arn = arn;
        }
    }

    /** Oldest first. All but the last are DELETED. */
    private final List<Namespace> namespaces = new ArrayList<>();

    private String policyStatus = "CREATED";
    private boolean everChanged;
    private int changesInProgress;
    private boolean failed;

    boolean isBusy() {
        return changesInProgress > 0;
    }

    /** Whether a change failed, among those that last ran together. */
    boolean hasFailed() {
        return failed;
    }

    /** Empty if the cluster never had an attachment. */
    Optional<String> status() {
        String settled = failed ? "UPDATE_FAILED" : "UPDATE_COMPLETE";
        return Optional.of(isBusy() ? "UPDATE_IN_PROGRESS" : settled).filter(status -> everChanged);
    }

    /** Begins a change of capacity providers, and returns what ends it. */
    Runnable beginProviders(boolean fails) {
        policyStatus = "PRECREATED";
        return begin(fails, () -> policyStatus = fails ? "FAILED" : "CREATED");
    }

    /** Begins to replace the default namespace, or to remove it, and returns what ends the change. */
    Runnable beginNamespace(Optional<String> arn, boolean fails) {
        namespaces.forEach(earlier -> earlier.status = "DELETED");
        Optional<Namespace> added = arn.map(Namespace::new);
        added.ifPresent(namespaces::add);
        return begin(
                fails,
                () -> added.filter(namespace -> namespace.status.equals("ATTACHING"))
                        .ifPresent(namespace -> namespace.status = fails ? "FAILED" : "ATTACHED"));
    }

    boolean namespaceFailed() {
        return namespaces.stream().anyMatch(namespace -> namespace.status.equals("FAILED"));
    }

    /** A service cannot use a namespace that ECS is still creating, or failed to create. */
    void requireNamespaceReady(String nameOrArn) {
        if (namespaces.stream()
                .filter(namespace -> namespace.arn.equals(Arns.namespace(nameOrArn)))
                .anyMatch(namespace -> namespace.status.equals("ATTACHING") || namespace.status.equals("FAILED"))) {
            throw new ApiException("NamespaceNotFoundException", "The specified namespace was not found.");
        }
    }

    JsonNode view(Stream<String> ownProviders) {
        Stream<JsonNode> policies = ownProviders.map(
                name -> attachment(name, "as_policy", policyStatus, Json.nameAndValue("capacityProviderName", name)));
        Stream<JsonNode> connect = namespaces.stream()
                .map(namespace -> attachment(
                        namespace.arn + namespaces.indexOf(namespace),
                        "sc",
                        namespace.status,
                        Json.array(Stream.empty())));
        return Json.array(Stream.concat(policies, connect));
    }

    private Runnable begin(boolean fails, Runnable settle) {
        failed = failed && isBusy();
        everChanged = true;
        changesInProgress++;
        return () -> {
            changesInProgress--;
            failed |= fails;
            settle.run();
        };
    }

    private static JsonNode attachment(String key, String type, String status, JsonNode details) {
        return Json.object()
                .put("id", Arns.digest(key))
                .put("type", type)
                .put("status", status)
                .set("details", details);
    }
}
