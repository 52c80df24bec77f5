package steady.ecs.service.stored;

import java.time.Instant;
import steady.ecs.provider.handler.CallbackTimer;

/** What a delete stores between invocations. */
public final class DeleteFacts {
    /** When the delete began. A service that was created later is someone else's. */
    public Instant beganAt;

    /** From this time on the service launches no tasks, so a later task under its name belongs to another service. */
    public Instant launchesEndedAt;

    /** How long reads have shown no active service. */
    public CallbackTimer secondLook = new CallbackTimer();

    /** How long reads have shown the service since its delete. */
    public CallbackTimer draining = new CallbackTimer();

    /** How long DeleteService has not found a service that reads show. */
    public CallbackTimer unseen = new CallbackTimer();

    /** How long reads have not shown a service that ECS has. */
    public CallbackTimer hidden = new CallbackTimer();

    /** Whether the service has been found to be this stack's. */
    public boolean isOurs;

    /** How long the look-up of the stack's events has been retried. */
    public CallbackTimer lookUp = new CallbackTimer();

    /** Whether there was a service, or a task of one, to delete. */
    public boolean found;

    /** Whether ECS has accepted our DeleteService. */
    public boolean requested;

    /** Null while nothing suggests that the service has had a pre-deploy task. */
    public PreDeploySearch preDeployTasks;

    public ListPosition place = new ListPosition();

    /** How many passes over the tasks in a row have found none left. */
    public int cleanPasses;

    /** How far a pass over the service's tasks has got. */
    public static final class ListPosition {
        public boolean pastRunning;
        public String cursor;

        /** Whether to list the whole cluster, because ECS no longer knows the service. */
        public boolean wholeCluster;
    }
}
