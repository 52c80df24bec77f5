package steady.ecs.core.check.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.live.SdkValues;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.RollingLimits;

class BeforeDeploymentTest {
    private static final Place PLACE = Place.inAws("web");

    private final TaskDefinition.Builder definition = TaskDefinition.builder()
            .taskDefinitionArn("task-definition/shop:2")
            .networkMode("awsvpc")
            .compatibilitiesWithStrings("FARGATE")
            .containerDefinitions(
                    app -> app.name("app").portMappings(port -> port.containerPort(80)),
                    game -> game.name("game").portMappings(ports -> ports.containerPortRange("7000-7010")));
    private final Map<String, Value> settings = new HashMap<>(Map.of(
            "TaskDefinition", text("shop:2"),
            "LaunchType", text("FARGATE"),
            "NetworkConfiguration",
                    mapping(Map.of("AwsvpcConfiguration", mapping(Map.of("Subnets", text("subnet-1")))))));
    private PlannedService service = new PlannedService(Value.absent(PLACE), true, 2, Optional.empty(), List.of());
    private Map<String, Fact<String>> images = Map.of();

    @Test
    void aSoundServicePassesEveryCheck() {
        images = Map.of("shop:v2", new Fact.Known<>("shop:v2"));

        assertThat(results()).containsExactly(new CheckResult.Pass());
    }

    @Test
    void withoutTheTaskDefinitionOnlyItsAbsenceIsReported() {
        assertThat(results(new Fact.Absent<>()))
                .containsExactly(new CheckResult.Fail(
                                DeploymentRule.TASK_DEFINITION_NOT_FOUND,
                                PLACE,
                                "Task definition shop:2 does not exist.",
                                "Register it, or correct TaskDefinition.")
                        .withDoubt(CheckResult.Doubt.STALE_READ));
        assertThat(results(new Fact.Unknown<>("denied")))
                .containsExactly(
                        new CheckResult.Unknown(DeploymentRule.TASK_DEFINITION_NOT_FOUND, PLACE, List.of("denied")));
    }

    @Test
    void aFaultThatPreflightDoesNotLookForStopsNoDeployment() {
        settings.put("SchedulingStrategy", text("DAEMON"));
        images = Map.of("Shop:v2", new Fact.Unknown<>("not in ECR"));

        assertThat(failures()).isEmpty();
    }

