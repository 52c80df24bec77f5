package steady.ecs.provider.handler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The constructor hides a warm-up's failure, so these run one directly. It is in this package to be able to. */
public abstract class WarmUpContract {
    private final ByteArrayOutputStream reply = new ByteArrayOutputStream();

    protected abstract ResourceEntryPoint<?, ?> entryPoint();

    protected abstract SampleRead sample();

    /** No endpoint knows the sample's resource, so none can have answered. */
    @Test
    void theSampleIsReadToTheEndFromMemory() {
        entryPoint().warmUp(sample(), () -> {}, reply);

        assertThat(reply.toString(UTF_8)).contains("\"status\":\"SUCCESS\"", "resourceModel");
    }

    @Test
    void itCanBeStoppedAtEachOfItsChecks() {
        AtomicInteger checks = new AtomicInteger();
        entryPoint().warmUp(sample(), checks::incrementAndGet, new ByteArrayOutputStream());
        assertThat(checks).hasValueGreaterThanOrEqualTo(5);

        for (int passed = 0; passed < checks.get(); passed++) {
            AtomicInteger left = new AtomicInteger(passed);
            Runnable check = () -> {
                if (left.getAndDecrement() <= 0) {
                    throw new IllegalStateException("late");
                }
            };

            assertThatThrownBy(() -> entryPoint().warmUp(sample(), check, reply))
                    .hasMessage("late");
            assertThat(reply.size()).isZero();
        }
    }
}
