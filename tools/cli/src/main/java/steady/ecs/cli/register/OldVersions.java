package steady.ecs.cli.register;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.cloudformation.model.TypeVersionSummary;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.core.aws.AwsError;

/** Counts the registered versions against CloudFormation's limit, and deregisters old ones. */
record OldVersions(Registry registry) {
    /** AWS gives this limit both for each type and for all of an account and Region, so the stricter one is assumed. */
    private static final int LIMIT = 50;

    private static final int WARN_FROM = 40;

    /** Keeps each type's default version, and the newest {@code count} of its others. */
    void deregisterAllBut(int count, PrintWriter out) {
        for (ResourceKind kind : ResourceKind.values()) {
            List<TypeVersionSummary> old = registry.versions(kind.typeName()).stream()
                    .filter(version -> Boolean.FALSE.equals(version.isDefaultVersion()))
                    .sorted(Comparator.comparing(TypeVersionSummary::versionId).reversed())
                    .skip(count)
                    .toList();
            for (TypeVersionSummary version : old) {
                registry.deregister(version);
                out.println("Deregistered version " + version.versionId() + " of " + kind.typeName());
            }
        }
    }

    /** What to tell the user before two more versions are registered. Being unable to count stops nothing. */
    Optional<String> warning() {
        try {
            Stream<String> ours = Arrays.stream(ResourceKind.values()).map(ResourceKind::typeName);
            int after = ResourceKind.values().length
                    + Stream.concat(ours, otherTypes())
                            .distinct()
                            .mapToInt(type -> registry.versions(type).size())
                            .sum();
            return after < WARN_FROM
                    ? Optional.empty()
                    : Optional.of(("This makes %d versions of private resource types in the account and Region, and"
                                    + " CloudFormation allows %d. --keep-versions COUNT deregisters Steady's old ones.")
                            .formatted(after, LIMIT));
        } catch (AwsError | BadInputException e) {
            return Optional.of("The versions cannot be counted against the limit of " + LIMIT + ": " + e.getMessage());
        }
    }

    private Stream<String> otherTypes() {
        try {
            return registry.privateTypes().stream();
        } catch (AwsError e) {
            return Stream.empty();
        }
    }
}
