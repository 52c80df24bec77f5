package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.testing.ReadRetryContract;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.scenario.ApiFaults;

class ServiceReadRetryTest extends ReadRetryContract {
    private static final String PREFIX = "arn:aws:ecs:us-east-1:123456789012:service/";
    private static final AwsError THROTTLED = new AwsError("ListServices", "ThrottlingException", 400, "Rate exceeded");

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Override
    protected Account account() {
        return fixture.ecs;
    }

    @Override
    protected String describeOperation() {
        return "DescribeServices";
    }

    @Override
    protected void createByHand() {
        fixture.call("CreateService", """
                {cluster: 'prod', serviceName: 'web', taskDefinition: 'shop:1', desiredCount: 0, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}""");
    }

    @Override
    protected ResourceDriver imported() {
        return fixture.web.imported(PREFIX + "prod/web", ServiceFixture.fargate(""));
    }

    @Test
    void theSearchForAShortArnOutlastsThrottlesAndAStaleReply() {
        fixture.ecs.useShortServiceArns(true);
        appearAfterTwoLooks();
        fixture.ecs.injectNext("ListClusters", 2, ApiFaults.Kind.THROTTLE);
        ResourceDriver web = fixture.web.imported(PREFIX + "web", ServiceFixture.fargate(""));

        assertThat(succeeded(web.read()).model().path("Name").asText()).isEqualTo("web");
    }

    @Test
    void anIdentifierThatIsNoArnIsNotFoundWithoutACall() {
        fixture.ecs.clearCalls();

        failed(fixture.web.imported("web", ServiceFixture.fargate("")).read(), "NotFound");

        assertThat(fixture.ecs.calls()).isEmpty();
    }

    @Test
    void aListThatRunsOutOfRetriesHandsOverWhatItHasAndGoesOnFromThere() {
        EcsReader ecs = mock(EcsReader.class);
        when(ecs.clusterArns(null, 1)).thenReturn(new Page(List.of("prod"), null));
        when(ecs.serviceArns("prod", null)).thenReturn(new Page(List.of(PREFIX + "prod/web"), "more"));
        when(ecs.serviceArns("prod", "more"))
                .thenThrow(THROTTLED, THROTTLED)
                .thenReturn(new Page(List.of(PREFIX + "prod/api"), null));

        Reply.Listing first = ListHandler.list(ecs, null);
        assertThatThrownBy(() -> ListHandler.list(ecs, first.nextToken())).isSameAs(THROTTLED);
        Reply.Listing last = ListHandler.list(ecs, first.nextToken());

        assertThat(first.models()).map(model -> model.path("Name").asText()).containsExactly("web");
        assertThat(last.models()).map(model -> model.path("Name").asText()).containsExactly("api");
        assertThat(last.nextToken()).isNull();
    }
}
