package steady.ecs.cli.support;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The two resource types. */
public enum ResourceKind {
    CLUSTER("Cluster", "ClusterName", "OnDelete"),
    SERVICE("Service", "ServiceArn", "Convergence");

    private final String title;
    private final String identifier;
    private final String addedProperty;

    ResourceKind(String title, String identifier, String addedProperty) {
        this.title = title;
        this.identifier = identifier;
        this.addedProperty = addedProperty;
    }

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

    /** The property that {@code Ref} returns. */
    public String identifier() {
        return identifier;
    }

    /** What {@code Fn::GetAtt} can ask for. */
    public List<String> attributes() {
        return this == CLUSTER ? List.of("Arn") : List.of("Name", "ServiceArn");
    }

    /** The property that the native type lacks. */
    public String addedProperty() {
        return addedProperty;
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
}
