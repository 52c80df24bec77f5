package steady.ecs.cli.account;

import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Option;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RegionName;
import steady.ecs.core.aws.Clients;
import steady.ecs.simulator.support.Timeline;

/** Which AWS account and Region to read, found as AWS's own tools find them. */
public final class AwsOptions {
    @Option(
            names = "--region",
            converter = RegionName.class,
            paramLabel = "REGION",
            description = "Default: that of the ARN, or of your AWS settings.")
    private String region;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "The AWS profile to use. Default: that of AWS_PROFILE.")
    private String profile;

    @Option(
            names = "--endpoint-url",
            paramLabel = "URL",
            description = "Send every read to this address, such as an emulator's.")
    private URI endpoint;

    /**
     * Makes no call.
     *
     * @param regionOfArn the Region that the user's ARN names, if one was given
     * @param localTime what the waits between calls are spent on
     */
    public AwsAccount open(Optional<String> regionOfArn, Timeline localTime) {
        if (endpoint != null
                && (endpoint.getHost() == null
                        || !List.of("http", "https").contains(String.valueOf(endpoint.getScheme())))) {
            throw new BadInputException(
                    "--endpoint-url must look like http://127.0.0.1:4566, but is " + endpoint + ".");
        }
        if (region != null && regionOfArn.filter(other -> !other.equals(region)).isPresent()) {
            throw new BadInputException(
                    "--region is " + region + ", but the ARN is in " + regionOfArn.orElseThrow() + ".");
        }
        Optional<String> named = Optional.ofNullable(profile).or(() -> environment("AWS_PROFILE"));
        named.ifPresent(AwsOptions::useProfile);
        Clients clients = new Clients(UrlConnectionHttpClient.create(), builder -> builder.endpointOverride(endpoint));
        return new AwsAccount(credentials(named), clients, regionOfArn.orElseGet(this::configuredRegion), localTime);
    }

    /** The SDK's own clients for SSO and STS find the profile by this property too. */
    private static void useProfile(String name) {
        if (readProfiles().profile(name).isEmpty()) {
            throw new BadInputException(
                    "There is no AWS profile named " + name + ". 'aws configure list-profiles' lists them.");
        }
        System.setProperty("aws.profile", name);
    }

    private static ProfileFile readProfiles() {
        try {
            return ProfileFile.defaultProfileFile();
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new BadInputException("Your AWS config or credentials file cannot be read: " + e.getMessage(), e);
        }
    }

    /** The SDK's default chain would pass over a named profile whose login has expired, and might find another account. */
    private Supplier<AwsCredentials> credentials(Optional<String> named) {
        boolean usesProfile = profile != null
                || (named.isPresent() && environment("AWS_ACCESS_KEY_ID").isEmpty());
        AwsCredentialsProvider provider = usesProfile
                ? ProfileCredentialsProvider.create(named.orElseThrow())
                : DefaultCredentialsProvider.builder().build();
        return () -> {
            try {
                return provider.resolveCredentials();
            } catch (RuntimeException e) {
                // The chain's own message lists every place that it has looked in.
                throw new BadInputException(
                        usesProfile
                                ? "Profile " + named.orElseThrow() + " gives no credentials: "
                                        + String.valueOf(e.getMessage()).replaceFirst("\\.$", "")
                                        + ". If it uses SSO, run 'aws sso login --profile " + named.orElseThrow() + "'."
                                : "No AWS credentials were found, or they have expired. Log in, give --profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
                        e);
            }
        };
    }

    /** The Java SDK, unlike the AWS CLI, does not read AWS_DEFAULT_REGION. */
    private String configuredRegion() {
        readProfiles();
        String found = Optional.ofNullable(region)
                .or(() -> environment("AWS_REGION"))
                .or(() -> environment("AWS_DEFAULT_REGION"))
                .orElseGet(AwsOptions::regionOfSdk);
        if (!RegionName.isValid(found)) {
            throw new BadInputException(
                    "Your AWS settings give the Region '" + found + "', which is no Region, such as eu-west-1.");
        }
        return found;
    }

    private static String regionOfSdk() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion().id();
        } catch (SdkClientException e) {
            throw new BadInputException("No AWS Region is set. Give --region, or set AWS_REGION.", e);
        }
    }

    private static Optional<String> environment(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }
}
