package steady.ecs.core.check.live;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecr.model.DescribeImagesRequest;
import software.amazon.awssdk.services.ecr.model.DescribePullThroughCacheRulesRequest;
import software.amazon.awssdk.services.ecr.model.ImageIdentifier;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.check.fact.Fact;

/** Asks ECR whether an image exists. */
public record EcrImages(AwsCalls aws) {
    private static final Pattern URI =
            Pattern.compile("(?<registry>\\d{12})\\.dkr[.-]ecr(?:-fips)?\\.(?<region>[a-z0-9-]+)"
                    + "\\.[a-z0-9.-]+/(?<repository>[^:@]+)(?::(?<tag>[^@]+))?(?:@(?<digest>.+))?");
    private static final int MOST_RULES = 1000;

    /** The image is absent only when ECR is sure. Fails with an AwsError if ECR did not answer. */
    Fact<String> find(String image) {
        Matcher uri = URI.matcher(image);
        if (!uri.matches()) {
            return new Fact.Unknown<>("image " + image + " is not in ECR");
        }
        EcrClient ecr = aws.client(EcrClient.class, EcrClient::builder, uri.group("region"));
        ImageIdentifier.Builder id = ImageIdentifier.builder().imageDigest(uri.group("digest"));
        if (uri.group("digest") == null) {
            id.imageTag(uri.group("tag") == null ? "latest" : uri.group("tag"));
        }
        DescribeImagesRequest request = DescribeImagesRequest.builder()
                .registryId(uri.group("registry"))
                .repositoryName(uri.group("repository"))
                .imageIds(id.build())
                .build();
        try {
            aws.call(request, ecr::describeImages);
            return new Fact.Known<>(image);
        } catch (AwsError error) {
            if (error.is("ImageNotFoundException") || error.is("RepositoryNotFoundException")) {
                return mayBePulledThrough(ecr, uri.group("registry"), uri.group("repository"))
                        ? new Fact.Unknown<>("image " + image + " may come from a pull-through cache")
                        : new Fact.Absent<>();
            }
            if (error.isTransient()) {
                throw error;
            }
            aws.log("Not checking image " + image + ": " + error.getMessage());
            return new Fact.Unknown<>(error.getMessage());
        }
    }

    /**
     * A pull-through cache has no image, and no repository, until the first task pulls it. A ROOT rule covers every name,
     * so any image may be pulled through if the rules cannot be read.
     */
    private boolean mayBePulledThrough(EcrClient ecr, String registry, String repository) {
        var request = DescribePullThroughCacheRulesRequest.builder()
                .registryId(registry)
                .maxResults(MOST_RULES);
        return aws.optional(() -> aws.call(request.build(), ecr::describePullThroughCacheRules))
                .map(reply -> reply.pullThroughCacheRules().stream()
                        .map(rule -> rule.ecrRepositoryPrefix())
                        .anyMatch(prefix -> "ROOT".equals(prefix) || repository.startsWith(prefix + "/")))
                .orElse(true);
    }
}
