package steady.ecs.cli.template.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.standin.StandIns;

class StackDefinitionTest {
    /** The property under test goes on line 4. */
    private static final String TEMPLATE = """
            Resources:
              Subject:
                Type: Steady::ECS::Service
                Properties: {%s}
              Role: {Type: AWS::IAM::Role, Properties: {RoleName: !Sub "${Env}-role"}}
              Group: {Type: AWS::ElasticLoadBalancingV2::TargetGroup}
              Network: {Type: AWS::CloudFormation::Stack}
              Repository: {Type: AWS::ECR::Repository, Properties: {RepositoryName: shop}}
              DevOnly: {Type: AWS::SNS::Topic, Condition: IsDev}
            Transform: AWS::LanguageExtensions
            Parameters:
              Env: {Type: String, Default: prod}
              Zones: {Type: CommaDelimitedList, Default: "a, b"}
              Flag: {Type: String, Default: true}
              Unknown: {Type: String}
            Mappings:
              Sizes:
                prod: {Count: 3, Names: [x, y]}
                True: {Count: 7}
            Conditions:
              IsDev: !Not [!Condition IsProd]
              IsProd: !Equals [!Ref Env, prod]
              Both: !And [!Condition IsProd, !Condition IsDev]
              Either: !Or [!Condition IsDev, !Equals [!Ref Flag, true]]
            """;

    private final StandIns standIns =
            new StandIns(new Inputs("shop", "cn-north-1", "123456789012", Map.of(), Map.of("shared-Cluster", "main")));

    private StackDefinition define(String text) {
        return new StackDefinition(TestTemplates.of(text), standIns);
    }

    private static JsonNode properties(StackDefinition definition, String logicalId) {
        Resource resource = definition.resources().stream()
                .filter(candidate -> candidate.logicalId().equals(logicalId))
                .findFirst()
                .orElseThrow();
        return definition.properties(resource, reference -> Optional.empty());
    }

    private String evaluate(String property, String expression) {
        JsonNode value = properties(define(TEMPLATE.formatted(property + ": " + expression + " ")), "Subject")
                .path(property);
        return value.isTextual() ? value.asText() : value.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [2, true, 1.50]                                        | ["2","true","1.50"]
            !Ref Zones                                             | ["a","b"]
            {Ref: AWS::StackName}                                  | shop
            !Sub "${AWS::Partition}/${AWS::URLSuffix}"             | aws-cn/amazonaws.com.cn
            !Sub "${Env} ${!Env} $5 ${ Env }"                      | prod ${Env} $5 prod
            !Sub ["${Env}-${A}", {Env: own, A: "${!x}\\\\$1"}]     | own-${!x}\\$1
            !Join ["-", [a, !Ref AWS::NoValue, !Ref Env]]          | a-prod
            !Split ["*", "a**b*"]                                  | ["a","","b",""]
            !Select [1, !Ref Zones]                                | b
            !Select ["2", !GetAZs ""]                              | cn-north-1c
            !FindInMap [Sizes, !Ref Env, Names]                    | ["x","y"]
            !FindInMap [Sizes, !Ref Flag, Count]                   | 7
            !FindInMap [Sizes, dev, Count, {DefaultValue: 1}]      | 1
            !FindInMap [Sizes, !Ref Unknown, Count]                | 3
            !If [Both, !Ref DevOnly, no-topic]                     | no-topic
            !If [Either, a, b]                                     | a
            {A: !If [IsDev, x, !Ref AWS::NoValue], B: [!Ref AWS::NoValue]} | {"B":[]}
            !Base64 é                                              | w6k=
            !Cidr [10.0.3.0/22, 2, 8]                              | ["10.0.0.0/24","10.0.1.0/24"]
            !Cidr ["2001:db8:0:100::/56", 2, 64]                   | ["2001:db8:0:100::/64","2001:db8:0:101::/64"]
            {Fn::Length: !Ref Zones}                               | 2
            {Fn::ToJsonString: {A: 1, B: [true, !Ref Env]}}        | {"A":1,"B":[true,"prod"]}
            !ImportValue shared-Cluster                            | main
            !GetAtt Role.Arn                                       | arn:aws-cn:iam::123456789012:role/prod-role
            {Fn::GetAtt: [Repository, RepositoryUri]}              | 123456789012.dkr.ecr.cn-north-1.amazonaws.com.cn/shop
            {Ref: !Join ["", [Ro, le]]}                            | prod-role
            "x-{{resolve:ssm:/shop/colour:3}}"                     | x-shop-colour
            """)
    void evaluatesAsCloudFormationDoesWithEveryScalarAString(String expression, String expected) {
        assertThat(evaluate("Value", expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Subnets        | !Split [",", !ImportValue net-Private]    | \\["subnet-\\p{XDigit}{17}"]
            Subnets        | [!Select [2, !Split [",", !ImportValue n]]] | \\["subnet-\\p{XDigit}{17}"]
            SecurityGroups | !GetAtt Network.Outputs.Firewall          | \\["sg-\\p{XDigit}{17}"]
            TargetGroupArn | !Ref Group                                | arn:aws-cn:elasticloadbalancing:.*:targetgroup/shop-group/\\w{16}
            TargetGroupArn | !If [IsProd, !Ref Unknown, x]             | arn:aws-cn:elasticloadbalancing:.*:targetgroup/unknown/\\w{16}
            DesiredCount   | "{{resolve:ssm:/shop/size}}"              | 1
            Memory         | !Sub "${Unknown}"                         | 512
            Image          | {Fn::GetStackOutput: {StackName: a, OutputName: B}} | registry.example.com/a-b:latest
            """)
    void shapesAStandInForThePropertyThatReceivesIt(String property, String expression, String shape) {
        assertThat(evaluate(property, expression)).matches(shape);
    }

