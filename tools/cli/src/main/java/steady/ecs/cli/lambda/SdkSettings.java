package steady.ecs.cli.lambda;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/**
 * Points every AWS SDK client in this JVM at one endpoint. The SDK prefers a system property to the environment and to
 * the user's profile, so each setting that could send a call elsewhere, or sign it with real keys, gets one.
 */
final class SdkSettings {
    /** An endpoint for one service outranks the general one, wherever it was set. */
    private static final List<String> SERVICE_SUFFIXES = List.of(
            "",
            "Ecs",
            "Ecr",
            "CloudWatchLogs",
            "CloudWatch",
            "CloudFormation",
            "Ec2",
            "Iam",
            "ElasticLoadBalancingV2",
            "Kms",
            "SecretsManager");

    static void confineTo(URI endpoint) {
        SERVICE_SUFFIXES.forEach(service -> System.setProperty("aws.endpointUrl" + service, endpoint.toString()));
        System.setProperty("aws.ignoreConfiguredEndpointUrls", "false");
        System.setProperty("aws.useFipsEndpoint", "false");
        System.setProperty("aws.useDualstackEndpoint", "false");

        String absent =
                Path.of(System.getProperty("java.io.tmpdir"), "no-aws-profile").toString();
        System.setProperty("aws.configFile", absent);
        System.setProperty("aws.sharedCredentialsFile", absent);
        System.setProperty("aws.profile", "default");
        System.setProperty("aws.accessKeyId", "testing");
        System.setProperty("aws.secretAccessKey", "testing");
        System.setProperty("aws.sessionToken", "testing");
        System.setProperty("aws.region", "us-east-1");

        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("aws.defaultsMode", "legacy");
    }
}
