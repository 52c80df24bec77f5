package steady.ecs.core.check.fact;

import lombok.With;

/**
 * Where something is set, and so where to fix it.
 *
 * @param resource what the user calls the resource: its logical id, or its name or id in AWS
 * @param stack tells apart the stacks that were made from one file
 * @param file empty, with a line of 0, for something that was read from AWS
 */
public record Place(
        String resource, String stack, String file, @With int line) {
    public static Place inAws(String resource) {
        return new Place(resource, "", "", 0);
    }

    /** The resource's name, for a message about another place. It gives the file and line if the file differs. */
    public String seenFrom(Place other) {
        return file.equals(other.file) ? resource : resource + " (" + file + ":" + line + ")";
    }

    @Override
    public String toString() {
        return resource;
    }
}
