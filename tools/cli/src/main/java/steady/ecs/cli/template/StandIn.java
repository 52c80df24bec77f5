package steady.ecs.cli.template;

/**
 * A value that Steady invented.
 *
 * @param what what it stands in for, such as {@code parameter Mode}
 * @param option the option that gives the real value, such as {@code --parameter Mode=VALUE}; empty if there is none
 */
public record StandIn(String what, String option, String value) {
    String advice() {
        return "the stand-in for " + what + " is a guess"
                + (option.isEmpty() ? ", so write a value in its place to rehearse" : ", so set it with " + option);
    }
}
