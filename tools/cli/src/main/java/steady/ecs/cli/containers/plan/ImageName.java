package steady.ecs.cli.containers.plan;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A well-formed image reference.
 *
 * @param registry empty for Docker Hub
 * @param version the tag and the digest with their punctuation, or empty
 */
public record ImageName(String registry, String repository, String version) {
    private static final int LONGEST = 512;
    private static final String HOST =
            "(?:localhost|[A-Za-z0-9][\\w-]*(?:\\.[\\w-]+)+|[A-Za-z0-9][\\w-]*(?=:))(?::\\d+)?";
    private static final String WORD = "[a-z0-9][a-z0-9._-]*";
    private static final Pattern REFERENCE = Pattern.compile(
            "(?:(" + HOST + ")/)?(" + WORD + "(?:/" + WORD + ")*)((?::\\w[\\w.-]*)?(?:@sha256:[0-9a-f]{64})?)");
    private static final Pattern PRIVATE_ECR = Pattern.compile("(?i)\\d{12}\\.dkr[.-]ecr[.-].*");

    /** Empty for anything else, such as an option, or Podman's ways of naming a file on this machine. */
    public static Optional<ImageName> parse(String text) {
        Matcher parts = REFERENCE.matcher(text.strip());
        return text.length() <= LONGEST && parts.matches()
                ? Optional.of(new ImageName(Objects.toString(parts.group(1), ""), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    /** Whether a user's text names this image: with or without its tag, and with or without its registry. */
    boolean isNamedBy(ImageName given) {
        return repository.equals(given.repository)
                && (given.registry.isEmpty() || given.registry.equals(registry))
                && (given.version.isEmpty() || given.version.equals(version.isEmpty() ? ":latest" : version));
    }

    /** As ECS would resolve it. Podman would otherwise ask which registry is meant, or search its own list. */
    public String qualified() {
        return registry.isEmpty()
                ? "docker.io/" + (repository.contains("/") ? "" : "library/") + repository + version
                : toString();
    }

    /** Podman names local builds {@code localhost/NAME}, and a pull from private ECR would reach an AWS account. */
    public boolean mayBePulled() {
        return !registry.equals("localhost") && !PRIVATE_ECR.matcher(registry).matches();
    }

    @Override
    public String toString() {
        return (registry.isEmpty() ? "" : registry + "/") + repository + version;
    }
}
