package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A security group.
 *
 * @param isDefault whether it is the one that comes with a VPC, which is then its place
 * @param egress includes the rule that lets everything out, if the group still has it
 */
public record SecurityGroup(Place place, boolean isDefault, Members<Rule> ingress, Members<Rule> egress) {
    /** Of the block, the group and the prefix list, those that the rule does not name are absent. */
    public record Rule(Traffic traffic, Value block, Value group, Value prefixList) {
        Answer matches(Peer peer, Text port) {
            Answer namesPeer = (block.isAbsent() ? Answer.NO : peer.isInBlock().apply(block.text()))
                    .or(group.isAbsent() ? Answer.NO : peer.isInGroup().apply(group.text()))
                    .or(prefixList.anyItem(id -> Answer.unknown("the addresses in prefix list " + id)));
            return traffic.includesTcp(port).and(namesPeer);
        }
    }

    String name() {
        return (isDefault ? "the default security group of " : "security group ") + place;
    }
}
