package steady.ecs.provider.handler;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names in CloudFormation's style: stack-LogicalId-SUFFIX. */
final class Names {
    private static final Pattern STACK_ARN = Pattern.compile("arn:.*:stack/([^/]+)/.*");
    private static final int PART_LENGTH = 100;
    private static final int SUFFIX_LENGTH = 12;

    static String generate(String stackId, String logicalId, String digest) {
        Matcher stack = STACK_ARN.matcher(Objects.requireNonNullElse(stackId, ""));
        String prefix = Stream.of(stack.matches() ? stack.group(1) : "", Objects.requireNonNullElse(logicalId, ""))
                .map(part -> part.replaceAll("[^A-Za-z0-9_-]", ""))
                .filter(part -> !part.isEmpty())
                .map(part -> part.substring(0, Math.min(part.length(), PART_LENGTH)))
                .collect(Collectors.joining("-"));
        String digits = new BigInteger("1" + digest, 16).toString(36).toUpperCase(Locale.ROOT);
        return (prefix.isEmpty() ? "steady" : prefix) + "-" + digits.substring(digits.length() - SUFFIX_LENGTH);
    }
}
