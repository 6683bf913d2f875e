package io.reviewloop.ui.cli;

import io.reviewloop.platform.settings.SpellingSuggester;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reports wrong arguments. Picocli's own suggestions compare pairs of letters, and so miss "list" for "lst". */
final class UsageErrorHandler implements CommandLine.IParameterExceptionHandler {
    @Override
    public int handleParseException(ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        var err = new TerminalPrinter(command.getErr(), false);
        // Picocli reports a missing parameter before a mistyped option. To a command that takes settings, none is
        // unknown.
        List<String> unmatched = failure instanceof UnmatchedArgumentException e
                ? e.getUnmatched()
                : command.getCommand() instanceof SettingsCommand ? List.of() : command.getUnmatchedArguments();
        Optional<String> unknown =
                unmatched.stream().findFirst().flatMap(word -> describeUnknown(command.getCommandSpec(), word));
        if (unknown.isPresent()) {
            err.line(unknown.get());
            err.line("See `%s --help`.".formatted(command.getCommandSpec().qualifiedName()));
        } else {
            err.block("", String.valueOf(failure.getMessage()));
            command.usage(command.getErr());
        }
        return ExitCode.USAGE;
    }

    private static Optional<String> describeUnknown(CommandSpec command, String word) {
        if (word.startsWith("-")) {
            // The value is left out, because it may be a secret.
            String option = word.split("=", 2)[0];
            return Optional.of("`%s` has no option %s.%s"
                    .formatted(command.qualifiedName(), option, suggestOption(command, option)));
        }
        return command.subcommands().isEmpty()
                ? Optional.empty()
                : Optional.of("`%s` has no command \"%s\".%s"
                        .formatted(command.qualifiedName(), word, suggestCommand(command, word)));
    }

    /** Returns a question with a space before it, or an empty string if no option is similar. */
    static String suggestOption(CommandSpec command, String option) {
        List<String> names = Stream.concat(
                        command.optionsMap().keySet().stream(), command.negatedOptionsMap().keySet().stream())
                .filter(name -> name.startsWith("--"))
                .toList();
        return didYouMean(SpellingSuggester.findSimilar(option, names));
    }

    private static String suggestCommand(CommandSpec command, String word) {
        List<String> similar =
                SpellingSuggester.findSimilar(word, command.subcommands().keySet());
        List<String> nested = command.subcommands().entrySet().stream()
                .filter(parent -> parent.getValue().getSubcommands().containsKey(word))
                .map(parent -> parent.getKey() + " " + word)
                .toList();
        return similar.isEmpty() && nested.isEmpty()
                ? suggestOption(command, word)
                : didYouMean(nested.isEmpty() ? similar : nested);
    }

    private static String didYouMean(List<String> names) {
        return names.isEmpty() ? "" : " Did you mean `%s`?".formatted(String.join("` or `", names));
    }
}
