package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Place;

/**
 * What blocks a path. The problem and the fix are sentences without their full stops.
 *
 * @param place the thing to fix
 */
public record Obstacle(Place place, String problem, String fix) {
    public Obstacle {
        problem = Character.toUpperCase(problem.charAt(0)) + problem.substring(1);
    }
}
