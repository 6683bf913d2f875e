package io.reviewloop.ui.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = {
            "Prints a script that completes commands, options and their values in bash and zsh.",
            "Load it with: eval \"$(reviewloop completion)\""
        })
final class CompletionCommand extends BaseCommand {
    /** The line in which picocli lists an enum's constants. The help and the docs write them in kebab case. */
    private static final Pattern CONSTANTS = Pattern.compile("(?<=_args=\\()[A-Z_\" ]+(?=\\))");

    /**
     * These lines of picocli's script stop file names from completing after an option, print errors under zsh's eval,
     * or change how zsh completes the person's own aliases.
     */
    private static final Pattern UNWANTED_LINES = Pattern.compile(
            "(?m)^ *(.*compopt \\+o default|alias compopt=.*|setopt COMPLETE_ALIASES|# Make alias .*)\\R");

    enum Shell {
        BASH,
        ZSH
    }

    @Parameters(arity = "0..1", paramLabel = "bash|zsh", description = "The shell. Both get the same script.")
    @SuppressWarnings("UnusedVariable") // People expect to name their shell, and one that is not supported is an error.
    private Shell shell = Shell.BASH;

    @Override
    int execute() {
        String script = UNWANTED_LINES
                .matcher(AutoComplete.bash(spec.root().name(), spec.root().commandLine()))
                .replaceAll("");
        out.block(
                "",
                CONSTANTS
                        .matcher(script)
                        .replaceAll(found -> Matcher.quoteReplacement(OptionConverters.toKebabCase(found.group()))));
        return ExitCode.OK;
    }
}
