package steady.ecs.cli.containers.plan;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import steady.ecs.cli.support.BadInputException;

/** What the user gives in place of what only AWS has: images, secrets and variables. */
public final class Substitutions {
    /** Shorter text is likely to be in a log by chance. */
    private static final int SHORTEST_MASKED = 4;

    private final Map<ImageName, ImageName> images = new LinkedHashMap<>();
    private final Map<String, String> secrets;
    private final Map<String, String> environment;
    private final Set<String> unused = new LinkedHashSet<>();

    public Substitutions(Map<String, String> images, Map<String, String> secrets, Map<String, String> environment) {
        images.forEach((from, to) -> this.images.put(imageName(from), imageName(to)));
        this.secrets = secrets;
        this.environment = environment;
        this.images.keySet().forEach(from -> unused.add("--image " + from));
        secrets.keySet().forEach(name -> unused.add("--secret " + name));
    }

    private static ImageName imageName(String text) {
        return ImageName.parse(text)
                .orElseThrow(() -> new BadInputException("--image: \"" + text + "\" is not an image's name"));
    }

    /** Of several options that name the image, the one that says most of its name wins. */
    Optional<ImageName> imageFor(String declared) {
        Optional<ImageName> from = ImageName.parse(declared)
                .flatMap(image -> images.keySet().stream()
                        .filter(image::isNamedBy)
                        .max(Comparator.comparing(
                                        (ImageName given) -> given.version().length())
                                .thenComparing(given -> given.registry().length())));
        from.ifPresent(given -> unused.remove("--image " + given));
        return from.map(images::get);
    }

    Optional<String> secret(String name) {
        unused.remove("--secret " + name);
        return Optional.ofNullable(secrets.get(name));
    }

    Map<String, String> environment() {
        return environment;
    }

    /** The options that have matched nothing so far. */
    public List<String> unused() {
        return List.copyOf(unused);
    }

    /** Hides the secrets' values in a line that a container or the engine wrote. */
    public String mask(String line) {
        return secrets.values().stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST_MASKED)
                .sorted(Comparator.comparing(String::length).reversed())
                .reduce(line, (text, value) -> text.replace(value, "****"));
    }
}
