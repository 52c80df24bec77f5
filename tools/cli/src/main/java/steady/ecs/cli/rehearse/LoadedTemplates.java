package steady.ecs.cli.rehearse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.template.Inputs;

/**
 * The templates, read and checked.
 *
 * @param warnings what suggests that the user meant something else
 */
record LoadedTemplates(List<Release> releases, List<String> notes, List<String> warnings) {
    Inputs firstInputs() {
        return releases.get(0).stacks().get(0).source().inputs();
    }

    /** The names that stack events can have. */
    List<String> eventNames() {
        List<String> names = new ArrayList<>();
        releases.forEach(release -> release.stacks().forEach(stack -> names.add(stack.name())));
        forEachTemplate((root, path, template) ->
                template.provisioned().forEach(resource -> names.add(path + resource.logicalId())));
        return names;
    }

    Map<String, String> standIns() {
        Map<String, String> standIns = new LinkedHashMap<>();
        forEachTemplate((root, path, template) -> template.standIns().used().forEach((what, value) -> {
            String owner = path.isEmpty() ? "" : " of " + path.substring(0, path.length() - 1);
            standIns.putIfAbsent(what + owner, value);
        }));
        return standIns;
    }

    RehearsalReport.Assumptions assumptions(boolean simulated, List<String> moreNotes) {
        Map<String, String> placeholders = new LinkedHashMap<>();
        Set<String> allNotes = new LinkedHashSet<>(notes);
        forEachTemplate((root, path, template) -> {
            template.placeholders().forEach(each -> placeholders.put(root + path + each.logicalId(), each.type()));
            allNotes.addAll(template.notes());
        });
        allNotes.addAll(moreNotes);
        return new RehearsalReport.Assumptions(simulated, placeholders, standIns(), List.copyOf(allNotes));
    }

    /** Those of every release, with their nested stacks. */
    List<CheckedTemplate> templates() {
        List<CheckedTemplate> templates = new ArrayList<>();
        forEachTemplate((root, path, template) -> templates.add(template));
        return templates;
    }

    private void forEachTemplate(TemplateVisitor visitor) {
        for (Release release : releases) {
            for (PlannedStack stack : release.stacks()) {
                String root = release.stacks().size() == 1 ? "" : stack.name() + "/";
                stack.draft().withNested().forEach((path, template) -> visitor.visit(root, path, template));
            }
        }
    }

    private interface TemplateVisitor {
        /** Root and path, each empty or ending in a slash, tell its logical ids from those of other stacks. */
        void visit(String root, String path, CheckedTemplate template);
    }
}
