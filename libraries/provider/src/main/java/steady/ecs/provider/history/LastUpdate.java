package steady.ecs.provider.history;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.With;
import steady.ecs.provider.Digests;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.SteadyTags;

/**
 * The steady:update tag, which an update writes before its first change and again when it has succeeded. The value is
 * "to=DIGEST state=started|finished sent=PATHS deployment=ID".
 *
 * @param target a digest of the template that the update applies
 * @param sent the paths that it changes, as a {@link TemplateDigest} writes them
 * @param deployment the deployment that it started, where no property shows that. Otherwise an empty string
 */
public record LastUpdate(
        String target, boolean finished, String sent, @With String deployment) {
    private static final Pattern VALUE =
            Pattern.compile("to=(\\p{XDigit}+) state=(started|finished) sent=(\\S*) deployment=(\\S*)( .*)?");
    private static final int TARGET_LENGTH = 12;

    /** The record of an update that changes these properties. It takes over what an unfinished one had changed. */
    static LastUpdate started(TemplateDigest template, List<Property> changed, Optional<LastUpdate> unfinished) {
        String sent = Stream.concat(
                        changed.stream().map(TemplateDigest::idOf),
                        unfinished.stream().flatMap(LastUpdate::sentIds))
                .distinct()
                .sorted()
                .collect(Collectors.joining());
        return new LastUpdate(targetOf(template), false, sent, "");
    }

    static Optional<LastUpdate> parse(String text) {
        Matcher value = VALUE.matcher(text);
        return value.matches()
                ? Optional.of(new LastUpdate(
                        value.group(1), value.group(2).equals("finished"), value.group(3), value.group(4)))
                : Optional.empty();
    }

    public boolean hasSent(Property property) {
        return sentIds().anyMatch(TemplateDigest.idOf(property)::equals);
    }

    public Map<String, String> toTag() {
        return Map.of(
                SteadyTags.UPDATE,
                "to=%s state=%s sent=%s deployment=%s"
                        .formatted(target, finished ? "finished" : "started", sent, deployment));
    }

    LastUpdate asFinished() {
        return new LastUpdate(target, true, sent, deployment);
    }

    boolean applies(TemplateDigest template) {
        return target.equals(targetOf(template));
    }

    private Stream<String> sentIds() {
        return TemplateDigest.split(sent, TemplateDigest.PATH_LENGTH);
    }

    private static String targetOf(TemplateDigest template) {
        return Digests.of(template.text()).substring(0, TARGET_LENGTH);
    }
}
