package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base class of all commands. Results go to {@code out}, and everything else to {@code err}. */
@SuppressWarnings("NullAway.Init") // Picocli creates the command and injects the spec, and call() sets the rest.
abstract class BaseCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    ProcessContext process;
    CommandBackend backend;
    TerminalPrinter out;
    TerminalPrinter err;

    /** Runs the command and returns its exit status. A {@link Problem} is printed, and gives the status 1. */
    abstract int execute();

    @Override
    public final Integer call() {
        var root = (ReviewLoopCommand) spec.root().userObject();
        process = root.process();
        backend = root.backend();
        out = new TerminalPrinter(process.out(), process.supportsColour());
        err = new TerminalPrinter(process.err(), false);
        try {
            return execute();
        } catch (Problem | CancellationException e) {
            err.block("", String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    final int usageError(String message) {
        err.line(message);
        return ExitCode.USAGE;
    }
}
