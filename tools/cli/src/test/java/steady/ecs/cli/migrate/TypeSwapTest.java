package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.syntax.Source;

class TypeSwapTest {
    /** Each @ is where a vendor's name belongs, and the only place that may change. */
    private static final String YAML = """
            # Zoë's 🚀 AWS::ECS::Service
            Description: one AWS::ECS::Cluster
            Transform: AWS::LanguageExtensions
            Resources:
              Cluster: {Type: '@::ECS::Cluster'}   # AWS::ECS::Cluster
              Links:
                Type: AWS::ECS::ClusterCapacityProviderAssociations
              Web:
                Metadata: {Type: AWS::ECS::Service}
                Type:    &service "@::ECS::Service"
              Api:
                Type: *service
              Rule:
                Type: AWS::Config::ConfigRule
                Properties:
                  Type: AWS::ECS::Service
              Fn::ForEach::Workers:
                - Name
                - [A, B]
                - Worker${Name}:
                    Type: >-
                      @::ECS::Service
            """;

    private static final String JSON = """
            {"Description": "🚀 AWS::ECS::Service",
            \t"Resources": {"S": {"Properties": {"Type": "AWS::ECS::Service"}, "Type" :"@::ECS::Service"}}}""";

    private static byte[] swap(byte[] bytes, Direction direction) {
        return TypeSwap.apply(Template.of(Source.decode("t", bytes)), direction)
                .template()
                .source()
                .bytes();
    }

    private static String swap(String text, Direction direction) {
        return TypeSwap.apply(TestTemplates.of(text), direction)
                .template()
                .source()
                .text();
    }

    @ParameterizedTest
    @MethodSource("steady.ecs.cli.template.TestTemplates#waysToSave")
    void changesOnlyTheTypesOfResourcesAndGoesBack(Function<String, byte[]> save) {
        for (String text : new String[] {YAML, JSON}) {
            byte[] original = save.apply(text.replace("@", "AWS"));
            byte[] migrated = save.apply(text.replace("@", "Steady"));

            assertThat(swap(original, Direction.TO_STEADY)).isEqualTo(migrated);
            assertThat(swap(migrated, Direction.TO_STEADY)).isEqualTo(migrated);
            assertThat(swap(migrated, Direction.TO_NATIVE)).isEqualTo(original);
        }
    }

    @Test
    void findsATypeSpeltWithEscapes() {
        assertThat(swap("{\"Resources\": {\"S\": {\"Type\": \"AWS\\u003a:ECS::Service\"}}}", Direction.TO_STEADY))
                .isEqualTo("{\"Resources\": {\"S\": {\"Type\": \"Steady::ECS::Service\"}}}");
    }

    /** What lies between « and » must go. */
    @ParameterizedTest
    @ValueSource(strings = {"""
            Resources:
              S:
                Type: @::ECS::Service
                Properties:
            «      Convergence:
                    Strikes: 2  # be strict
            »      # stays
                  DesiredCount: 1
              C:
                Type: @::ECS::Cluster
            «    Properties:
                  OnDelete: DRAIN»""", """
            Metadata: {Patient: &patient {Strikes: 9}}\r
            Resources:\r
              S:\r
                Type: @::ECS::Service\r
                Properties:\r
                  DesiredCount: 1\r
            «      Convergence: *patient\r
            »""", """
            Resources:
              C: {Type: "@::ECS::Cluster", Properties: {«OnDelete: !Ref Mode, »ClusterName: a}}
            """, """
            {"Resources": {"S": {"Type": "@::ECS::Service", "Properties": {
              "DesiredCount": 1«,
              "Convergence": {"Strikes": 2, "LogLines": 5}»
            }}}}"""})
    void reverseRemovesThePropertiesThatTheNativeTypesLackAndSaysSo(String marked) {
        TypeSwap.Result result = TypeSwap.apply(
                TestTemplates.of(marked.replace("@", "Steady").replaceAll("[«»]", "")), Direction.TO_NATIVE);

        assertThat(result.template().source().text())
                .isEqualTo(marked.replace("@", "AWS").replaceAll("«[^»]*»", ""));
        assertThat(result.notes())
                .isNotEmpty()
                .allMatch(note -> note.matches("t.yaml:\\d+: removed (Convergence|OnDelete) from .*"));
    }

    @Test
    void refusesWhenAnAnchorWouldCarryTheChangeElsewhere() {
        assertThatThrownBy(() -> swap("""
                        Resources:
                          S: {Type: &type "AWS::ECS::Service"}
                          Rule: {Type: AWS::Config::ConfigRule, Properties: {Watches: *type}}
                        """, Direction.TO_STEADY)).hasMessageContaining("YAML anchor");
    }

    @Test
    void pointsOutWhatItCannotMigrate() {
        TypeSwap.Result result = TypeSwap.apply(TestTemplates.of("""
                Transform: AWS::CodeDeployBlueGreen
                Resources:
                  Child: {Type: AWS::CloudFormation::Stack}
                  App: {Type: AWS::Serverless::Application}
                  Part: {Type: My::Own::Web::MODULE}
                  Fn::Transform: {Name: AWS::Include}
                """), Direction.TO_STEADY);

        assertThat(Notes.after(List.of(result), Direction.TO_STEADY, false))
                .satisfiesExactly(
                        note -> assertThat(note).startsWith("t.yaml:3: Child is a nested stack"),
                        note -> assertThat(note).startsWith("t.yaml:4: App is a nested stack"),
                        note -> assertThat(note).startsWith("t.yaml:5: Part is a module"),
                        note -> assertThat(note).startsWith("t.yaml:6: what Fn::Transform brings in"),
                        note -> assertThat(note).contains("AWS::CodeDeployBlueGreen"),
                        note -> assertThat(note).contains("nothing changed"));
    }

    @Test
    void reverseRefusesRatherThanLeaveOurPropertyInABranch() {
        assertThatThrownBy(() -> swap("""
          Resources:
            C:
              Type: Steady::ECS::Cluster
              Properties: !If [A, {}, !If [B, {OnDelete: DRAIN}, {}]]
          """, Direction.TO_NATIVE))
                .hasMessageStartingWith("t.yaml:4: remove OnDelete from this branch");
    }
}
