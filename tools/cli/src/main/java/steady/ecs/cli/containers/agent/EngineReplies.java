package steady.ecs.cli.containers.agent;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Brings the engine's replies from its threads to the one that polls, so that only that one changes a task. */
final class EngineReplies {
    private final Queue<Runnable> arrived = new ConcurrentLinkedQueue<>();

    @SuppressWarnings("FutureReturnValueIgnored") // The failure is thrown by handleArrived.
    <T> void when(CompletableFuture<T> reply, Consumer<T> handler) {
        reply.whenComplete((result, failure) -> arrived.add(() -> handler.accept(reply.join())));
    }

    void handleArrived() {
        try {
            for (Runnable next = arrived.poll(); next != null; next = arrived.poll()) {
                next.run();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof ContainersFailedException failure ? failure : e;
        }
    }
}
