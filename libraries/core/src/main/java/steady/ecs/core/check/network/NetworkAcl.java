package steady.ecs.core.check.network;

import java.util.Comparator;
import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** A network ACL. It keeps no state, so a reply needs an entry of its own. */
public record NetworkAcl(Place place, Members<Entry> inbound, Members<Entry> outbound) {
    /** An entry for IPv4. */
    public record Entry(Value number, Answer allows, Traffic traffic, Text block) {}

    /** The matching entry with the lowest number decides, and no match denies. */
    static Answer allow(Members<Entry> entries, Peer peer, Ports ports) {
        List<Member<Entry>> lastFirst = entries.all().stream()
                .sorted(Comparator.comparingInt(
                        entry -> -entry.value().number().wholeNumber().orElse(0)))
                .toList();
        List<Ports> ranges =
                lastFirst.stream().map(entry -> entry.value().traffic().ports()).toList();
        Answer answer = ports.forAll(ranges, port -> {
            Answer allowed = Answer.NO;
            for (Member<Entry> member : lastFirst) {
                Entry entry = member.value();
                Answer decides = member.belongs()
                        .and(entry.traffic().includesTcp(port))
                        .and(peer.isInBlock().apply(entry.block()))
                        .and(entry.number().isNumberThat(any -> true));
                allowed = decides.choose(entry.allows(), allowed);
            }
            return allowed;
        });
        return entries.hasOthers().isNo() ? answer : entries.hasOthers();
    }
}
