package steady.ecs.core.check.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.simulator.scenario.ApiFaults;

class LiveSurroundingsTest {
    private static final String ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com/";

    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private PlannedService service =
            new PlannedService(settings("shop:1", "FARGATE"), true, 2, Optional.empty(), List.of());

    @ParameterizedTest
    @CsvSource({"shop:7, true, Absent", "shop:7, false, Unknown", "'', true, Unknown", "shop:1, true, Known"})
    void aTaskDefinitionIsAbsentOnlyIfItIsSentAndEcsLacksIt(String name, boolean sent, String fact) {
        aws.register("nginx");
        service = service.withSettings(settings(name, "FARGATE")).withSendsTaskDefinition(sent);

        assertThat(read().taskDefinition().getClass().getSimpleName()).isEqualTo(fact);
    }

    @Test
    void aDeniedReadOfTheTaskDefinitionIsUnknown() {
        EcsReader ecs = mock(EcsReader.class);
        AwsError denied = new AwsError("DescribeTaskDefinition", "AccessDeniedException", 400, "no");
        when(ecs.taskDefinition("shop:1")).thenThrow(denied);

        Surroundings surroundings =
                new LiveSurroundings(ecs, new EcrImages(aws.calls), aws.log::add).read(service, "us-east-1");

        assertThat(surroundings.taskDefinition()).isEqualTo(new Fact.Unknown<>(denied.getMessage()));
        assertThat(aws.log).containsExactly("Skipping a preflight check: " + denied.getMessage());
    }

    @ParameterizedTest
    @CsvSource({
        "shop,          , Known",
        "shop:latest,   , Known",
        "shop:v2,       , Absent",
        "other:v1,      , Absent",
        "shop@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef, , Absent",
        "cache/nginx:1, , Unknown",
        "team/shop:v2,  , Absent",
        "team/shop:v2,  ecr:DescribePullThroughCacheRules, Unknown",
        "shop:v2,       ecr:DescribePullThroughCacheRules, Unknown",
        "shop:v2,       ecr:DescribeImages,                Unknown",
    })
    void anImageIsAbsentOnlyIfEcrLacksItAndNoCacheCouldPullIt(String image, String denied, String fact) {
        aws.account.pushImage(ECR + "shop:latest");
        aws.account.addPullThroughCache("cache");
        aws.account.deny(Stream.ofNullable(denied).toArray(String[]::new));
        aws.register(ECR + image, ECR + image);

        assertThat(read().images().get(new Text(ECR + image)).getClass().getSimpleName())
                .isEqualTo(fact);
        assertThat(aws.operations()).containsOnlyOnce("DescribeImages");
    }

    @Test
    void afterEcrHasFailedToAnswerItIsNotAskedAgain() {
        aws.register(ECR + "a:1", ECR + "b:1");
        aws.account.injectNext("DescribeImages", 1, ApiFaults.Kind.THROTTLE);

        assertThat(read().images().values()).hasSize(2).allMatch(Fact.Unknown.class::isInstance);
        assertThat(aws.operations()).containsExactly("DescribeTaskDefinition", "DescribeImages");
    }

    @ParameterizedTest
    @CsvSource({"false, shop:2, Unknown", "true, shop:2, Absent", "false, shop:3, Absent", "false, shop:9, Unknown"})
    void offFargateAnImageThatTheServiceMayRunIsNotAbsent(boolean onFargate, String running, String fact) {
        aws.register(ECR + "a:1");
        aws.register(ECR + "a:1");
        aws.register(ECR + "a:0");
        service = service.withSettings(settings("shop:1", onFargate ? "FARGATE" : "EC2"))
                .withRunningTaskDefinitions(List.of(running));

        assertThat(read().images().get(new Text(ECR + "a:1")).getClass().getSimpleName())
                .isEqualTo(fact);
    }

    @Test
    void imagesAreNotReadForZeroTasks() {
        aws.register(ECR + "a:1");
        service = service.withDesiredCount(0);

        assertThat(read().images()).isEmpty();
    }

    @Test
    void aTaskDefinitionIsReadUnderTheNamesThatATemplateUses() {
        aws.register("nginx");

        Value definition = read().taskDefinition().known().orElseThrow();

        assertThat(definition.place()).isEqualTo(Place.inAws("shop:1"));
        assertThat(definition.get("Status")).hasToString("ACTIVE");
        assertThat(definition.get("ContainerDefinitions").items().get(0).get("Image"))
                .hasToString("nginx");
        assertThat(definition.get("ProxyConfiguration").isAbsent()).isTrue();
    }

    private static Value settings(String taskDefinition, String launchType) {
        Place place = Place.inAws("web");
        return Value.mapping(
                Map.of(
                        "TaskDefinition",
                        Value.of(new Text(taskDefinition), place),
                        "LaunchType",
                        Value.of(new Text(launchType), place)),
                place);
    }

    private Surroundings read() {
        return new LiveSurroundings(aws.calls.ecs(), new EcrImages(aws.calls), aws.log::add).read(service, "us-east-1");
    }
}
