package steady.ecs.provider.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.provider.testing.ResourceDriver.props;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.CreateClusterRequest;

class PropertyNormaliserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Role                | 'ecs'                                  | 'arn:aws:iam::123456789012:role/team/ecs' | true
            CapacityProviders   | ['a', 'b']                             | ['b', 'arn:aws:ecs:r:1:capacity-provider/a'] | true
            Services            | [{PortName: 'a', DiscoveryName: 'a'}]  | [{PortName: 'a'}]                         | true
            Services            | [{PortName: 'a', DiscoveryName: 'b'}]  | [{PortName: 'a'}]                         | false
            Timeout             | {IdleTimeoutSeconds: 0}                | {}                                        | false
            PlacementStrategies | [{Type: 'a'}, {Type: 'b'}]             | [{Type: 'b'}, {Type: 'a'}]                | false
            TaskDefinition      | 'web'                                  | 'web:1'                                   | false
            HookDetails         | '{"a": {"y": 1, "x": 2}}'              | {a: {x: 2, y: 1}}                         | true
            HookDetails         | {list: [1, 2]}                         | {list: [2, 1]}                            | false
            HookDetails         | {Weight: 0, Role: 'a/b'}               | {Role: 'b'}                               | false
            Options             | {a: '', b: '1'}                        | {b: '1'}                                  | false
            """)
    void twoValuesHaveOneFormOnlyIfTheyMeanTheSame(String name, String one, String other, boolean same) {
        assertThat(form(name, one).toString().equals(form(name, other).toString()))
                .isEqualTo(same);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TaskDefinition      | 'web'              | 'arn:aws:ecs:r:1:task-definition/web:7'   | true
            TaskDefinition      | 'web'              | 'arn:aws:ecs:r:1:task-definition/web-2:7' | false
            TaskDefinition      | 'web:1'            | 'arn:aws:ecs:r:1:task-definition/web:12'  | false
            KmsKeyId            | 'abc'              | 'arn:aws:kms:r:1:key/abc'                 | true
            KmsKeyId            | 'bc'               | 'arn:aws:kms:r:1:key/abc'                 | false
            AwsvpcConfiguration | {Subnets: ['a']}   | {Subnets: ['a'], SecurityGroups: ['sg']}  | true
            AwsvpcConfiguration | {Subnets: ['a']}   | {Subnets: ['a'], AssignPublicIp: 'ENABLED'} | false
            AwsvpcConfiguration | {Subnets: ['a']}   | {Subnets: ['a', 'b']}                     | false
            """)
    void knowsWhatEcsMakesOfADeclaredValue(String name, String declared, String live, boolean fits) {
        assertThat(PropertyNormaliser.isLiveFormOf(name, form(name, declared), form(name, live)))
                .isEqualTo(fits);
    }

    @Test
    void aPropertyWithoutAFieldInTheSdkIsAnErrorThatNamesIt() {
        assertThatThrownBy(
                        () -> SdkMapping.fill(CreateClusterRequest.builder(), props("{Configuration: {Novelty: 1}}")))
                .hasMessageContaining("Novelty");
    }

    private static JsonNode form(String name, String literal) {
        return PropertyNormaliser.normalise(name, Json.literal(literal));
    }
}
