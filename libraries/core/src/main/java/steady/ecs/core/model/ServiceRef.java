package steady.ecs.core.model;

/** Identifies a service. A name alone does not, since other clusters may have a service of that name. */
public record ServiceRef(String cluster, String name) {
    @Override
    public String toString() {
        return name + " in cluster " + cluster;
    }
}
