package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.text.StringSubstitutor;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.TemplateWriter;
import steady.ecs.simulator.support.Json;

/** install.yaml, which registers both types with the AWS CLI alone. This fills in its roles, defaults and release. */
final class InstallTemplate {
    static final String FILE = "install.yaml";
    static final String RELEASE_FILE = "release.txt";

    /** How {@code steady register} tells that a stack of this template manages a type. */
    private static final String ROLE_PATH = "/steady-install/";

    private static final int RELEASE_LENGTH = 12;
    private static final int PROPERTIES_INDENT = 6;

    private final Installation installation;
    private final String release;

    InstallTemplate(Installation installation) {
        this.installation = installation;
        StringBuilder digests = new StringBuilder();
        for (ResourceKind kind : ResourceKind.values()) {
            digests.append(DigestUtils.sha256Hex(Installation.content(installation.jar(kind))));
        }
        this.release = DigestUtils.sha256Hex(digests.toString()).substring(0, RELEASE_LENGTH);
    }

    static boolean isItsRole(String arn) {
        return arn.contains(":role" + ROLE_PATH);
    }

    /** A digest of the jars. It is in the packages' S3 keys, because only a new key makes an update register a version. */
    String release() {
        return release;
    }

    /** @param defaults gives the parameters their defaults */
    String text(ChosenRole defaults) throws IOException {
        Map<String, String> texts = new HashMap<>(defaults.limits().parameters());
        texts.put("ExecutionRoleArn", defaults.ownRole().orElse(""));
        texts.put("ExecutionRoleArnPattern", "(" + RoleOptions.ROLE_ARN + ")?");
        texts.put("ClusterPrefixPattern", "(" + RoleOptions.PREFIX + ")?");
        texts.put("PermissionsBoundaryPattern", "(" + RoleOptions.POLICY + ")?");
        texts.put("PassRolePathPattern", RoleOptions.PATH);
        texts.replaceAll((name, text) -> TextNode.valueOf(text).toString());
        texts.put("Release", release);
        texts.put("RolePath", ROLE_PATH);
        texts.put("Boundary", yaml(Json.object("PermissionsBoundary", Policies.permissionsBoundary())));
        for (ResourceKind kind : ResourceKind.values()) {
            texts.put(kind.word() + "Role", yaml(new ExecutionRole(kind, installation.schema(kind)).properties()));
        }
        try (InputStream outline = InstallTemplate.class.getResourceAsStream(FILE)) {
            return new StringSubstitutor(texts, "<<", ">>")
                    .setEnableUndefinedVariableException(true)
                    .setDisableSubstitutionInValues(true)
                    .replace(new String(outline.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    private static String yaml(JsonNode properties) {
        Source json = new Source(FILE, properties.toString(), StandardCharsets.UTF_8, false);
        return TemplateWriter.yaml(json.parse()).indent(PROPERTIES_INDENT).strip();
    }
}
