package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The account's image registry. */
public final class Ecr {
    private static final Pattern IMAGE =
            Pattern.compile(Pattern.quote(Arns.ACCOUNT + ".dkr.ecr." + Arns.REGION + ".amazonaws.com/")
                    + "([^:@]+)(?::([^@]+))?(?:@(.+))?");

    /** An image in a repository; its id is a tag or a digest. */
    private record Image(String repository, String id) {
        static Optional<Image> parse(String uri) {
            Matcher parts = IMAGE.matcher(uri);
            if (!parts.matches()) {
                return Optional.empty();
            }
            String tag = Objects.requireNonNullElse(parts.group(2), "latest");
            return Optional.of(new Image(parts.group(1), Objects.requireNonNullElse(parts.group(3), tag)));
        }

        boolean byDigest() {
            return id.startsWith("sha256:");
        }

        String digest() {
            return byDigest() ? id : "sha256:" + Arns.digest(repository + id) + Arns.digest(id);
        }
    }

    private final Set<String> repositories = new HashSet<>();
    private final Set<Image> pushed = new LinkedHashSet<>();
    private final Set<Image> deleted = new HashSet<>();
    private final Set<Image> hidden = new HashSet<>();
    private final Set<String> cachePrefixes = new TreeSet<>();
    private boolean assumed;

    /** From now on every image exists unless it was deleted. */
    public void assume() {
        assumed = true;
    }

    /** Images under this repository prefix can be pulled before ECR has them. */
    public void addPullThroughCache(String prefix) {
        cachePrefixes.add(prefix);
    }

    public void push(String uri) {
        Image image = repositoryImage(uri);
        pushed.add(image);
        deleted.remove(image);
        hidden.remove(image);
    }

    public void delete(String uri) {
        Image image = repositoryImage(uri);
        pushed.remove(image);
        deleted.add(image);
    }

    /** Sets whether DescribeImages reports the image as missing. Pulls by other revisions go on working. */
    public void setHidden(String uri, boolean hide) {
        Image.parse(uri).ifPresent(image -> {
            if (hide) {
                hidden.add(repositoryImage(uri));
            } else {
                hidden.remove(image);
            }
        });
    }

    /** Whether a pull succeeds. Other registries have every image. */
    public boolean canPull(String uri) {
        return Image.parse(uri)
                .map(image -> exists(image) || isCached(image.repository()))
                .orElse(true);
    }

    public JsonNode call(String operation, String region, JsonNode request) {
        String repository = Json.string(request, "repositoryName");
        String registry = request.path("registryId").asText(Arns.ACCOUNT);
        if (!registry.equals(Arns.ACCOUNT) || !region.equals(Arns.REGION)) {
            throw ApiException.accessDenied(
                    "ecr:" + operation, "arn:aws:ecr:" + region + ":" + registry + ":repository/" + repository);
        }
        return switch (operation) {
            case "DescribeImages" ->
                Json.object(
                        "imageDetails",
                        Json.array(requestedImages(repository, request).map(this::detail)));
            case "DescribePullThroughCacheRules" ->
                Json.object(
                        "pullThroughCacheRules",
                        Json.array(cachePrefixes.stream()
                                .map(prefix -> Json.object()
                                        .put("registryId", Arns.ACCOUNT)
                                        .put("ecrRepositoryPrefix", prefix)
                                        .put("upstreamRegistryUrl", "registry.example.com"))));

            default ->
                throw new ApiException("UnknownOperationException", "The embedded ECR has no operation " + operation);
        };
    }

    private Stream<Image> requestedImages(String repository, JsonNode request) {
        if (!assumed && !repositories.contains(repository)) {
            throw new ApiException(
                    "RepositoryNotFoundException",
                    "The repository with name '" + repository + "' does not exist in the registry with id '"
                            + Arns.ACCOUNT + "'");
        }
        if (!request.has("imageIds")) {
            return pushed.stream().filter(image -> image.repository().equals(repository) && listed(image));
        }
        return request.get("imageIds")
                .valueStream()
                .map(id -> new Image(repository, Json.text(id, "imageDigest").orElse(Json.string(id, "imageTag"))));
    }

    private JsonNode detail(Image image) {
        if (!listed(image)) {
            String id = image.byDigest()
                    ? "imageDigest:'" + image.id() + "', imageTag:'null'"
                    : "imageDigest:'null', imageTag:'" + image.id() + "'";
            throw new ApiException(
                    "ImageNotFoundException",
                    "The image with imageId {" + id
                            + "} does not exist within the repository with name '" + image.repository()
                            + "' in the registry with id '" + Arns.ACCOUNT + "'");
        }
        return Json.object()
                .put("registryId", Arns.ACCOUNT)
                .put("repositoryName", image.repository())
                .put("imageDigest", image.digest())
                .set("imageTags", Json.textArray(image.byDigest() ? List.of() : List.of(image.id())));
    }

    private boolean isCached(String repository) {
        return cachePrefixes.stream().anyMatch(prefix -> prefix.equals("ROOT") || repository.startsWith(prefix + "/"));
    }

    private boolean listed(Image image) {
        return exists(image) && !hidden.contains(image);
    }

    private boolean exists(Image image) {
        return pushed.contains(image)
                || (assumed && !deleted.contains(image))
                || (image.byDigest()
                        && pushed.stream().anyMatch(other -> other.digest().equals(image.id())));
    }

    private Image repositoryImage(String uri) {
        Image image = Image.parse(uri)
                .orElseThrow(() -> new IllegalArgumentException(
                        uri + " is not an ECR image of account " + Arns.ACCOUNT + " in " + Arns.REGION));
        repositories.add(image.repository());
        return image;
    }
}
