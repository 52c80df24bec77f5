package steady.ecs.cli.support;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The two resource types. */
@RequiredArgsConstructor
public enum ResourceKind {
    CLUSTER("Cluster", "ClusterName", "OnDelete"),
    SERVICE("Service", "ServiceArn", "Convergence");

    private final String title;
    /** The property that {@code Ref} returns. */
    @Getter
    private final String identifier;
    /** The property that the native type lacks, and that a template can lose without harm. */
    @Getter
    private final String addedProperty;

    public static Optional<ResourceKind> ofNativeName(String typeName) {
        return Arrays.stream(values())
                .filter(kind -> kind.nativeName().equals(typeName))
                .findFirst();
    }

    public static Optional<ResourceKind> ofTypeName(String typeName) {
        return Arrays.stream(values())
                .filter(kind -> kind.typeName().equals(typeName))
                .findFirst();
    }

    public String typeName() {
        return "Steady::ECS::" + title;
    }

    public String nativeName() {
        return "AWS::ECS::" + title;
    }

    /** What {@code Fn::GetAtt} can ask for. */
    public List<String> attributes() {
        return this == CLUSTER ? List.of("Arn") : List.of("Name", "ServiceArn");
    }

    /** The word in this type's file names: {@code cluster} or {@code service}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The type's Lambda function in template.yml. */
    public String functionName() {
        return title + "Function";
    }

    /** What {@code cfn} calls this type's schema, jar and package, without their endings. */
    public String fileName() {
        return "steady-ecs-" + word();
    }

    /** Where the handlers log on AWS. {@code cfn submit} chooses the name. */
    public String logGroup() {
        return fileName() + "-logs";
    }
}
