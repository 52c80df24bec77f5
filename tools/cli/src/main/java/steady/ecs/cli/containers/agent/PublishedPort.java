package steady.ecs.cli.containers.agent;

/** A container's port, and the address on loopback that leads to it. */
public record PublishedPort(String container, int port, String address) {
    static PublishedPort of(String container, int port, int published) {
        return new PublishedPort(container, port, "127.0.0.1:" + published);
    }

    @Override
    public String toString() {
        return "Port " + port + " of " + container + " is at " + address;
    }
}
