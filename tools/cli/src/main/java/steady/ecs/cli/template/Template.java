package steady.ecs.cli.template;

import java.nio.file.Path;
import java.util.List;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Span;

/** A template as written: nothing in it has been evaluated. */
public record Template(Source source, Mapping root) {
    /** The key that stands for entries which only CloudFormation can supply. */
    public static final String MACRO = "Fn::Transform";

    private static final String LANGUAGE_EXTENSIONS = "AWS::LanguageExtensions";

    public static Template read(Path file) {
        return of(Source.read(file));
    }

    public static Template of(Source source) {
        return of(source, source.parse());
    }

    /** For a source that has been parsed already. */
    public static Template of(Source source, Node document) {
        Mapping root = document.asMapping("a template");
        if (root.section("Resources").entries().isEmpty()) {
            String advice =
                    root.has("TemplateBody") ? "; for the output of get-template, save its TemplateBody alone" : "";
            throw root.error("not a CloudFormation template: it has no Resources" + advice);
        }
        return new Template(source, root);
    }

    public static void requireLogicalId(Node.Entry declaration) {
        String id = declaration.name();
        if (!id.matches("[A-Za-z0-9]+")) {
            throw declaration.key().error("the logical id " + id + " may hold only the letters A to Z and digits");
        }
    }

    public Mapping section(String name) {
        return root.section(name);
    }

    /** The transforms that only CloudFormation can run, and that may add anything to the template. */
    public List<String> macros() {
        return transforms().stream()
                .filter(name -> !name.equals(LANGUAGE_EXTENSIONS))
                .toList();
    }

    public void requireLanguageExtensions(String feature, Span where) {
        if (!transforms().contains(LANGUAGE_EXTENSIONS)) {
            throw where.error(feature + " needs \"Transform: " + LANGUAGE_EXTENSIONS + "\" at the top of the template");
        }
    }

    private List<String> transforms() {
        return root.oneOrMany("Transform").stream()
                .map(item -> item instanceof Mapping ? item.find("Name").orElse(Scalar.of("(unnamed)")) : item)
                .map(name -> name.asText("a transform's name"))
                .toList();
    }
}
