package steady.ecs.cli.template;

import java.util.List;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;

/** Refuses a misspelt or wrongly indented key, as CloudFormation does. Ignoring it would rehearse another stack. */
public final class TemplateKeys {
    private static final List<String> SECTIONS = List.of(
            "AWSTemplateFormatVersion",
            "Description",
            "Metadata",
            "Parameters",
            "Rules",
            "Mappings",
            "Conditions",
            "Transform",
            "Hooks",
            "Resources",
            "Outputs");
    private static final List<String> RESOURCE = List.of(
            "Type",
            "Properties",
            "Condition",
            "DependsOn",
            "DeletionPolicy",
            "UpdateReplacePolicy",
            "CreationPolicy",
            "UpdatePolicy",
            "Metadata",
            "Description",
            "Version");
    private static final List<String> OUTPUT = List.of("Value", "Description", "Export", "Condition");

    /** Checks a template whose loops are expanded, unless it has a macro, which may give any key a meaning. */
    public static void check(Template template) {
        if (template.macros().isEmpty()) {
            checkKeys(template.root(), "a template", SECTIONS);
            checkEach(template.section("Resources"), "resource", RESOURCE);
            checkEach(template.section("Outputs"), "output", OUTPUT);
        }
    }

    private static void checkEach(Mapping section, String noun, List<String> known) {
        for (Entry entry : section.entries()) {
            if (!isMacro(entry)) {
                String what = noun + " " + entry.name();
                checkKeys(entry.value().asMapping(what), what, known);
            }
        }
    }

    private static void checkKeys(Mapping mapping, String what, List<String> known) {
        for (Entry entry : mapping.entries()) {
            if (!known.contains(entry.name()) && !isMacro(entry)) {
                String advice = Suggestions.advice(entry.name(), known).orElse("; check its indentation");
                throw entry.key().error(what + " cannot have the key " + entry.name() + advice);
            }
        }
    }

    private static boolean isMacro(Entry entry) {
        return entry.name().equals(Template.MACRO);
    }
}
