package io.reviewloop.worker;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.Language;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Lists the lines that a pull request adds or changes, with the numbers by which a fixer can refer to them. */
public final class ChangedLineListing {
    private static final int MAX_LISTING_LENGTH = 30_000;
    private static final int MAX_RANGES_LENGTH = 5_000;
    private static final int MAX_LINE_LENGTH = 200;

    private ChangedLineListing() {}

    /**
     * The files of the findings come first, then others in their language. What does not fit gets only its ranges.
     *
     * @param otherFindings the locations that another fixer or a person deals with, or that were declined
     */
    public static String of(List<FileDiff> pullRequest, Set<String> findingPaths, List<String> otherFindings) {
        var languages = findingPaths.stream().map(Language::ofExtension).toList();
        var listing = new StringBuilder();
        List<String> omitted = new ArrayList<>();
        pullRequest.stream()
                .filter(file -> !file.addedLines().isEmpty())
                .sorted(Comparator.comparing((FileDiff file) -> !findingPaths.contains(file.path()))
                        .thenComparing(file -> !languages.contains(Language.ofExtension(file.path()))))
                .forEach(file -> {
                    String lines = file.addedLines().entrySet().stream()
                            .filter(line -> !line.getValue().isBlank())
                            .map(line -> line.getKey() + ": " + TextFormat.truncate(line.getValue(), MAX_LINE_LENGTH))
                            .collect(joining("\n", file.path() + "\n", "\n\n"));
                    if (listing.length() + lines.length() <= MAX_LISTING_LENGTH) {
                        listing.append(lines);
                    } else {
                        omitted.add(
                                file.path() + ": " + ranges(file.addedLines().keySet()));
                    }
                });
        if (!otherFindings.isEmpty()) {
            listing.append("Other findings are about these places:\n")
                    .append(TextFormat.truncate(String.join("\n", otherFindings), MAX_RANGES_LENGTH))
                    .append("\n\n");
        }
        if (!omitted.isEmpty()) {
            listing.append("There was no room for these changed lines, so search the files:\n")
                    .append(TextFormat.truncate(String.join("\n", omitted), MAX_RANGES_LENGTH));
        }
        return listing.toString().strip();
    }

    private static String ranges(Set<Integer> lines) {
        var text = new StringBuilder();
        for (int line : lines) {
            if (!lines.contains(line - 1)) {
                text.append(text.isEmpty() ? "" : ", ").append(line);
            } else if (!lines.contains(line + 1)) {
                text.append('-').append(line);
            }
        }
        return text.toString();
    }
}
