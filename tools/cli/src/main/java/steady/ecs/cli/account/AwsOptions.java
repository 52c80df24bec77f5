package steady.ecs.cli.account;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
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
        AwsProfile chosen = new AwsProfile(Optional.ofNullable(profile), "AWS_PROFILE");
        Clients clients = new Clients(UrlConnectionHttpClient.create(), builder -> builder.endpointOverride(endpoint));
        return new AwsAccount(chosen, clients, regionOfArn.orElseGet(this::configuredRegion), localTime, Set.of());
    }

    /** The Java SDK, unlike the AWS CLI, does not read AWS_DEFAULT_REGION. */
    private String configuredRegion() {
        String found = Optional.ofNullable(region)
                .or(() -> AwsProfile.environment("AWS_REGION", "AWS_DEFAULT_REGION"))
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
}
