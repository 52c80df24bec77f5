package steady.ecs.core.check.network;

import java.util.Locale;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/**
 * The protocol and ports that a security group's rule or a network ACL's entry is about.
 *
 * @param protocol a name or a number; -1 for all
 */
public record Traffic(Text protocol, Ports ports) {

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
