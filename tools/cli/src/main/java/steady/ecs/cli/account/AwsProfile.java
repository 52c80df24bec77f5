package steady.ecs.cli.account;

import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;
import steady.ecs.cli.support.BadInputException;

/** The AWS profile that a command uses, and the credentials that follow from it. */
public final class AwsProfile {
    private final Optional<String> name;
    private final boolean isFromOption;
    private final ProfileFile file = readProfiles();

    /** @param variables the environment variables that can name the profile. The first that is set counts */
    public AwsProfile(Optional<String> option, String... variables) {
        this.name = option.or(() -> environment(variables));
        this.isFromOption = option.isPresent();
        if (name.isPresent()) {
            if (file.profile(name.get()).isEmpty()) {
                throw new BadInputException(
                        "There is no AWS profile named " + name.get() + ". 'aws configure list-profiles' lists them.");
            }
            // The SDK's own clients for SSO and STS find the profile by this property too.
            System.setProperty("aws.profile", name.get());
        }
    }

    /** The value of the first of these variables that is set and not blank. */
    public static Optional<String> environment(String... variables) {
        return Arrays.stream(variables)
                .map(System::getenv)
                .filter(value -> value != null && !value.isBlank())
                .findFirst();
    }

    public Optional<String> region() {
        return file.profile(name.orElse("default")).flatMap(profile -> profile.property("region"));
    }

    /** The SDK's default chain would pass over a named profile whose login has expired, and might find another account. */
    Supplier<AwsCredentials> credentials() {
        boolean usesProfile = isFromOption
                || (name.isPresent() && environment("AWS_ACCESS_KEY_ID").isEmpty());
        AwsCredentialsProvider provider = usesProfile
                ? ProfileCredentialsProvider.create(name.orElseThrow())
                : DefaultCredentialsProvider.builder().build();
        return () -> {
            try {
                return provider.resolveCredentials();
            } catch (RuntimeException e) {
                // The chain's own message lists every place that it has looked in.
                throw new BadInputException(
                        usesProfile
                                ? "Profile " + name.orElseThrow() + " gives no credentials: "
                                        + String.valueOf(e.getMessage()).replaceFirst("\\.$", "")
                                        + ". If it uses SSO, run 'aws sso login --profile " + name.orElseThrow() + "'."
                                : "No AWS credentials were found, or they have expired. Log in, give --profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
                        e);
            }
        };
    }

    private static ProfileFile readProfiles() {
        try {
            return ProfileFile.defaultProfileFile();
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new BadInputException("Your AWS config or credentials file cannot be read: " + e.getMessage(), e);
        }
    }
}
