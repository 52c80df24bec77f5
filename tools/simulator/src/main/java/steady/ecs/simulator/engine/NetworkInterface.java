package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.support.Json;

/** The network interface of a task in awsvpc mode. Its ids and address derive from the task's id. */
record NetworkInterface(Task task) {
    static Optional<NetworkInterface> of(Task task) {
        return Optional.of(new NetworkInterface(task))
                .filter(any -> task.definition().isAwsvpc());
    }

    /** As the task lists it. */
    JsonNode attachment() {
        ObjectNode view = Json.object()
                .put("id", attachmentId())
                .put("type", "ElasticNetworkInterface")
                .put("status", status());
        ArrayNode details = view.putArray("details");
        subnet().ifPresent(subnet -> details.addObject().put("name", "subnetId").put("value", subnet));
        details.addObject().put("name", "networkInterfaceId").put("value", "eni-" + task.id.substring(0, 17));
        details.addObject().put("name", "privateIPv4Address").put("value", address());
        return view;
    }

    /** As each of the task's containers lists it. */
    JsonNode summary() {
        return Json.object().put("attachmentId", attachmentId()).put("privateIpv4Address", address());
    }

    private String attachmentId() {
        return task.id.replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
    }

    private String status() {
        return switch (task.status()) {
            case PROVISIONING -> "ATTACHING";
            case STOPPED -> "DELETED";
            default -> "ATTACHED";
        };
    }

    /** Subnets are not modelled, so each zone stands for one of those that the task may use. */
    private Optional<String> subnet() {
        List<String> subnets =
                Json.texts(task.settings().json().at("/networkConfiguration/awsvpcConfiguration/subnets")).stream()
                        .sorted()
                        .toList();
        int zone = task.zone.charAt(task.zone.length() - 1) - 'a';
        return subnets.isEmpty() ? Optional.empty() : Optional.of(subnets.get(zone % subnets.size()));
    }

    String address() {
        return "10.0." + Integer.parseInt(task.id, 0, 2, 16) + "." + Integer.parseInt(task.id, 2, 4, 16);
    }
}
