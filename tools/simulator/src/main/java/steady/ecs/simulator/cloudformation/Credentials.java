package steady.ecs.simulator.cloudformation;

/** The session credentials that CloudFormation hands to a handler. */
public record Credentials(String accessKeyId, String secretAccessKey, String sessionToken) {
    /** Dummy credentials. The embedded ECS tells accounts apart by the access key id alone. */
    public static Credentials of(String accessKeyId) {
        return new Credentials(accessKeyId, "dummy-secret-access-key", "dummy-session-token");
    }

    @Override
    public String toString() {
        return "Credentials[hidden]";
    }
}
