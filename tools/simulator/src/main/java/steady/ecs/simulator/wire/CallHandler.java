package steady.ecs.simulator.wire;

import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the HTTP endpoint needs of an account: its clock, and a way to call it. */
public record CallHandler(Supplier<Instant> clock, Function<ApiRequest, ApiResponse> calls) {}
