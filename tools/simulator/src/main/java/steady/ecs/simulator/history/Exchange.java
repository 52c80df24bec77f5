package steady.ecs.simulator.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import steady.ecs.simulator.scenario.ApiFaults;

/**
 * A call with its fault and its result, which the account does not store. See {@code Account.listen}.
 *
 * @param apiFault the API fault picked for it; a stale read still shows the present if nothing older is known
 * @param result what the caller received, unless that was an error or nothing
 */
public record Exchange(Call call, Optional<ApiFaults.Kind> apiFault, Optional<JsonNode> result) {}
