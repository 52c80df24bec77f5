package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The tagging calls. */
@RequiredArgsConstructor
final class TagCalls {
    private final AccountState state;

    JsonNode tag(ObjectNode request) {
        refuseIf(request.path("tags").isEmpty(), "Tags can not be empty.");
        of(Json.string(request, "resourceArn")).add(request.get("tags"));
        return Json.object();
    }

    JsonNode untag(ObjectNode request) {
        refuseIf(request.path("tagKeys").isEmpty(), "Tag keys can not be empty.");
        of(Json.string(request, "resourceArn")).remove(Json.texts(request.get("tagKeys")));
        return Json.object();
    }

    JsonNode list(ObjectNode request) {
        return Json.object("tags", of(Json.string(request, "resourceArn")).view());
    }

    Tags of(String arn) {
        List<String> path = Arns.path(arn);
        refuseIf(!Arns.isArn(arn) || path.size() < 2, "The ARN provided is invalid.");
        String kind = path.get(0);
        refuseIf(
                path.size() == 2
                        && List.of("service", "task", "container-instance").contains(kind),
                "Long arn format must be used for tagging operations");
        Optional<Tags> tags =
                switch (kind) {
                    case "cluster" -> Optional.of(state.cluster(arn).tags);
                    case "service" ->
                        state.cluster(path.get(1))
                                .findService(arn)
                                .filter(service -> !service.isInactive())
                                .map(TagCalls::ofService);
                    case "task" ->
                        state.cluster(path.get(1))
                                .tasks
                                .find(arn)
                                .filter(task -> task.stoppedAt == 0)
                                .map(task -> task.tags);
                    case "container-instance" ->
                        Optional.ofNullable(
                                        state.cluster(path.get(1)).instancesById.get(Arns.name(arn)))
                                .map(instance -> instance.tags);
                    case "task-definition" -> state.definitions.find(arn).map(definition -> definition.tags);
                    default -> throw invalid("The ARN provided is invalid.");
                };
        return tags.orElseThrow(
                () -> new ApiException("ResourceNotFoundException", "The specified " + kind + " could not be found."));
    }

    private static Tags ofService(Service service) {
        refuseIf(service.hasShortArn(), "Long arn format must be used for tagging operations");
        return service.tags;
    }
}
