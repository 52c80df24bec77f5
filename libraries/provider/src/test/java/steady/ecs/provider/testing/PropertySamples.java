package steady.ecs.provider.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import steady.ecs.simulator.Account;

/** What the tests that both types share need to know about one of them. */
public interface PropertySamples {
    Handlers handlers();

    /** Prepares an account for the samples, and returns the least template that works there. */
    ObjectNode prepare(Account ecs);

    /** The reset table's paths, and those of the other properties that an update sets as a whole. */
    List<String> resetUnits();

    /** Paths that tests of their own cover, since they have no one field in ECS that an update sets. */
    Set<String> testedApart();

    /** A value for every other updatable path. Each list of objects has one item. */
    ObjectNode first();

    /** Another value for each. */
    ObjectNode second();

    /** Paths that ECS requires although the schema does not. */
    Set<String> needed();

    /** Paths for which ECS takes a single value. */
    Set<String> constant();

    /** The template with whatever its properties need beside them, and without what cannot go together. */
    ObjectNode madeValid(ObjectNode template);

    /** ECS's whole record of the resource. */
    JsonNode describe(Account ecs);

    /** The settings in that record, under ECS's names, in one form where ECS has two for "off". */
    ObjectNode state(Account ecs);

    /** The fields of the state that, as documented, may differ from a fresh create's after this series of templates. */
    List<String> exceptions(List<ObjectNode> history);

    default Schema schema() {
        return new Schema(handlers().type().schema());
    }
}
