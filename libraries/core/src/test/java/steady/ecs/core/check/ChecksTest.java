package steady.ecs.core.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.RollingLimits;

class ChecksTest {
    private final TaskDefinition.Builder definition = TaskDefinition.builder()
            .taskDefinitionArn("task-definition/shop:2")
            .networkMode("awsvpc")
            .compatibilitiesWithStrings("FARGATE")
            .containerDefinitions(
                    app -> app.name("app").portMappings(port -> port.containerPort(80)),
                    game -> game.name("game").portMappings(ports -> ports.containerPortRange("7000-7010")));
    private Surroundings.PlannedService service =
            new Surroundings.PlannedService("shop:2", true, 2, List.of(), true, true, Optional.empty(), List.of());
    private Map<String, Fact<String>> images = Map.of();

    @Test
    void aSoundServicePassesEveryCheck() {
        images = Map.of("shop:v2", new Fact.Known<>("shop:v2"));

        assertThat(results()).containsExactly(new CheckResult.Pass());
    }

    @Test
    void withoutTheTaskDefinitionOnlyItsAbsenceIsReported() {
        assertThat(Checks.run(new Surroundings(service, new Fact.Absent<>(), images)))
                .containsExactly(new CheckResult.Fail(
                        "Task definition shop:2 does not exist.",
                        "Register it, or correct TaskDefinition.",
                        CheckResult.Doubt.STALE_READ));
        assertThat(Checks.run(new Surroundings(service, new Fact.Unknown<>("denied"), images)))
                .containsExactly(new CheckResult.Unknown("denied"));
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
            app  | 81   | LoadBalancers names port 81, which container "app" of task definition shop:2 does not map.
            web  | 80   | LoadBalancers names container "web", but task definition shop:2 has only app, game.
            """)
    void aLoadBalancersContainerAndPortMustExistAndAreReportedOnce(String container, int port, String failure) {
        service =
                service.withLoadBalancers(Collections.nCopies(2, new Surroundings.LoadBalancerTarget(container, port)));

        assertThat(failures()).isEqualTo(failure);
    }

    @ParameterizedTest
    @CsvSource({
        "awsvpc, false, Task definition shop:2 uses the awsvpc",
        "bridge, true, NetworkConfiguration is for the awsvpc"
    })
    void aNetworkConfigurationGoesWithTheAwsvpcModeAndNoOther(String mode, boolean configured, String start) {
        definition.networkMode(mode);
        service = service.withHasAwsvpcConfiguration(configured);

        assertThat(failures()).startsWith(start);
    }

    @ParameterizedTest
    @CsvSource({"true, EC2, EC2, true", "false, EC2, EC2, false", "true, EC2, FARGATE, false", "true, , EC2, false"})
    void fargateNeedsADefinitionThatMayBeCompatible(
            boolean onFargate, String compatible, String required, boolean fails) {
        definition
                .compatibilitiesWithStrings(Stream.ofNullable(compatible).toList())
                .requiresCompatibilitiesWithStrings(required);
        service = service.withOnFargate(onFargate);

        assertThat(failures().startsWith("Fargate cannot run task definition shop:2. It needs"))
                .isEqualTo(fails);
    }

    @Test
    void onlyAnImageThatIsCertainlyAbsentFails() {
        images = Map.of("a", new Fact.Absent<>(), "b", new Fact.Unknown<>("denied"));

        assertThat(failures())
                .isEqualTo("Image a does not exist in ECR. Push it, or correct Image in task definition shop:2.");
        assertThat(results()).contains(new CheckResult.Unknown("denied"));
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
        service = service.withTaskDefinition(name).withHasAwsvpcConfiguration(false);
        images = Map.of("a", new Fact.Absent<>());

        assertThat(results())
                .filteredOn(CheckResult.Fail.class::isInstance)
                .extracting("doubt")
                .containsExactly(doubt, CheckResult.Doubt.REPLICATION);
    }

    private List<CheckResult> results() {
        return Checks.run(new Surroundings(service, new Fact.Known<>(definition.build()), images));
    }

    private String failures() {
        return results().stream()
                .map(result -> result instanceof CheckResult.Fail fail ? fail.message() : "")
                .collect(Collectors.joining());
    }
}
