package steady.ecs.cli.containers.plan;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Value;

/**
 * A target group's health check.
 *
 * @param port empty for the port that gets the traffic
 * @param codes the matcher, such as {@code 200,202} or {@code 200-299}
 * @param caveat why this is less than the load balancer would check
 */
public record TargetCheck(
        Protocol protocol,
        Optional<Integer> port,
        String path,
        String codes,
        Duration timeout,
        CheckSchedule schedule,
        Optional<String> caveat) {

    public enum Protocol {
        TCP,
        HTTP,
        HTTPS
    }

    /** The least time that a load balancer is taken to need before its first check of a new target. */
    private static final Duration REGISTRATION = Duration.ofSeconds(15);

    private static final int DEFAULT_INTERVAL = 30;
    private static final int HIGHEST_THRESHOLD = 10;
    private static final int LONGEST_TIMEOUT = 120;
    private static final Pattern CODES = Pattern.compile("\\d{3}(-\\d{3})?(,\\d{3}(-\\d{3})?)*");

    /** For a load balancer that no template declares. Whatever its check, the traffic needs an open port. */
    static final TargetCheck UNKNOWN = connectionOnly(
            Optional.empty(),
            new CheckSchedule(Duration.ofSeconds(DEFAULT_INTERVAL), REGISTRATION, HIGHEST_THRESHOLD, 2),
            "the load balancer's health check is unknown");

    /**
     * Reads a target group's properties. An unknown threshold or timeout is taken at its most lenient, and an unknown
     * interval as the default. If what to request is unknown, only a connection is made.
     */
    public static TargetCheck of(Value group) {
        boolean isApplication = !group.get("Protocol").isOneOf("HTTP", "HTTPS").isNo();
        CheckSchedule schedule = new CheckSchedule(
                Duration.ofSeconds(number(group.get("HealthCheckIntervalSeconds"), DEFAULT_INTERVAL, DEFAULT_INTERVAL)),
                REGISTRATION,
                number(group.get("UnhealthyThresholdCount"), 2, HIGHEST_THRESHOLD),
                number(group.get("HealthyThresholdCount"), 5, 2));
        Value port = group.get("HealthCheckPort").or("traffic-port");
        Optional<Integer> fixedPort = port.wholeNumber().stream().boxed().findFirst();
        if (!port.text().isKnown()
                || (isApplication && !group.get("Protocol").or("HTTP").text().isKnown())) {
            return UNKNOWN;
        }
        Value protocol = group.get("HealthCheckProtocol").or(defaultProtocol(group));
        if (protocol.isOneOf("TCP").isYes()) {
            return new TargetCheck(Protocol.TCP, fixedPort, "", "", timeout(group, 10), schedule, Optional.empty());
        }
        if (!group.get("ProtocolVersion").or("HTTP1").isOneOf("HTTP1").isYes()) {
            return connectionOnly(fixedPort, schedule, "health checks over HTTP/2 and gRPC are not sent");
        }
        Optional<String> path = group.get("HealthCheckPath").or("/").text().known();
        Optional<String> codes = group.get("Matcher", "HttpCode")
                .or(isApplication ? "200" : "200-399")
                .text()
                .known()
                .map(text -> text.replace(" ", ""))
                .filter(CODES.asMatchPredicate());
        if (!protocol.isOneOf("HTTP", "HTTPS").isYes() || path.isEmpty() || codes.isEmpty()) {
            return connectionOnly(fixedPort, schedule, "the health check's protocol, path or matcher is unknown");
        }
        Protocol web = protocol.isOneOf("HTTP").isYes() ? Protocol.HTTP : Protocol.HTTPS;
        Duration timeout = timeout(group, isApplication ? 5 : web == Protocol.HTTP ? 6 : 10);
        return new TargetCheck(web, fixedPort, path.get(), codes.get(), timeout, schedule, Optional.empty());
    }

    public boolean accepts(int status) {
        return Stream.of(codes.split(",", -1))
                .map(range -> range.split("-", -1))
                .anyMatch(ends ->
                        status >= Integer.parseInt(ends[0]) && status <= Integer.parseInt(ends[ends.length - 1]));
    }

    private static TargetCheck connectionOnly(Optional<Integer> port, CheckSchedule schedule, String why) {
        return new TargetCheck(Protocol.TCP, port, "", "", Duration.ofSeconds(10), schedule, Optional.of(why));
    }

    private static String defaultProtocol(Value group) {
        Value protocol = group.get("Protocol").or("HTTP");
        return protocol.isOneOf("HTTP", "HTTPS").isYes() ? protocol.toString() : "TCP";
    }

    private static Duration timeout(Value group, int byDefault) {
        return Duration.ofSeconds(number(group.get("HealthCheckTimeoutSeconds"), byDefault, LONGEST_TIMEOUT));
    }

    private static int number(Value value, int byDefault, int ifUnknown) {
        return value.isAbsent()
                ? byDefault
                : value.wholeNumber().stream()
                        .filter(number -> number > 0)
                        .findFirst()
                        .orElse(ifUnknown);
    }
}
