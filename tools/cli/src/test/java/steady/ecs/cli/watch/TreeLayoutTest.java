package steady.ecs.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TreeLayoutTest {
    @Test
    void drawsDeploymentsTasksAndTargets() {
        assertThat(new TreeLayout(80, 24, false).lines(List.of(service("web", 2, Item.Health.CHANGING)), "Watching"))
                .map(TreeLayout::withEscapes)
                .containsExactly(
                        "web  2 tasks",
                        "└─ deployment shop:2  in progress",
                        "   ├─ task 0  running",
                        "   │  └─ target 0  healthy",
                        "   └─ task 1  stopped: 終了コード \\u001B[2J exit code 1",
                        "Watching");
    }

    @Test
    void fitsEveryWindow() {
        for (int services : List.of(1, 3, 100)) {
            List<Item> items = IntStream.range(0, services)
                    .mapToObj(each -> service("s" + each, 40, Item.Health.CHANGING))
                    .toList();
            for (int size = 1; size < 60; size += 3) {
                int columns = size + 1;
                assertThat(new TreeLayout(columns, size, true).lines(items, "Watching"))
                        .hasSize(size)
                        .allMatch(line -> line.columnLength() < columns);
            }
        }
    }

    @Test
    void keepsWhatHasFailedWhenItLeavesTheRestOut() {
        List<Item> many = IntStream.range(0, 100)
                .mapToObj(each -> service("s" + each, 2, each == 77 ? Item.Health.BAD : Item.Health.GOOD))
                .toList();

        assertThat(textOf(many, 10)).contains("s77", " not shown");
        assertThat(textOf(List.of(service("web", 40, Item.Health.CHANGING)), 10))
                .contains("task 39  stopped", "task 0  running", " not shown");
    }

    @Test
    void usesColourOnlyIfAsked() {
        List<Item> items = List.of(service("web", 2, Item.Health.BAD));

        assertThat(TreeLayout.withEscapes(
                        new TreeLayout(80, 24, true).lines(items, "").get(0)))
                .contains("\033[", "31m");
        assertThat(new TreeLayout(20, 24, false).lines(items, ""))
                .noneMatch(line -> TreeLayout.withEscapes(line).contains("\033"));
    }

    private static String textOf(List<Item> items, int rows) {
        return new TreeLayout(80, rows, false).lines(items, "Watching").toString();
    }

    /** Its last task has failed. */
    private static Item service(String name, int tasks, Item.Health health) {
        List<Item> children = IntStream.range(0, tasks)
                .mapToObj(each -> each == tasks - 1
                        ? Item.leaf(
                                Item.Kind.TASK,
                                "t" + each,
                                "task " + each,
                                "stopped: 終了コード \033[2J exit code 1",
                                Item.Health.BAD)
                        : new Item(
                                Item.Kind.TASK,
                                "t" + each,
                                "task " + each,
                                "running",
                                Item.Health.GOOD,
                                List.of(Item.leaf(
                                        Item.Kind.TARGET, "g" + each, "target " + each, "healthy", Item.Health.GOOD))))
                .toList();
        return new Item(
                Item.Kind.SERVICE,
                name,
                name,
                tasks + " tasks",
                health,
                List.of(new Item(
                        Item.Kind.DEPLOYMENT,
                        "d",
                        "deployment shop:2",
                        "in progress",
                        Item.Health.CHANGING,
                        children)));
    }
}
