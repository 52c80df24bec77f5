package steady.ecs.core.check.network;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;

/** Whether a connection can be made. The obstacle is there exactly when it cannot. */
public record Path(Answer isOpen, Optional<Obstacle> obstacle) {
    public static final Path OPEN = new Path(Answer.YES, Optional.empty());

    public Path {
        obstacle = isOpen.isNo() ? Optional.of(obstacle.orElseThrow()) : Optional.empty();
    }

    public static Path openIf(Answer isOpen, Obstacle otherwise) {
        return new Path(isOpen, Optional.of(otherwise));
    }

    public static Path blocked(Obstacle obstacle) {
        return openIf(Answer.NO, obstacle);
    }

    public static Path unknown(String need) {
        return new Path(Answer.unknown(need), Optional.empty());
    }

    /** The path through something. It is open if there is no such thing. */
    public static <T> Path through(Fact<T> fact, Function<T, Path> path) {
        return fact.known().map(path).orElseGet(() -> new Path(fact.exists().not(), Optional.empty()));
    }

    /** Open if one of the ways is, and otherwise blocked as the first is. If there is no way, it is {@code none}. */
    public static <T> Path anyOf(Members<T> ways, Function<T, Path> path, Path none) {
        if (ways.isEmpty().isYes()) {
            return none;
        }
        Members<Path> paths = ways.map(path);
        Optional<Obstacle> first = paths.all().stream()
                .flatMap(way -> way.value().obstacle.stream())
                .findFirst();
        return choose(ways.isEmpty(), none, new Path(paths.anyMatch(Path::isOpen), first));
    }

    /** One of two paths, as the answer chooses. If that is unknown, they must agree. */
    public static Path choose(Answer answer, Path ifYes, Path ifNo) {
        return new Path(answer.choose(ifYes.isOpen, ifNo.isOpen), answer.isYes() ? ifYes.obstacle : ifNo.obstacle);
    }

    /** Both must be open. The first obstacle is the one that is reported. */
    public Path then(Path next) {
        return new Path(isOpen.and(next.isOpen), obstacle.or(next::obstacle));
    }

    public Path or(Path other) {
        return new Path(isOpen.or(other.isOpen), obstacle);
    }

    /** A blocked path is unknown unless it is sure that nothing leads around the obstacle. */
    public Path unless(Answer mayHaveAnotherWay) {
        return new Path(isOpen.or(mayHaveAnotherWay.and(Answer.unknown(mayHaveAnotherWay.needs()))), obstacle);
    }

    public Path mapObstacle(UnaryOperator<Obstacle> change) {
        return new Path(isOpen, obstacle.map(change));
    }
}
