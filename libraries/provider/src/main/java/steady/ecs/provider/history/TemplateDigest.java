package steady.ecs.provider.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.provider.Digests;
import steady.ecs.provider.properties.Property;

/**
 * Which properties a template declares, each with a digest of its value, short enough for one tag. The text is a row of
 * entries of seven characters: two that stand for the property's path, and five for its value.
 */
record TemplateDigest(String text) {
    static final int PATH_LENGTH = 2;
    private static final int VALUE_LENGTH = 5;

    static TemplateDigest of(List<Property> tracked, JsonNode template) {
        return new TemplateDigest(tracked.stream()
                .map(property -> entryOf(property, template))
                .sorted()
                .collect(Collectors.joining()));
    }

    static String idOf(Property property) {
        return shortDigest(property.path(), PATH_LENGTH);
    }

    static Stream<String> split(String text, int length) {
        return IntStream.range(0, text.length() / length).mapToObj(i -> text.substring(i * length, (i + 1) * length));
    }

    boolean declares(Property property) {
        return !entryFor(property).isEmpty();
    }

    boolean agreesWith(JsonNode template, Property property) {
        return entryFor(property).equals(entryOf(property, template));
    }

    /** This digest, with another's entry for a property that this one lacks. */
    TemplateDigest keeping(Property property, TemplateDigest other) {
        return declares(property) ? this : new TemplateDigest(text + other.entryFor(property));
    }

    /** This digest, with a template's entry for the property in place of its own. */
    TemplateDigest with(Property property, JsonNode template) {
        return new TemplateDigest(split(text, PATH_LENGTH + VALUE_LENGTH)
                        .filter(entry -> !entry.startsWith(idOf(property)))
                        .collect(Collectors.joining())
                + entryOf(property, template));
    }

    private String entryFor(Property property) {
        return split(text, PATH_LENGTH + VALUE_LENGTH)
                .filter(entry -> entry.startsWith(idOf(property)))
                .findFirst()
                .orElse("");
    }

    private static String entryOf(Property property, JsonNode template) {
        return property.isDeclaredIn(template)
                ? idOf(property) + shortDigest(property.normalIn(template).toString(), VALUE_LENGTH)
                : "";
    }

    private static String shortDigest(String text, int length) {
        return Base64.getUrlEncoder()
                .encodeToString(HexFormat.of().parseHex(Digests.of(text)))
                .substring(0, length);
    }
}
