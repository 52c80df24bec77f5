package steady.ecs.cli.migrate;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Scalar;

/**
 * Refuses a template that still names what {@code aws cloudformation package} or {@code sam package} would upload. No
 * stack has such a template, and CloudFormation would refuse every step of its plan.
 */
final class LocalArtifacts {
    private static final List<String> RESOLVER =
            List.of("RequestMappingTemplateS3Location", "ResponseMappingTemplateS3Location", "CodeS3Location");

    /** The properties that either command packages, by type. A star stands for every key. */
    private static final Map<String, List<String>> PATHS = Map.ofEntries(
            entry("AWS::ApiGateway::RestApi", List.of("BodyS3Location")),
            entry("AWS::ApiGatewayV2::Api", List.of("BodyS3Location")),
            entry("AWS::AppSync::FunctionConfiguration", RESOLVER),
            entry("AWS::AppSync::GraphQLSchema", List.of("DefinitionS3Location")),
            entry("AWS::AppSync::Resolver", RESOLVER),
            entry("AWS::CloudFormation::ModuleVersion", List.of("ModulePackage")),
            entry("AWS::CloudFormation::ResourceVersion", List.of("SchemaHandlerPackage")),
            entry("AWS::CloudFormation::Stack", List.of("TemplateURL")),
            entry("AWS::CloudFormation::StackSet", List.of("TemplateURL")),
            entry("AWS::CodeCommit::Repository", List.of("Code.S3")),
            entry("AWS::ElasticBeanstalk::ApplicationVersion", List.of("SourceBundle")),
            entry("AWS::Glue::Job", List.of("Command.ScriptLocation")),
            entry("AWS::Lambda::Function", List.of("Code", "Code.ImageUri")),
            entry("AWS::Lambda::LayerVersion", List.of("Content")),
            entry("AWS::Serverless::Api", List.of("DefinitionUri")),
            entry("AWS::Serverless::Application", List.of("Location")),
            entry("AWS::Serverless::Function", List.of("CodeUri", "ImageUri")),
            entry("AWS::Serverless::GraphQLApi", List.of("SchemaUri", "Functions.*.CodeUri", "Resolvers.*.*.CodeUri")),
            entry("AWS::Serverless::HttpApi", List.of("DefinitionUri")),
            entry("AWS::Serverless::LayerVersion", List.of("ContentUri")),
            entry("AWS::Serverless::StateMachine", List.of("DefinitionUri")),
            entry("AWS::Serverless::WebFunction", List.of("CodeUri")),
            entry("AWS::StepFunctions::StateMachine", List.of("DefinitionS3Location")));

    /** With none of these properties, the commands upload the template's own folder or build an image. */
    private static final Map<String, List<String>> NEEDS_ONE_OF = Map.of(
            "AWS::ElasticBeanstalk::ApplicationVersion", List.of("SourceBundle"),
            "AWS::Lambda::Function", List.of("Code"),
            "AWS::Lambda::LayerVersion", List.of("Content"),
            "AWS::Serverless::Function", List.of("CodeUri", "InlineCode", "ImageUri"),
            "AWS::Serverless::LayerVersion", List.of("ContentUri"));

    /** An address, a dynamic reference, or an image in ECR. */
    private static final Pattern REMOTE = Pattern.compile("://|\\{\\{resolve:|^\\d{12}\\.dkr[.-]ecr");

    /** Checks a template whose loops are expanded. */
    static void refuse(Template template) {
        template.section("Resources").entries().forEach(resource -> refuseInResource(resource, template));
        for (String path : List.of("ReadmeUrl", "LicenseUrl")) {
            refuseLocal(at(template.root(), "Metadata.AWS::ServerlessRepo::Application." + path), path);
        }
        refuseIncludes(template.root());
    }

    private static void refuseInResource(Entry resource, Template template) {
        String type = resource.value().findScalar("Type").map(Scalar::text).orElse("");
        for (String path : PATHS.getOrDefault(type, List.of())) {
            refuseLocal(property(resource, type, path, template), resource.name() + "." + path);
        }
        List<String> sources = NEEDS_ONE_OF.getOrDefault(type, List.of());
        boolean hasSource = Stream.concat(sources.stream(), Stream.of(Template.MACRO))
                .anyMatch(name ->
                        property(resource, type, name, template).findAny().isPresent());
        // Another macro than SAM's could supply the property.
        boolean isAsWritten = template.macros().stream().allMatch(name -> name.startsWith("AWS::"));
        if (!sources.isEmpty() && !hasSource && isAsWritten) {
            throw refusal(resource.key(), resource.name() + " has no " + sources.get(0));
        }
    }

    /** A SAM resource takes a property that it lacks from {@code Globals}. */
    private static Stream<Node> property(Entry resource, String type, String path, Template template) {
        List<Node> own = at(resource.value(), "Properties." + path).toList();
        return own.isEmpty()
                ? at(template.root(), type.replace("AWS::Serverless::", "Globals.") + "." + path)
                : own.stream();
    }

    private static void refuseIncludes(Node node) {
        if (node.findScalar("Name").map(Scalar::text).equals(Optional.of("AWS::Include"))) {
            refuseLocal(at(node, "Parameters.Location"), "the Location of AWS::Include");
        }
        node.children().forEach(LocalArtifacts::refuseIncludes);
    }

    private static Stream<Node> at(Node start, String path) {
        Stream<Node> found = Stream.of(start);
        for (String key : path.split("\\.", -1)) {
            found = found.flatMap(node -> key.equals("*") ? node.children().stream() : node.find(key).stream())
                    .flatMap(Branches::of);
        }
        return found;
    }

    private static void refuseLocal(Stream<Node> values, String what) {
        values.forEach(value -> {
            if (value instanceof Scalar location
                    && !REMOTE.matcher(location.text()).find()) {
                throw refusal(location, what + " is local (" + location.text() + ")");
            }
        });
    }

    private static BadInputException refusal(Node where, String cause) {
        return where.error(cause + ", so this template has not been packaged. Make the plan from the one that the stack"
                + " has: the output of 'sam package' or 'aws cloudformation package' that was deployed, or what 'aws"
                + " cloudformation get-template --stack-name STACK --template-stage Original --query TemplateBody'"
                + " prints, with '--output text' for YAML or '--output json' for JSON");
    }
}
