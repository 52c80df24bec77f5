package steady.ecs.simulator.wire;

import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;

/** An account, as far as the wire is concerned. */
public record CallHandler(Supplier<Instant> clock, Function<ApiRequest, ApiResponse> calls) {}
