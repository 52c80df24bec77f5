package steady.ecs.cli.check;

import java.util.List;

/**
 * A check that the templates do not settle.
 *
 * @param needs a noun phrase for each thing that would settle it
 */
record OpenCheck(String rule, Location location, List<String> needs) {
    String message() {
        return location.resource() + " needs "
                + (needs.isEmpty() ? "a value that only a deployment gives" : String.join("; ", needs)) + ".";
    }
}
