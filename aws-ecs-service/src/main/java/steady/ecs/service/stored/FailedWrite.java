package steady.ecs.service.stored;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Property;
import steady.ecs.service.model.ServiceProperties;

/**
 * What the steady:update tag says that a failed update sent to ECS.
 *
 * @param paths none if it never wrote
 * @param deployment the deployment that it started, where no property shows that. Otherwise an empty string
 * @param byEarlierTemplate whether the write was an earlier update's, which was not rolled back either
 */
public record FailedWrite(List<String> paths, String deployment, boolean byEarlierTemplate) {
    public static final FailedWrite NONE = new FailedWrite(List.of(), "", false);

    /** Takes a history that is kept. */
    public static FailedWrite of(UpdateHistory history, JsonNode failedTemplate) {
        Optional<LastUpdate> own = history.updateTo(failedTemplate);
        return own.or(history::unfinished)
                .map(update -> new FailedWrite(
                        ServiceProperties.tracked().stream()
                                .filter(update::hasSent)
                                .map(Property::path)
                                .toList(),
                        update.deployment(),
                        own.isEmpty()))
                .orElse(NONE);
    }
}
