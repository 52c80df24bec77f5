package steady.ecs.cli.surroundings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** The resources of stacks that can refer to each other, and the references between them. */
final class DeclaredResources {
    /** The attributes by which a resource can be named, besides its {@code Ref}. */
    private static final Map<String, List<String>> OTHER_NAMES = Map.of(
            "AWS::IAM::Role", List.of("Arn"),
            "AWS::IAM::InstanceProfile", List.of("Arn"),
            "AWS::ECS::Cluster", List.of("Arn"),
            "AWS::ECS::CapacityProvider", List.of("Arn"),
            "AWS::KMS::Key", List.of("Arn"),
            "AWS::KMS::Alias", List.of("Arn"),
            "AWS::SecretsManager::Secret", List.of("Name"),
            "AWS::EFS::FileSystem", List.of("Arn"),
            "AWS::EC2::LaunchTemplate", List.of("Name"),
            "AWS::AutoScaling::AutoScalingGroup", List.of("Arn"));

    private final Map<String, List<DeclaredResource>> byType;
    private final Map<String, Map<Text, List<DeclaredResource>>> byName = new HashMap<>();
    private final UnseenChanges unseenChanges;

    DeclaredResources(List<DeclaredStack> roots) {
        List<DeclaredStack> stacks =
                roots.stream().flatMap(DeclaredStack::withNested).toList();
        this.byType = stacks.stream()
                .flatMap(DeclaredStack::resources)
                .collect(Collectors.groupingBy(DeclaredResource::type, LinkedHashMap::new, Collectors.toList()));
        this.unseenChanges = new UnseenChanges(stacks);
    }

    /** Those whose condition is true or unknown. */
    List<DeclaredResource> ofType(String type) {
        return byType.getOrDefault(type, List.of());
    }

    /** Reads each resource of a type, and keys it by what {@code Ref} gives. */
    <T> Map<Text, T> byRef(String type, Function<DeclaredResource, T> read) {
        Map<Text, T> byRef = new HashMap<>();
        ofType(type).forEach(resource -> byRef.put(resource.ref(), read.apply(resource)));
        return byRef;
    }

    /** The resource that a reference certainly names, by its {@code Ref}, ARN or name. */
    Fact<DeclaredResource> find(Text reference, String type) {
        List<DeclaredResource> named = namesOf(type).getOrDefault(reference, List.of());
        return named.size() == 1 ? new Fact.Known<>(named.get(0)) : Fact.outside(nounFor(type), reference);
    }

    /** @param references gives what the properties of a referrer name: one reference, or a list */
    Referrers referrers(String targetType, String referrerType, Function<Value, Value> references) {
        Map<DeclaredResource, List<Member<DeclaredResource>>> certain = new HashMap<>();
        List<Map.Entry<Text, DeclaredResource>> others = new ArrayList<>();
        for (DeclaredResource referrer : ofType(referrerType)) {
            for (Value reference : references.apply(referrer.properties()).items()) {
                Optional<DeclaredResource> target =
                        find(reference.text(), targetType).known();
                target.ifPresentOrElse(
                        known -> certain.computeIfAbsent(known, key -> new ArrayList<>())
                                .add(new Member<>(referrer, referrer.exists())),
                        () -> others.add(Map.entry(reference.text(), referrer)));
            }
        }
        return target -> {
            Stream<Member<DeclaredResource>> candidates = others.stream()
                    .map(other -> new Member<>(
                            other.getValue(),
                            names(other.getKey(), target).and(other.getValue().exists())))
                    .filter(member -> !member.belongs().isNo());
            return new Members<>(
                    Stream.concat(certain.getOrDefault(target, List.of()).stream(), candidates)
                            .toList(),
                    mayBeChangedUnseen(target));
        };
    }

    Referrers referrers(String targetType, String referrerType, String property) {
        return referrers(targetType, referrerType, properties -> properties.get(property));
    }

    /** Whether a reference names the resource. */
    Answer names(Text reference, DeclaredResource resource) {
        return Answer.any(namesOf(resource), reference::equalTo);
    }

    /** No, or else unknown: a custom resource, a macro or a stack that is not here could add to the resource. */
    Answer mayBeChangedUnseen(DeclaredResource resource) {
        return unseenChanges.mayChange(resource, namesOf(resource));
    }

    /** The same question about something that is no resource of its own, such as a VPC's default security group. */
    Answer mayBeChangedUnseen(DeclaredResource owner, Text id) {
        return unseenChanges.mayChange(owner, List.of(id));
    }

    private Map<Text, List<DeclaredResource>> namesOf(String type) {
        return byName.computeIfAbsent(type, key -> {
            Map<Text, List<DeclaredResource>> index = new HashMap<>();
            ofType(type)
                    .forEach(resource -> namesOf(resource)
                            .forEach(name -> index.computeIfAbsent(name, any -> new ArrayList<>())
                                    .add(resource)));
            return index;
        });
    }

    private static List<Text> namesOf(DeclaredResource resource) {
        return Stream.concat(
                        Stream.of(resource.ref()),
                        OTHER_NAMES.getOrDefault(resource.type(), List.of()).stream()
                                .map(resource::attribute))
                .distinct()
                .toList();
    }

    /** Gives "target group" for {@code AWS::ElasticLoadBalancingV2::TargetGroup}. */
    private static String nounFor(String type) {
        String name = type.substring(type.lastIndexOf(':') + 1);
        return name.equals("VPC")
                ? name
                : name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    }
}
