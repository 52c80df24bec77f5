package steady.ecs.core.aws;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A part of a listing. The token next continues it, and is null at its end. */
public record Page(List<String> arns, String next) {
    /** The most that one List call returns, and that one DescribeTasks call takes. */
    public static final int SIZE = 100;

    private static final int SPARE_CALLS = 3;

    public boolean isLast() {
        return next == null;
    }

    /** Lists from a token until there are enough or no more, in a bounded number of calls, since pages can be short. */
    public static Page collect(String from, int enough, Function<String, Page> fetch) {
        List<String> arns = new ArrayList<>();
        String next = from;
        for (int calls = 0; calls < enough / SIZE + SPARE_CALLS; calls++) {
            Page page = fetch.apply(next);
            arns.addAll(page.arns());
            next = page.next();
            if (next == null || arns.size() >= enough) {
                break;
            }
        }
        return new Page(arns, next);
    }

    /** Splits items into the batches that a call accepts. */
    public static <T> List<List<T>> batches(List<T> items, int size) {
        List<List<T>> batches = new ArrayList<>();
        for (int from = 0; from < items.size(); from += size) {
            batches.add(items.subList(from, Math.min(items.size(), from + size)));
        }
        return batches;
    }
}
