package steady.ecs.cli.template.stacks;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.support.BadInputException;

class TemplatePathsTest {
    private static final String TEMPLATE = "Resources:\n  C: {Type: AWS::ECS::Cluster}\n";
    private static final String TOO_LARGE = "#".repeat(5 << 20);

    @TempDir
    private Path folder;

    @Test
    void searchesAFolderInOrderWithoutHiddenFoldersOrNodeModules() throws IOException {
        for (String name : List.of("b.yml", "a/z.template", "a/y.YAML", ".aws-sam/x.yaml", "node_modules/x.yaml")) {
            write(name, TEMPLATE);
        }
        write("README.md", TEMPLATE);
        Files.writeString(folder.resolve("c.yaml"), TEMPLATE, UTF_16);
        Files.createSymbolicLink(folder.resolve("a/up"), folder);

        assertThat(read("")).containsExactly("a/y.YAML", "a/z.template", "b.yml", "c.yaml");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[{\"ParameterKey\": \"Resources\", \"ParameterValue\": \"AWS::ECS::Service\"}]",
                "Parameters: {Resources: 2}",
                "kind: Pod\n---\nkind: ConfigMap\ndata:\n  stack: |\n    Resources:\n      C: {Type: AWS::ECS::Cluster}",
                "{{- if .Values.Resources }}\nkind: Service\n{{- end }}",
                "version: 0.0\nResources:\n  - TargetService: {Type: AWS::ECS::Service}",
                "version: 0.0\nResources:\n  - TargetService: {Type: AWS::ECS::Service, Name: {{name}}}",
                "\u0001\u0002Resources\u0003"
            })
    void skipsInAFolderWhatItRefusesByName(String text) throws IOException {
        write("app.yaml", TEMPLATE);
        write("other.yaml", text);

        assertThat(read("")).containsExactly("app.yaml");
        assertRefused("other.yaml", "other.yaml:");
    }

    @Test
    void skipsALargeFileUnlessItIsATemplate() throws IOException {
        write("app.yaml", TEMPLATE);
        write("data.json", "Resources" + TOO_LARGE);
        assertThat(read("")).containsExactly("app.yaml");

        write("big.yaml", TEMPLATE + TOO_LARGE);
        assertRefused("", "big.yaml: larger than the limit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TEMPLATE + " D: [",
                "\uFEFF" + TEMPLATE + "  C: {}",
                "AWSTemplateFormatVersion: 2010-09-09\nResource: {}",
                "{\"Resources\": {\"C\": {\"Type\": \"AWS::ECS::Cluster\"},}}"
            })
    void refusesAMalformedTemplateInAFolder(String text) throws IOException {
        write("app.yaml", TEMPLATE);
        write("broken.yaml", text);

        assertRefused("", "broken.yaml:");
    }

    @Test
    void refusesAFolderWithNoTemplate() throws IOException {
        write("manifest.json", "{\"name\": \"a web app\",}");

        assertRefused("", "holds no CloudFormation template");
    }

    @Test
    void countsAFileOnceUnderAnyOfItsNames() throws IOException {
        write("app.yaml", TEMPLATE);
        Files.createSymbolicLink(folder.resolve("link.yaml"), Path.of("app.yaml"));

        assertThat(read("app.yaml", "./app.yaml", "link.yaml", "")).containsExactly("app.yaml");
    }

    @Test
    void leavesNestedTemplatesToTheirParents() throws IOException {
        write("a.yaml", TEMPLATE);
        write("b/middle.yaml", nesting("../a.yaml"));
        write("root.yaml", nesting("b/middle.yaml"));

        assertThat(read("")).containsExactly("root.yaml");
        assertThat(read("a.yaml", "root.yaml")).containsExactly("root.yaml");
    }

    @Test
    void keepsOneTemplateOfALoop() throws IOException {
        write("a.yaml", nesting("b.yaml"));
        write("b.yaml", nesting("a.yaml"));

        assertThat(read("")).containsExactly("a.yaml");
    }

    @Test
    void readsACloudAssemblyThroughItsManifests() throws IOException {
        write("cdk.out/manifest.json", """
                {"artifacts": {
                  "Tools": {"type": "aws:cloudformation:stack", "environment": "aws://unknown-account/unknown-region",
                    "properties": {"templateFile": "Tools.template.json"}},
                  "Empty": {"type": "aws:cloudformation:stack", "properties": {"templateFile": "Empty.template.json"}},
                  "assembly-Prod": {"type": "cdk:cloud-assembly", "properties": {"directoryName": "assembly-Prod"}}}}""");
        write("cdk.out/assembly-Prod/manifest.json", """
                {"artifacts": {
                  "ProdShop1A2B": {"type": "aws:cloudformation:stack", "environment": "aws://111122223333/eu-west-1",
                    "properties": {"templateFile": "Shop.template.json", "stackName": "Prod-Shop"}},
                  "Self": {"type": "cdk:cloud-assembly", "properties": {"directoryName": "."}}}}""");
        write("cdk.out/Empty.template.json", "{}");
        for (String name : List.of("Tools", "Stale", "assembly-Prod/Shop", "assembly-Stale/Shop")) {
            write("cdk.out/" + name + ".template.json", TEMPLATE);
        }

        assertThat(TemplatePaths.read(List.of(folder.resolve("cdk.out/Tools.template.json"), folder)))
                .extracting(StackTemplate::stackName, StackTemplate::region, StackTemplate::account)
                .containsExactly(
                        tuple(Optional.of("Tools"), Optional.empty(), Optional.empty()),
                        tuple(Optional.of("Prod-Shop"), Optional.of("eu-west-1"), Optional.of("111122223333")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"artifacts": | manifest.json: not valid JSON
            {"artifacts": {"A": {"type": "aws:cloudformation:stack"}}} | has no templateFile
            {"artifacts": {"A": {"type": "aws:cloudformation:stack", "properties": {"templateFile": "a"}}}} | a: no such file
            """)
    void refusesABrokenAssembly(String manifest, String cause) throws IOException {
        write("cdk.out", "{}");
        write("manifest.json", manifest);

        assertRefused("", cause);
    }

    @Test
    void findsANestedTemplateByItsHashWhenAssetMetadataIsOff() throws IOException {
        String hash = "5a".repeat(32);
        write("App.template.json", nesting("!Join ['', ['https://s3.', !Ref Host, /" + hash + ".json]]"));
        write("App.assets.json", "{\"files\": {\"" + hash + "\": {\"source\": {\"path\": \"Shop.nested.json\"}}}}");
        write("Shop.nested.json", TEMPLATE);

        assertThat(read("")).containsExactly("App.template.json");
    }

    private static String nesting(String url) {
        return "Resources:\n  Child:\n    Type: AWS::CloudFormation::Stack\n    Properties:\n      TemplateURL: " + url;
    }

    private void assertRefused(String path, String cause) {
        assertThatThrownBy(() -> read(path))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    private List<String> read(String... paths) {
        return TemplatePaths.read(Stream.of(paths).map(folder::resolve).toList()).stream()
                .map(stack -> folder.relativize(Path.of(stack.file())).toString())
                .toList();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
