package steady.ecs.cli.check;

import java.io.PrintWriter;

/** One of the output formats of {@code steady check}. */
interface Report {
    void print(Findings findings, PrintWriter out);
}