    @ParameterizedTest
    @CsvSource({
        "!Ref A, !Ref B, web, 8080",
        "web, 8080, !Ref A, !Ref B",
        "!Ref A, !Ref B, !Ref C, !Ref D",
        "!Ref C, !Ref D, !Ref A, !Ref B"
    })
    void standInsForAContainerAndItsPortAgreeWithTheOtherSide(
            String name, String port, String usedName, String usedPort) {
        StackDefinition definition = define("""
                Parameters: {A: {Type: String}, B: {Type: Number}, C: {Type: String}, D: {Type: Number}}
                Resources:
                  Task:
                    Type: AWS::ECS::TaskDefinition
                    Properties:
                      ContainerDefinitions:
                        - Name: %s
                          PortMappings:
                            - ContainerPort: %s
                  Service:
                    Type: Steady::ECS::Service
                    Properties:
                      TaskDefinition: !Ref Task
                      LoadBalancers:
                        - ContainerName: %s
                          ContainerPort: %s
                """.formatted(name, port, usedName, usedPort));
        JsonNode container = properties(definition, "Task").at("/ContainerDefinitions/0");
        JsonNode balancer = properties(definition, "Service").at("/LoadBalancers/0");

        assertThat(balancer.required("ContainerName")).isEqualTo(container.get("Name"));
        assertThat(balancer.required("ContainerPort")).isEqualTo(container.at("/PortMappings/0/ContainerPort"));
    }

