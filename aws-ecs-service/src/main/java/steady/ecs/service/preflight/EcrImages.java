package steady.ecs.service.preflight;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecr.model.DescribeImagesRequest;
import software.amazon.awssdk.services.ecr.model.DescribePullThroughCacheRulesRequest;
import software.amazon.awssdk.services.ecr.model.DescribePullThroughCacheRulesResponse;
import software.amazon.awssdk.services.ecr.model.ImageIdentifier;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.handler.Invocation;

/** Asks ECR about an image. */
record EcrImages(Invocation invocation) {
    private static final Pattern URI =
            Pattern.compile("(?<registry>\\d{12})\\.dkr[.-]ecr(?:-fips)?\\.(?<region>[a-z0-9-]+)"
                    + "\\.[a-z0-9.-]+/(?<repository>[^:@]+)(?::(?<tag>[^@]+))?(?:@(?<digest>.+))?");

    private static final int MOST_RULES = 1000;

    /** True only when ECR is sure. Throws if it did not answer, since the next image would fare no better. */
    boolean isMissing(String image) {
        Matcher uri = URI.matcher(image);
        if (!uri.matches()) {
            return false;
        }
        AwsCalls aws = invocation.aws();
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
            return false;
        } catch (AwsError error) {
            if (error.is("ImageNotFoundException") || error.is("RepositoryNotFoundException")) {
                return !mayBePulledThrough(ecr, uri.group("registry"), uri.group("repository"));
            }
            if (error.isTransient()) {
                throw error;
            }
            invocation.log("Not checking image " + image + ": " + error.getMessage());
            return false;
        }
    }

    /** A pull-through cache has no such image, nor even its repository, until the first task asks for it. */
    private boolean mayBePulledThrough(EcrClient ecr, String registry, String repository) {
        DescribePullThroughCacheRulesRequest request = DescribePullThroughCacheRulesRequest.builder()
                .registryId(registry)
                .maxResults(MOST_RULES)
                .build();
        AwsCalls aws = invocation.aws();
        return aws.optional(() -> aws.call(request, ecr::describePullThroughCacheRules))
                .map(DescribePullThroughCacheRulesResponse::pullThroughCacheRules)
                .map(rules -> rules.stream()
                        .map(rule -> rule.ecrRepositoryPrefix())
                        .anyMatch(prefix -> "ROOT".equals(prefix) || repository.startsWith(prefix + "/")))
                .orElse(repository.contains("/"));
    }
}
