package io.reviewloop.ui.cli;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The arguments of a command that accepts the service's settings, split into {@code --setting=value} options and
 * operands.
 */
record CommandArguments(List<String> operands, List<String> settings) {
    /** The options that are accepted. Spring would silently ignore any other option. */
    private static final Pattern SETTING = Pattern.compile("(?s)--(?:[\\w-]+\\.[^=\\s]+=.*|debug|trace)");

    static CommandArguments of(List<String> words) {
        return new CommandArguments(
                words.stream().filter(word -> !word.startsWith("-")).toList(),
                words.stream().filter(word -> word.startsWith("-")).toList());
    }

    Optional<String> validateSettings() {
        return settings.stream()
                .filter(SETTING.asMatchPredicate().negate())
                .findFirst()
                .map(setting ->
                        "%s is not a setting. Write its whole name and its value as one word, such as --reviewloop.max-rounds=10."
                                .formatted(setting.split("=", 2)[0]));
    }

    /** Returns the error for a malformed setting, or else {@code remedy} if there are too few or too many operands. */
    Optional<String> validate(int minOperands, int maxOperands, String remedy) {
        boolean hasValidCount = operands.size() >= minOperands && operands.size() <= maxOperands;
        return validateSettings().or(() -> hasValidCount ? Optional.empty() : Optional.of(remedy));
    }
}
