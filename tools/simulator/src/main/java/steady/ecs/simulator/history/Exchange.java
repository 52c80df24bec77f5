package steady.ecs.simulator.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.scenario.ApiFaults;

/**
 * A call with what an account does not keep of it. See {@link Account#listen}.
 *
 * @param trouble what the weather or a script drew for it; a stale read may still find nothing older to show
 * @param result what the caller received, unless that was an error or nothing
 */
public record Exchange(Call call, Optional<ApiFaults.Kind> trouble, Optional<JsonNode> result) {}
