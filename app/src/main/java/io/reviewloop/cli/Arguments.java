package io.reviewloop.cli;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The words after a command that takes the service's settings: those {@code --setting=value}, and the rest. */
record Arguments(List<String> operands, List<String> settings) {
    /** Spring would pass over any other option without a word. */
    private static final Pattern SETTING = Pattern.compile("(?s)--(?:[\\w-]+\\.[^=\\s]+=.*|debug|trace)");

    static Arguments of(List<String> words) {
        return new Arguments(
                words.stream().filter(word -> !word.startsWith("-")).toList(),
                words.stream().filter(word -> word.startsWith("-")).toList());
    }

    Optional<String> faultInSettings() {
        return settings.stream()
                .filter(SETTING.asMatchPredicate().negate())
                .findFirst()
                .map(setting ->
                        "%s is not a setting. Write its whole name and its value as one word, such as --reviewloop.max-rounds=10."
                                .formatted(setting.split("=", 2)[0]));
    }

    /** A fault in the settings, or else {@code remedy} if there are too few or too many operands. */
    Optional<String> fault(int fewest, int most, String remedy) {
        boolean fits = operands.size() >= fewest && operands.size() <= most;
        return faultInSettings().or(() -> fits ? Optional.empty() : Optional.of(remedy));
    }
}
