package steady.ecs.cli.surroundings;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** A resource of a template. Its values are evaluated when they are first asked for. */
public final class DeclaredResource {
    @Getter
    private final DeclaredStack stack;

    @Getter
    private final Place place;

    private final Resource resource;
    private final Map<String, Value> parts = new HashMap<>();
    private final Map<String, Text> attributes = new HashMap<>();

    DeclaredResource(DeclaredStack stack, Resource resource) {
        this.stack = stack;
        this.resource = resource;
        this.place = new Place(
                resource.logicalId(),
                stack.key(),
                resource.span().file(),
                resource.span().line());
    }

    public String logicalId() {
        return resource.logicalId();
    }

    /** Steady's types go by the names of the native ones. */
    public String type() {
        String type = resource.type();
        return type.startsWith("Steady::ECS::") ? "AWS" + type.substring(type.indexOf(':')) : type;
    }

    /** The declaration as it is written. */
    public Mapping declaration() {
        return stack.definition().declaration(resource);
    }

    public Value properties() {
        return part("Properties");
    }

    public Value metadata() {
        return part("Metadata");
    }

    private Value part(String name) {
        return parts.computeIfAbsent(name, key -> stack.definition().placed(resource, name, stack, place));
    }

    /** What {@code Ref} gives. */
    public Text ref() {
        return attribute("");
    }

    /** What {@code Fn::GetAtt} gives. */
    public Text attribute(String name) {
        return attributes.computeIfAbsent(
                name, key -> new Text(stack.definition().valueOf(resource, name, stack)));
    }

    /** Unknown if its condition is, or that of a stack that it is nested in. */
    public Answer exists() {
        return stack.definition()
                .has(resource)
                .and(stack.nestedAs().map(DeclaredResource::exists).orElse(Answer.YES));
    }

    /** False if it has a fixed name and may not be made, since the name may then be that of one that exists already. */
    boolean ownsItsName(String nameProperty) {
        return exists().isYes() || properties().get(nameProperty).isAbsent();
    }

    /** Whether the other is complete before this one is begun. */
    public Answer waitsFor(DeclaredResource other) {
        if (isDeployedWith(other)) {
            return Answer.of(prerequisites().contains(other));
        }
        return closure(List.of(root()), stack -> stack.exporters().stream()).contains(other.root())
                ? Answer.YES
                : Answer.unknown("the order in which " + place.file() + " and " + other.place.file() + " are deployed");
    }

    /** Everything that the same deployment completes before it begins this resource, in any nested stack. */
    public Set<DeclaredResource> prerequisites() {
        return closure(withParents(), DeclaredResource::dependencies).stream()
                .flatMap(each -> Stream.concat(Stream.of(each), each.stack.resourcesNestedIn(each)))
                .collect(Collectors.toSet());
    }

    /** Whether both are made by one deployment, of the same root stack. */
    public boolean isDeployedWith(DeclaredResource other) {
        return root() == other.root();
    }

    BadInputException error(String cause) {
        return resource.span().error(cause);
    }

    /** This resource, and then the stack resources that it is nested in, from the innermost. */
    private List<DeclaredResource> withParents() {
        List<DeclaredResource> chain = new ArrayList<>(List.of(this));
        stack.nestedAs().ifPresent(parent -> chain.addAll(parent.withParents()));
        return chain;
    }

    private DeclaredStack root() {
        return stack.nestedAs().map(DeclaredResource::root).orElse(stack);
    }

    /** Those of its own stack that it refers to or names in {@code DependsOn}. */
    Stream<DeclaredResource> dependencies() {
        return resource.dependencies().stream().map(stack::resource);
    }

    /** All that is reached in one step or more. */
    private static <T> Set<T> closure(List<T> start, Function<T, Stream<T>> next) {
        Set<T> reached = new HashSet<>();
        Deque<T> waiting = new ArrayDeque<>(start);
        while (!waiting.isEmpty()) {
            next.apply(waiting.remove()).filter(reached::add).forEach(waiting::add);
        }
        return reached;
    }

    @Override
    public String toString() {
        return logicalId();
    }
}