    @Test
    void recordsEveryStandIn() {
        evaluate("Value", "[!ImportValue other-Name, '{{resolve:secretsmanager:db}}', !ImportValue shared-Cluster]");

        assertThat(standIns.used())
                .containsOnlyKeys("parameter Unknown", "import other-Name", "{{resolve:secretsmanager:db}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            !Ref Nothing                       | there is no parameter or resource named Nothing
            !Sub "${Nothing.Arn}"              | there is no parameter or resource named Nothing
            !Ref DevOnly                       | DevOnly is used here, but its condition is false
            !GetAtt Role                       | Fn::GetAtt takes a resource and an attribute
            !If [IsTest, a, b]                 | there is no condition named IsTest
            !If [IsDev, a]                     | Fn::If takes a list of 3, not 2
            !Select [2, !Ref Zones]            | Fn::Select cannot take item 2 from a list of 2
            !Select [x, [a]]                   | a whole number is needed here, not "x"
            !Join [",", !Ref Env]              | a list is needed here
            !Sub "${Zones}"                    | text is needed here, not a list
            !FindInMap [Sizes, dev, Count]     | Fn::FindInMap finds no key "dev" in Mappings.Sizes
            !Cidr [10.0.0.0/24, 2, 8]          | Fn::Cidr cannot cut 2 blocks of 8 bits from 10.0.0.0/24
            !Cidr [example/24, 2, 4]           | Fn::Cidr needs an address block
            !Joyn [a, b]                       | there is no function named Fn::Joyn
            {Fn::Transform: {Name: M}}         | Fn::Transform runs a macro
            null                               | a value is missing
            """)
    void refusesABadExpressionWithItsLine(String expression, String cause) {
        assertThatThrownBy(() -> evaluate("Value", expression))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("t.yaml:4: " + cause);
    }

    @Test
    void ordersResourcesByReferencesAndDependsOnButNotByBranchesNotTaken() {
        StackDefinition definition = define("""
                Conditions: {Never: !Equals [a, b]}
                Resources:
                  A: {Type: T, DependsOn: [B, Absent], Properties: {P: !Sub "${C.Arn}"}}
                  B: {Type: T, DependsOn: C, Properties: {P: !If [Never, !Ref A, x]}}
                  C: {Type: T}
                  Absent: {Type: T, Condition: Never}
                """);

        assertThat(definition.resources()).extracting(Resource::logicalId).containsExactly("C", "B", "A");
    }

    @Test
    void namesTheCycleAmongResourcesOrConditions() {
        assertThatThrownBy(() -> define("""
                        Resources:
                          A: {Type: T, DependsOn: B}
                          B: {Type: T, Properties: {P: !Ref A}}
                        """)).hasMessage("t.yaml:2: circular dependency: A -> B -> A");
        assertThatThrownBy(() -> define("""
                        Conditions:
                          A: !Not [!Condition B]
                          B: !Not [!Condition A]
                        Resources: {R: {Type: T}}
                        """)).hasMessage("t.yaml:3: circular conditions: A -> B -> A");
    }

    @Test
    void writesOutNestedLoopsInConditionsResourcesAndOutputs() {
        StackDefinition definition = define("""
                Transform: [AWS::LanguageExtensions]
                Parameters: {Apps: {Type: CommaDelimitedList, Default: "web-ui,api"}}
                Conditions:
                  Fn::ForEach::C: [App, !Ref Apps, {"Show&{App}": !Equals [!Ref App, api]}]
                Resources:
                  Fn::ForEach::Apps:
                    - App
                    - !Ref Apps
                    - "${App}":
                      Fn::ForEach::Stages:
                        - Stage
                        - [Blue, Green]
                        - "&{App}${Stage}":
                            Type: AWS::IAM::Role
                            Properties: {RoleName: !Sub "${App}-${Stage}-${AWS::StackName}", Path: !Ref Stage}
                Outputs:
                  Fn::ForEach::O:
                    - App
                    - !Ref Apps
                    - "Role&{App}": {Condition: !Sub "Show&{App}", Value: {Ref: !Sub "&{App}Green"}}
                """);

        assertThat(definition.resources())
                .extracting(Resource::logicalId)
                .containsExactly("webuiBlue", "webuiGreen", "apiBlue", "apiGreen");
        assertThat(properties(definition, "webuiBlue"))
                .hasToString("{\"RoleName\":\"web-ui-Blue-shop\",\"Path\":\"Blue\"}");
        assertThat(definition.outputs(reference -> Optional.empty())).isEqualTo(Map.of("Roleapi", "api-Green-shop"));
    }

    @Test
    void aLoopNeedsTheLanguageExtensions() {
        assertThatThrownBy(() -> define("Resources:\n  Fn::ForEach::X: [I, [a], {'R${I}': {Type: T}}]"))
                .hasMessageStartingWith("t.yaml:2: Fn::ForEach needs \"Transform: AWS::LanguageExtensions\"");
    }

    @Test
    void refusesLoopsAndFunctionsThatExpandPastTheLimit() {
        String items = IntStream.range(0, 100).mapToObj(String::valueOf).collect(Collectors.joining(",", "[", "]"));
        String loops = "{}";
        for (int i = 0; i < 6; i++) {
            loops = "{'Fn::ForEach::L%d': [I%d, %s, %s]}".formatted(i, i, items, loops);
        }
        String doubling = "x";
        for (int i = 0; i < 40; i++) {
            doubling = "!Sub ['${A}${A}', {A: " + doubling + "}]";
        }
        String template = "Transform: AWS::LanguageExtensions\nResources: " + loops;
        String expression = doubling;

        assertThatThrownBy(() -> define(template)).hasMessageContaining("Fn::ForEach would expand the template past");
        assertThatThrownBy(() -> evaluate("Value", expression)).hasMessageContaining("functions would expand");
    }

    @Test
    void standsInForAResourceThatAMacroWouldAdd() {
        StackDefinition definition = define("""
                Transform: AWS::Serverless-2016-10-31
                Resources: {S: {Type: T, Properties: {Role: !GetAtt FunctionRole.Arn}}}
                """);

        assertThat(properties(definition, "S").get("Role").asText()).startsWith("arn:aws-cn:iam::123456789012:role/");
        assertThat(standIns.used()).containsOnlyKeys("macro output FunctionRole.Arn");
    }
}
