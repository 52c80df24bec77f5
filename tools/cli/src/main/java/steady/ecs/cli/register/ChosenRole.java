package steady.ecs.cli.register;

import java.util.Optional;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;

/**
 * The role that a type's new version runs as: the present one, changed only as the options say.
 *
 * @param ownRole a role of the user's. Steady then creates none, and the limits do not apply
 * @param earlierLimits those of the role that an earlier run created, if they were read
 * @param replacedRole the user's role that the type leaves for one that Steady creates
 */
record ChosenRole(
        Optional<String> ownRole,
        RoleLimits limits,
        Optional<RoleLimits> earlierLimits,
        Optional<String> replacedRole) {

    static ChosenRole of(ResourceKind kind, RoleOptions options, PresentRoles present) {
        RoleLimits fromDefaults = options.applyTo(RoleLimits.DEFAULTS);
        if (options.ownRole().isPresent() || options.replacesRole()) {
            return new ChosenRole(options.ownRole(), fromDefaults, Optional.empty(), Optional.empty());
        }
        Optional<String> other = present.otherRole(kind);
        if (other.filter(InstallTemplate::isItsRole).isPresent()) {
            throw new BadInputException(
                    kind.typeName() + " was installed by a stack of install.yaml, and runs as " + other.get()
                            + ". Update that stack, or leave it with --replace-role and the limits that you want.");
        }
        if (other.isPresent() && !options.shapesRole()) {
            return new ChosenRole(other, fromDefaults, Optional.empty(), Optional.empty());
        }
        Optional<RoleLimits> earlier = limitsOf(kind, present);
        // A run that failed between the two types has left only the cluster's role, whose prefix was meant for both.
        RoleLimits start =
                earlier.or(() -> limitsOf(ResourceKind.CLUSTER, present)).orElse(RoleLimits.DEFAULTS);
        return new ChosenRole(Optional.empty(), options.applyTo(start), earlier, other);
    }

    private static Optional<RoleLimits> limitsOf(ResourceKind kind, PresentRoles present) {
        return present.roleTemplate(kind).map(template -> new RoleTemplateReader(template).limits(kind));
    }
}