    @Test
    void aMalformedImageStopsNoDeploymentOfZeroTasks() {
        images = Map.of("<IMAGE>", new Fact.Unknown<>("not in ECR"));
        service = service.withDesiredCount(0);

        assertThat(failures()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "INACTIVE, true, true",
        "DELETE_IN_PROGRESS, true, true",
        "INACTIVE, false, false",
        "ACTIVE, true, false"
    })
    void anInactiveRevisionFailsOnlyIfItIsSent(String status, boolean sent, boolean fails) {
        definition.status(status);
        service = service.withSendsTaskDefinition(sent);

        assertThat(failures()).isEqualTo(fails ? "Task definition shop:2 is inactive. Use an active revision." : "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app  | 80   | ''
            app  | 0    | ''
            game | 7001 | ''
            ''   | 80   | ''
            app  | 81   | LoadBalancers names port 81, which container "app" of task definition shop:2 does not map. Correct the ContainerPort, or add it to the container's PortMappings.
            web  | 80   | LoadBalancers names container "web", but task definition shop:2 has only app, game. Correct the ContainerName.
            """)
    void aLoadBalancersContainerAndPortMustExistAndAreReportedOnce(String container, int port, String failure) {
        Value target = mapping(Map.of("ContainerName", text(container), "ContainerPort", text(String.valueOf(port))));
        settings.put("LoadBalancers", Value.list(Collections.nCopies(2, target), PLACE));

        assertThat(failures()).isEqualTo(failure);
    }

    @ParameterizedTest
    @CsvSource({
        "awsvpc, false, Task definition shop:2 uses the awsvpc",
        "bridge, true, NetworkConfiguration is for the awsvpc"
    })
    void aNetworkConfigurationGoesWithTheAwsvpcModeAndNoOther(String mode, boolean configured, String start) {
        definition.networkMode(mode);
        if (!configured) {
            settings.remove("NetworkConfiguration");
        }

        assertThat(failures()).startsWith(start);
    }

    @ParameterizedTest
    @CsvSource({"true, EC2, EC2, true", "false, EC2, EC2, false", "true, EC2, FARGATE, false", "true, , EC2, false"})
    void fargateNeedsADefinitionThatMayBeCompatible(
            boolean onFargate, String compatible, String required, boolean fails) {
        definition
                .compatibilitiesWithStrings(Stream.ofNullable(compatible).toList())
                .requiresCompatibilitiesWithStrings(required);
        settings.put("LaunchType", text(onFargate ? "FARGATE" : "EC2"));

        assertThat(failures().startsWith("Fargate cannot run task definition shop:2. It needs"))
                .isEqualTo(fails);
    }

    @Test
    void onlyAnImageThatIsCertainlyAbsentFails() {
        images = Map.of("a", new Fact.Absent<>(), "b", new Fact.Unknown<>("denied"));

        assertThat(failures())
                .isEqualTo("Image a does not exist in ECR. Push it, or correct Image in task definition shop:2.");
        assertThat(results())
                .contains(new CheckResult.Unknown(
                        DeploymentRule.IMAGE_NOT_FOUND, Place.inAws("shop:2"), List.of("denied")));
    }

    @ParameterizedTest
    @CsvSource({"100, 100, 2, true", "100, 150, 2, false", "50, 100, 2, false", "100, 100, 0, false"})
    void thePercentagesMustLeaveRoomToRoll(int minimum, int maximum, int count, boolean fails) {
        service = service.withRollingLimits(Optional.of(new RollingLimits(minimum, maximum, count)));

        assertThat(failures().startsWith("The deployment has no room to roll: at a count of 2"))
                .isEqualTo(fails);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "./Dockerfile",
                "/shop",
                "shop:",
                "shop@",
                "example.com/",
                "example.com//shop",
                "example.com/:1",
                "shop v2",
                "shop:${TAG}",
                "<IMAGE>",
                "-shop",
                ":latest",
                "../shop",
                "a/./b"
            })
    void anImageReferenceThatCannotBeParsedFails(String image) {
        images = Map.of(image, new Fact.Unknown<>("not in ECR"));

        assertThat(failures()).startsWith("Image \"" + image + "\" is not a valid image reference.");
    }

    /** Builds references from the grammar of the OCI distribution specification. */
    @Test
    void noValidImageReferenceFails() {
        List<String> references = List.of("");
        for (List<String> choices : List.of(
                List.of("", "localhost/", "Registry-1.example.com/", "192.0.2.1:5000/", "[::1]/", "[2001:db8::1]:443/"),
                List.of("a", "0", "a.b_c__d---e", "team/sub/shop"),
                List.of("", ":latest", ":_", ":V1.0-rc_1", ":1.", ":1-"),
                List.of("", "@sha256:" + "0f".repeat(32), "@a+b.c_d-e:" + "0F".repeat(16)))) {
            references = references.stream()
                    .flatMap(start -> choices.stream().map(start::concat))
                    .toList();
        }
        images = references.stream().collect(Collectors.toMap(image -> image, Fact.Known::new));

        assertThat(results()).containsExactly(new CheckResult.Pass());
    }

    @ParameterizedTest
    @CsvSource({"shop:2, NONE", "shop, STALE_READ", "arn:aws:ecs:r:1:task-definition/shop, STALE_READ"})
    void aFindingIsInDoubtIfTheDefinitionIsNamedByItsFamily(String name, CheckResult.Doubt doubt) {
        settings.put("TaskDefinition", text(name));
        settings.remove("NetworkConfiguration");
        images = Map.of("a", new Fact.Absent<>());

        assertThat(results())
                .filteredOn(CheckResult.Fail.class::isInstance)
                .extracting("doubt")
                .containsExactly(doubt, CheckResult.Doubt.REPLICATION);
    }

    /** Each image gets an essential container of its own. */
    private List<CheckResult> results() {
        TaskDefinition built = definition.build();
        List<ContainerDefinition> containers = new ArrayList<>(built.containerDefinitions());
        images.keySet()
                .forEach(image -> containers.add(
                        ContainerDefinition.builder().image(image).build()));
        return results(new Fact.Known<>(
                SdkValues.of(built.toBuilder().containerDefinitions(containers).build())));
    }

    private List<CheckResult> results(Fact<Value> taskDefinition) {
        return Checks.beforeDeployment(Surroundings.of(mapping(settings), Text.EMPTY, Text.EMPTY)
                .plan(Optional.of(service.withSettings(mapping(settings))))
                .taskDefinition(taskDefinition)
                .images(images.keySet().stream().collect(Collectors.toMap(Text::new, images::get)))
                .build());
    }

    private static Value text(String text) {
        return Value.of(new Text(text), PLACE);
    }

    private static Value mapping(Map<String, Value> members) {
        return Value.mapping(members, PLACE);
    }

    private String failures() {
        return results().stream()
                .map(result -> result instanceof CheckResult.Fail fail ? fail.message() : "")
                .collect(Collectors.joining());
    }
}
