package steady.ecs.core.check.network;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/** One TCP port, or a range from which one will be picked. */
public record Ports(Text first, Text last) {
    public static final Ports HTTPS = of(443);
    public static final Ports NFS = of(2049);

    /** An NFS client may take a privileged port for its own. */
    public static final Ports ANY = between(1, 65535);

    /** Linux takes a connection's own port from this range, and Docker a dynamic host port. */
    public static final Ports EPHEMERAL = between(32768, 60999);

    /** A NAT gateway or a load balancer takes a connection's own port from this range. */
    public static final Ports UNPRIVILEGED = between(1024, 65535);

    public static Ports of(Text port) {
        return new Ports(port, port);
    }

    private static Ports of(int port) {
        return between(port, port);
    }

    private static Ports between(int first, int last) {
        return new Ports(new Text(String.valueOf(first)), new Text(String.valueOf(last)));
    }

    Answer contains(Text port) {
        OptionalInt number = port.wholeNumber();
        int lowest = number.orElse(1);
        int highest = number.orElse(65535);
        if (first.equals(port)
                || last.equals(port)
                || (first.wholeNumber().orElse(65536) <= lowest
                        && highest <= last.wholeNumber().orElse(-1))) {
            return Answer.YES;
        }
        boolean isOutside =
                highest < first.wholeNumber().orElse(0) || last.wholeNumber().orElse(65535) < lowest;
        return isOutside
                ? Answer.NO
                : Answer.unknown(new Text(first.encoded() + last.encoded() + port.encoded()).needs());
    }

    /**
     * The answer for every one of these ports. It is unknown if they differ, since any may be picked.
     *
     * @param ranges the answer changes only at the ends of these
     */
    Answer forAll(List<Ports> ranges, Function<Text, Answer> question) {
        List<Answer> answers = Stream.concat(Stream.of(first), ranges.stream().flatMap(Ports::boundaries))
                .filter(port -> contains(port).isYes())
                .distinct()
                .map(question)
                .toList();
        return Unanimous.of(answers, "the port that is picked from " + first + "-" + last);
    }

    private Stream<Text> boundaries() {
        return IntStream.concat(
                        first.wholeNumber().stream(),
                        last.wholeNumber().stream().map(port -> port + 1))
                .mapToObj(port -> new Text(String.valueOf(port)));
    }

    @Override
    public String toString() {
        return first.equals(last) ? "port " + first : "ports " + first + "-" + last;
    }
}
