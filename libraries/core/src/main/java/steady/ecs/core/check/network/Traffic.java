package steady.ecs.core.check.network;

import java.util.Locale;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * The protocol and ports that a security group's rule or a network ACL's entry is about.
 *
 * @param protocol a name or a number; -1 for all
 */
public record Traffic(Text protocol, Ports ports) {

    /** A missing port, or one of -1, leaves the range open at that end. */
    public static Traffic of(Value protocol, Value from, Value to) {
        Text last = to.is("-1").isYes() ? new Text("65535") : to.or("65535").text();
        return new Traffic(protocol.text(), new Ports(from.or("0").text(), last));
    }

    Answer includesTcp(Text port) {
        if (!protocol.isKnown()) {
            return Answer.unknown(protocol.needs());
        }
        return switch (protocol.encoded().toLowerCase(Locale.ROOT)) {
            case "-1", "all" -> Answer.YES;
            case "tcp", "6" -> ports.contains(port);
            default -> Answer.NO;
        };
    }
}
