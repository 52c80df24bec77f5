package steady.ecs.cli;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import steady.ecs.cli.check.CheckCommand;
import steady.ecs.cli.lambda.PrivateTempFolder;
import steady.ecs.cli.migrate.MigrateCommand;
import steady.ecs.cli.register.RegisterCommand;
import steady.ecs.cli.rehearse.RehearseCommand;
import steady.ecs.cli.serve.ServeCommand;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.support.FileErrors;
import steady.ecs.cli.support.PlainText;
import steady.ecs.cli.watch.WatchCommand;
import steady.ecs.cli.why.WhyCommand;

/** The {@code steady} command. Subcommands print through {@code spec.commandLine().getOut()} and return the exit code. */
@Command(
        name = "steady",
        description = "CloudFormation types for Amazon ECS that fail fast and say why.",
        mixinStandardHelpOptions = true,
        versionProvider = Steady.Version.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND")
public final class Steady {
    private static final List<String> COMMANDS =
            List.of("rehearse", "migrate", "check", "watch", "why", "serve", "register", "completion", "help");
    private static final List<String> ABOUT_ALL_COMMANDS = List.of("completion", "help");

    private Steady() {}

    public static void main(String[] args) {
        PrivateTempFolder.removeOnExit();
        StandardOutput stdout = new StandardOutput();
        System.setOut(new PrintStream(stdout, true, StandardCharsets.UTF_8));
        System.exit(run(
                new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8), true),
                new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8), true),
                stdout::failure,
                args));
    }

    /** Runs the command and returns its exit code. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, Optional::empty, args);
    }

    /** Writers never throw, so without this check a script would carry on with half a template or no report. */
    private static int run(
            PrintWriter out, PrintWriter err, Supplier<Optional<IOException>> outputFailure, String... args) {
        int exitCode = execute(out, err, args);
        if (out.checkError() || outputFailure.get().isPresent()) {
            IOException failure = outputFailure.get().orElseGet(() -> new IOException("the stream failed"));
            exitCode = Math.max(exitCode, report(FileErrors.cannotWrite("standard output", failure), err));
        }
        err.flush();
        return exitCode;
    }

    private static int execute(PrintWriter out, PrintWriter err, String... args) {
        CommandLine steady = commandLine(args)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, arguments) -> refuse(e))
                .setExecutionExceptionHandler((e, command, parsed) -> report(e, err));
        try {
            return steady.execute(args);
        } catch (VirtualMachineError | LinkageError e) {
            // Picocli lets these through, and the JVM would then exit as if a deployment had failed.
            return report(e, err);
        }
    }

    /** Building a subcommand loads its classes, so only the one that is asked for is built. */
    private static CommandLine commandLine(String... args) {
        boolean isOneEnough = args.length > 0 && COMMANDS.contains(args[0]) && !ABOUT_ALL_COMMANDS.contains(args[0]);
        CommandLine steady = new CommandLine(new Steady());
        for (String name : isOneEnough ? List.of(args[0]) : COMMANDS) {
            steady.addSubcommand(subcommand(name));
        }
        return steady;
    }

    private static Object subcommand(String name) {
        return switch (name) {
            case "check" -> new CheckCommand();
            case "rehearse" -> new RehearseCommand();
            case "migrate" -> new MigrateCommand();
            case "watch" -> new WatchCommand();
            case "why" -> new WhyCommand();
            case "serve" -> new ServeCommand();
            case "register" -> new RegisterCommand();
            case "completion" -> new CompletionCommand();
            case "help" -> new CommandLine.HelpCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static int refuse(CommandLine.ParameterException e) {
        CommandLine command = e.getCommandLine();
        if (command.getParent() == null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(command.getErr());
            return ExitCode.BAD_INPUT;
        }
        String help = command.getCommandSpec().qualifiedName() + " --help";
        String cause = e.getMessage().replaceFirst("^Error: ", "").replace("option option", "option");
        if (e instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && command.getParent() == null) {
            cause = "There is no command named " + unmatched.getUnmatched().get(0) + ", only "
                    + String.join(", ", command.getSubcommands().keySet());
        }
        return badInput(cause + " (see '" + help + "')", command.getErr());
    }

    private static int report(Throwable e, PrintWriter err) {
        if (e instanceof BadInputException) {
            return badInput(e.getMessage(), err);
        }
        err.println("steady: internal error");
        e.printStackTrace(err);
        return ExitCode.INTERNAL_ERROR;
    }

    private static int badInput(String message, PrintWriter err) {
        err.println("steady: " + PlainText.of(message.strip().replaceAll("\\s*\\R\\s*", " ")));
        return ExitCode.BAD_INPUT;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Steady.class.getPackage().getImplementationVersion();
            return new String[] {"steady " + (version == null ? "(unpackaged)" : version)};
        }
    }
}
