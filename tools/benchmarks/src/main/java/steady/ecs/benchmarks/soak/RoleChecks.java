package steady.ecs.benchmarks.soak;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import steady.ecs.cli.register.Grant;
import steady.ecs.cli.register.RoleLimits;
import steady.ecs.simulator.history.AccessRequest;

/** Holds one type's confined role to every request that its handlers make, and to the same requests in another cluster. */
final class RoleChecks {
    /** How the name of every stack and cluster in the soak begins. */
    static final String PREFIX = "team-";

    static final RoleLimits LIMITS =
            RoleLimits.DEFAULTS.withClusterPrefix(PREFIX).withGrants(EnumSet.allOf(Grant.class));

    /** ECS's actions on things that belong to no cluster. */
    private static final Set<String> WITHOUT_A_CLUSTER = Set.of(
            "ecs:DescribeCapacityProviders",
            "ecs:DescribeTaskDefinition",
            "ecs:ListAccountSettings",
            "ecs:ListClusters");

    private final LifeCycleContext context;
    private final Predicate<AccessRequest> role;
    private final Set<AccessRequest> checked = new HashSet<>();
    private final Set<AccessRequest> unchecked = new LinkedHashSet<>();

    RoleChecks(LifeCycleContext context, Predicate<AccessRequest> role) {
        this.context = context;
        this.role = role;
    }

    /**
     * Notes each request from now on, and refuses none. A refusal would go unnoticed where the handlers can do without the
     * call.
     */
    void beginInvocation() {
        context.account().authorizeWith(request -> {
            if (checked.add(request)) {
                unchecked.add(request);
            }
            return true;
        });
    }

    void endInvocation() {
        for (AccessRequest request : unchecked) {
            Invariant.ROLE_ALLOWS.require(role.test(request), () -> "the role denies " + request);
            if (request.action().startsWith("ecs:") && !WITHOUT_A_CLUSTER.contains(request.action())) {
                AccessRequest elsewhere = inAnotherCluster(request);
                Invariant.ROLE_CONFINES.require(!role.test(elsewhere), () -> "the role allows " + elsewhere);
            }
            context.statistics().count("Distinct requests put to the confined roles");
        }
        unchecked.clear();
    }

    /** Only the cluster's name changes, so a service in it may still have a name with the prefix. */
    private static AccessRequest inAnotherCluster(AccessRequest request) {
        Map<String, String> context = new HashMap<>(request.context());
        context.replaceAll((key, value) -> outsidePrefix(value));
        return new AccessRequest(request.action(), outsidePrefix(request.resource()), context);
    }

    private static String outsidePrefix(String arn) {
        return arn.replaceFirst("/" + PREFIX, "/another-" + PREFIX);
    }
}
