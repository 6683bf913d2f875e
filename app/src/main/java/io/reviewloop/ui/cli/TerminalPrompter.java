package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks a person at the terminal. If {@code enabled} is false, every question gets its default answer. */
record TerminalPrompter(ProcessContext process, TerminalPrinter out, boolean enabled) {
    String text(String question, String defaultAnswer) {
        if (!enabled) {
            return defaultAnswer;
        }
        out.prompt(question + (defaultAnswer.isEmpty() ? ": " : " [%s]: ".formatted(defaultAnswer)));
        String answer = required(process.readLine());
        return answer.isEmpty() ? defaultAnswer : answer;
    }

    /** Reads a line even if questions are off, so that a script can pipe a key in. */
    String secret(String question) {
        if (process.interactive()) {
            out.prompt(question + " (it is not shown): ");
        }
        return required(process.readSecret());
    }

    /** Accepts an option's number or name, and asks again after any other answer. */
    <E extends Enum<E>> E choose(String question, List<E> options, E defaultOption, Function<E, String> describe) {
        if (!enabled) {
            return defaultOption;
        }
        out.line(TerminalPrinter.Style.BOLD, question);
        options.forEach(option -> out.line(
                "  %d. %-12s %s".formatted(options.indexOf(option) + 1, nameOf(option), describe.apply(option))));
        while (true) {
            String answer = OptionConverters.toKebabCase(text("Choose", nameOf(defaultOption)));
            for (E option : options) {
                if (answer.equals(nameOf(option)) || answer.equals(String.valueOf(options.indexOf(option) + 1))) {
                    return option;
                }
            }
            out.line("Type a number from 1 to %d, or a name from the list.".formatted(options.size()));
        }
    }

    static String nameOf(Enum<?> option) {
        return OptionConverters.toKebabCase(option.name());
    }

    private static String required(Optional<String> line) {
        return line.orElseThrow(() -> Problem.invalid("The input ended before the answer. Run the command again."))
                .strip();
    }
}
