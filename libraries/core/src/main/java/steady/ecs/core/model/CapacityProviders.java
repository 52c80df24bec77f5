package steady.ecs.core.model;

/** The capacity providers that AWS defines. */
public final class CapacityProviders {
    private CapacityProviders() {}

    public static boolean isFargate(String provider) {
        return "FARGATE".equals(provider) || "FARGATE_SPOT".equals(provider);
    }
}
