package io.reviewloop.ui.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Unmatched;

/** The base class of commands that take the service's settings, as {@code --setting=value}. */
abstract class SettingsCommand extends BaseCommand {
    /** Spring would silently ignore any other argument. */
    private static final Pattern SETTING = Pattern.compile("(?s)--(?:[\\w-]+\\.[^=\\s]+=.*|debug|trace)");

    @Unmatched
    private List<String> unmatched = new ArrayList<>();

    abstract int run(List<String> settings);

    @Override
    final int execute() {
        for (String argument : unmatched) {
            // Neither message quotes a value, which may be a secret.
            if (!argument.startsWith("-")) {
                return usageError("There are too many arguments. Add --help to see what the command takes.");
            }
            if (!SETTING.matcher(argument).matches()) {
                String name = argument.split("=", 2)[0];
                String suggestion = UsageErrorHandler.suggestOption(spec, name);
                return usageError(
                        suggestion.isEmpty()
                                ? "%s is not a setting. Write its whole name and its value as one word, such as --reviewloop.max-rounds=10."
                                        .formatted(name)
                                : "%s is neither an option nor a setting.%s".formatted(name, suggestion));
            }
        }
        return run(unmatched);
    }
}
