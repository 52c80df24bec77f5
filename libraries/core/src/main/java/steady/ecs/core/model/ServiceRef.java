package steady.ecs.core.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Identifies a service. A name alone does not, since other clusters may have a service of that name. */
public record ServiceRef(String cluster, String name) {
    /** The most services that one DescribeServices call takes. */
    private static final int BATCH_SIZE = 10;

    /** Empty for text that is no service's ARN, and for the old format, which names no cluster. */
    public static Optional<ServiceRef> ofArn(String arn) {
        String[] parts = arn.split("/", -1);
        return parts.length == 3 && parts[0].matches("arn:[^:]+:ecs:[^:]+:[^:]+:service")
                ? Optional.of(new ServiceRef(parts[1], parts[2]))
                : Optional.empty();
    }

    /** Groups services into those that can be read together. */
    public static List<List<ServiceRef>> inBatches(List<ServiceRef> services) {
        List<List<ServiceRef>> batches = new ArrayList<>();
        Map<String, List<ServiceRef>> open = new HashMap<>();
        for (ServiceRef service : services) {
            List<ServiceRef> batch = open.get(service.cluster);
            if (batch == null || batch.size() == BATCH_SIZE) {
                batch = new ArrayList<>();
                batches.add(batch);
                open.put(service.cluster, batch);
            }
            batch.add(service);
        }
        return batches;
    }

    @Override
    public String toString() {
        return name + " in cluster " + cluster;
    }
}
