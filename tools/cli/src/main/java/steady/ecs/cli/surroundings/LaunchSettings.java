package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.Getter;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** What instances are launched with, whether it is set on an instance, a launch configuration or a launch template. */
final class LaunchSettings {

    private static final String PUBLIC_PARAMETERS = "/aws/service/";

    /** Settings, and the resource that declares them. */
    private record Layer(DeclaredResource resource, Value settings) {}

    /** An earlier one overrides a later one. */
    private final List<Layer> layers;

    @Getter
    private final UserData userData;

    private LaunchSettings(DeclaredResource owner, List<Layer> layers) {
        this.layers = layers;
        this.userData = new UserData(
                get("UserData"),
                Stream.concat(Stream.of(owner), layers.stream().map(Layer::resource))
                        .distinct()
                        .map(resource -> resource.metadata().get("AWS::CloudFormation::Init"))
                        .toList());
    }

    static LaunchSettings ofInstance(DeclaredResource instance, DeclaredResources resources) {
        Layer own = new Layer(instance, instance.properties());
        Value template = instance.properties().get("LaunchTemplate");
        return new LaunchSettings(
                instance, template.isAbsent() ? List.of(own) : List.of(own, template(template, instance, resources)));
    }

    static LaunchSettings ofGroup(DeclaredResource group, DeclaredResources resources) {
        Value properties = group.properties();
        Value mixed = properties.get("MixedInstancesPolicy", "LaunchTemplate");
        Value template = mixed.isAbsent() ? properties.get("LaunchTemplate") : mixed.get("LaunchTemplateSpecification");
        Value configuration = properties.get("LaunchConfigurationName");
        boolean hasSeveral = mixed.get("Overrides").items().stream()
                .anyMatch(override -> override.members().containsKey("LaunchTemplateSpecification"));
        Layer layer;
        if (hasSeveral || template.isAbsent() == configuration.isAbsent()) {
            layer = unknown(group, List.of("the one launch template that all instances of " + group + " use"));
        } else if (template.isAbsent()) {
            layer = layerOf(resources.find(configuration.text(), "AWS::AutoScaling::LaunchConfiguration"), group);
        } else {
            layer = template(template, group, resources);
        }
        return new LaunchSettings(group, List.of(layer));
    }

    private static Layer template(Value specification, DeclaredResource owner, DeclaredResources resources) {
        Value id = specification.get("LaunchTemplateId");
        Text reference = (id.isAbsent() ? specification.get("LaunchTemplateName") : id).text();
        return layerOf(resources.find(reference, "AWS::EC2::LaunchTemplate"), owner, "LaunchTemplateData");
    }

    private static Layer layerOf(Fact<DeclaredResource> source, DeclaredResource owner, String... path) {
        return source.known()
                .map(resource -> new Layer(resource, resource.properties().get(path)))
                .orElseGet(() -> unknown(owner, source.exists().needs()));
    }

    private static Layer unknown(DeclaredResource owner, List<String> needs) {
        return new Layer(owner, Value.of(Text.unknown("launch of " + owner.place(), "?", needs), owner.place()));
    }

    Value get(String key) {
        return layerWith(key).settings().get(key);
    }

    private Layer layerWith(String key) {
        return layers.stream()
                .filter(layer -> !layer.settings().get(key).isAbsent())
                .findFirst()
                .orElse(layers.get(0));
    }

    /** No, or else unknown: the image is not one of AWS's own, so it may configure the instance in any way. */
    Answer imageMayDoMore() {
        return publicImage().isPresent()
                ? Answer.NO
                : Answer.unknown("what the image of " + get("ImageId").place() + " does at boot");
    }

    /** Whether the image is one of those in which AWS has installed the ECS agent. */
    boolean imageHasAgent() {
        return publicImage()
                .filter(path -> path.toLowerCase(Locale.ROOT).contains("ecs"))
                .isPresent();
    }

    /** The public parameter that gives the image, through a dynamic reference or a parameter of the template. */
    private Optional<String> publicImage() {
        String label = get("ImageId").toString();
        Stream<String> defaults =
                layerWith("ImageId").resource().stack().definition().template().section("Parameters").entries().stream()
                        .filter(parameter -> label.equals("${" + parameter.name() + "}"))
                        .flatMap(parameter -> parameter.value().findScalar("Default").stream())
                        .map(path -> path.text());
        return Stream.concat(Stream.of(label), defaults)
                .filter(path -> path.contains(PUBLIC_PARAMETERS))
                .findFirst();
    }

    /** Whether the instances register with the cluster of this name. */
    Answer joins(Text cluster) {
        List<Text> named = userData.clusters();
        Answer mayDoMore = userData.mayDoMore().or(imageMayDoMore());
        if (named.isEmpty()
                && imageHasAgent()
                && mayDoMore.isNo()
                && cluster.is("default").isYes()) {
            return Answer.YES;
        }
        if (!named.isEmpty() && Answer.all(named, cluster::equalTo).isYes()) {
            return Answer.YES;
        }
        // The name may be one of several, or be passed on in a form that is not recognised.
        Answer isNamed = Answer.any(named, cluster::equalTo);
        boolean isUnclear =
                isNamed.isYes() || (named.isEmpty() && userData.mistake().isEmpty() && userData.mentions(cluster));
        return isUnclear
                ? Answer.unknown("the cluster that the user data of " + userData.place() + " chooses")
                : isNamed.or(mayDoMore);
    }
}
