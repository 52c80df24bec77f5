package steady.ecs.cli.serve;

import inet.ipaddr.HostName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.simulator.EmbeddedEcs;

/** Another address for the embedded ECS, as {@code --ecs-listen} gives it. */
record ListenAddress(InetAddress address, int port) {
    static final int MAX_PORT = 65_535;

    private static final Pattern FORM = Pattern.compile("(.+):(\\d{1,5})");

    /** A name is refused, so that nothing is looked up and it is plain who can reach the port. */
    static ListenAddress parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (parts.matches() && Integer.parseInt(parts.group(2)) <= MAX_PORT) {
            HostName host = new HostName(parts.group(1).equals("localhost") ? "127.0.0.1" : parts.group(1));
            if (host.isAddress() && !host.asAddress().isMultiple() && host.getPort() == null) {
                return new ListenAddress(host.asAddress().toInetAddress(), Integer.parseInt(parts.group(2)));
            }
        }
        throw new BadInputException("--ecs-listen takes an IP address and a port, such as 0.0.0.0:4566, not " + text);
    }

    /** Listens here, and says where that is and who can reach it. */
    String serve(EmbeddedEcs ecs) {
        try {
            int taken = ecs.alsoListenOn(new InetSocketAddress(address, port));
            return "http://" + new HostName(new HostName(address).asAddress(), taken).toNormalizedString()
                    + (address.isLoopbackAddress() ? "" : " (other machines may reach this)");
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot listen on port " + port + " of " + address.getHostAddress() + ": " + e.getMessage()
                            + ". Give --ecs-listen an address of this machine, and a free port that is not --port's.",
                    e);
        }
    }
}
