package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;

/** Roles and limits for tests. */
final class TestRoles {
    static final String BOUNDARY = "arn:aws:iam::123456789012:policy/platform/boundary";
    static final RoleLimits EVERY_GRANT = RoleLimits.DEFAULTS.withGrants(EnumSet.allOf(Grant.class));
    static final RoleLimits CONFINED = new RoleLimits("shop-", BOUNDARY, "/ecs/", EnumSet.allOf(Grant.class));

    private TestRoles() {}

    /** Each limit on and off, with each grant alone, with none and with all. */
    static List<RoleLimits> combinations() {
        List<RoleLimits> all = new ArrayList<>();
        for (String prefix : List.of("", "shop-")) {
            for (String boundary : List.of("", BOUNDARY, "platform/boundary", "arn")) {
                for (String path : List.of("/", "/ecs/role/")) {
                    Stream.concat(
                                    Stream.of(Set.<Grant>of(), EVERY_GRANT.grants()),
                                    Stream.of(Grant.values()).map(Set::of))
                            .forEach(grants -> all.add(new RoleLimits(prefix, boundary, path, grants)));
                }
            }
        }
        return all;
    }

    static ExecutionRole role(ResourceKind kind) {
        return new ExecutionRole(kind, Installation.locate().schema(kind));
    }

    static JsonNode statementsOf(JsonNode template) {
        return template.at("/Resources/ExecutionRole/Properties/Policies/0/PolicyDocument/Statement");
    }

    static Source source(Object template) {
        return new Source("role.json", template.toString(), StandardCharsets.UTF_8, false);
    }

    static RoleLimits limitsIn(Object template) {
        return new RoleTemplateReader(source(template)).limits(ResourceKind.SERVICE);
    }
}
