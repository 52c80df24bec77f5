package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

/** A read or list gets no callback, and a failed read fails whatever refers to the resource. So both try again. */
public abstract class ReadRetryContract {
    protected abstract Account account();

    /** The ECS operation that reads the resource. */
    protected abstract String describeOperation();

    protected abstract void createByHand();

    /** The resource that {@link #createByHand} makes, as imported. */
    protected abstract ResourceDriver imported();

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "SERVER_ERROR", "DROPPED_CONNECTION"})
    void aReadOutlastsPassingFaults(ApiFaults.Kind fault) {
        ResourceDriver resource = justCreated();
        account().injectNext(describeOperation(), 2, fault);

        succeeded(resource.read());
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "SERVER_ERROR", "DROPPED_CONNECTION"})
    void aListOutlastsPassingFaults(ApiFaults.Kind fault) {
        ResourceDriver resource = justCreated();
        account().injectNext("ListClusters", 2, fault);

        assertThat(succeeded(resource.list(null)).models()).hasSize(1);
    }

    @Test
    void aReadLooksAgainWhenAStaleReplyLacksTheResource() {
        appearAfterTwoLooks();

        succeeded(imported().read());

        assertThat(describes()).isEqualTo(3);
    }

    @Test
    void aResourceThatStaysMissingIsNotFoundAfterAFewLooks() {
        failed(imported().read(), "NotFound");

        assertThat(describes()).isEqualTo(4);
    }

    @Test
    void aDeletedResourceIsNotFoundAtOnce() {
        ResourceDriver resource = justCreated();
        succeeded(resource.delete());
        account().clearCalls();

        failed(resource.read(), "NotFound");

        assertThat(describes()).isOne();
    }

    @Test
    void aDenialIsNotRepeated() {
        ResourceDriver resource = justCreated();
        account().clearCalls();
        account().failNext(describeOperation(), 1, new ApiException("AccessDeniedException", "Not allowed"));

        failed(resource.read(), "AccessDenied");

        assertThat(describes()).isOne();
    }

    @Test
    void aDeleteWaitsByCallbackInsteadOfSleeping() {
        ResourceDriver resource = justCreated();
        account().clearCalls();
        account().injectNext(describeOperation(), 2, ApiFaults.Kind.THROTTLE);

        assertThat(resource.startDelete().step().isInProgress()).isTrue();
        assertThat(describes()).isOne();
    }

    protected final void appearAfterTwoLooks() {
        AtomicInteger looks = new AtomicInteger();
        account().listen(exchange -> {
            if (exchange.call().operation().equals(describeOperation()) && looks.incrementAndGet() == 2) {
                createByHand();
            }
        });
    }

    private ResourceDriver justCreated() {
        createByHand();
        return imported();
    }

    private int describes() {
        return EcsJson.calls(account(), describeOperation()).size();
    }
}
