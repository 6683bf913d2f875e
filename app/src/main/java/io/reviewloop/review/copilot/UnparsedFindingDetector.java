package io.reviewloop.review.copilot;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the lines outside any list of findings that look like a finding, a count of findings or a warning. */
final class UnparsedFindingDetector {
    private static final Pattern LOCATION =
            Pattern.compile("\\*\\*[^*]+:\\d+(?:-\\d+)?\\*\\*|`[^`]+\\.\\w+:\\d+(?:-\\d+)?`");
    private static final Pattern COUNT = Pattern.compile(
            "\\*\\*[^*]+:\\*\\* [1-9]\\d{0,2}(?: new)?|\\*\\*[1-9]\\d{0,2} [^*]+\\*\\*:?|\\*\\*[^*]+ \\([1-9]\\d{0,2}\\):?\\*\\*:?");
    private static final String PARTS =
            "(?:(?:unit |integration )?tests?|test (?:cases?|files?)|files?|lines?|commits?|functions?|methods?"
                    + "|class(?:es)?|modules?|packages?|endpoints?|migrations?|dependenc(?:y|ies))";
    private static final String CHANGED = "(?:new|added|changed|modified|updated|removed|deleted|renamed)";

    /** The words of a count of what the pull request changes. Any other label may be a new name for findings. */
    private static final Pattern CHANGES_LABEL =
            Pattern.compile("(?i)" + PARTS + " " + CHANGED + "|" + CHANGED + " " + PARTS + "|tests|commits");

    private static final Pattern SEVERITY = Pattern.compile("alt=\"\\w+ severity\"");
    private static final Pattern WARNING = Pattern.compile("> ?\\[!(?:WARNING|CAUTION|IMPORTANT)]");

    /** A severity label or a count of votes, in a form that {@link VoteTagParser} does not parse. */
    private static final Pattern OTHER_TAG = Pattern.compile("\\*\\*(?:Critical|Moderate|Nit)(?::\\*\\*|\\*\\*:)"
            + "|(?i:\\b(?:critical|moderate|nit)\\b.{0,20}\\b\\d{1,3} votes?\\b)"
            + "|\\b\\d{1,3} votes?(?::?\\*\\*|\\)[.| ]*+$)");

    private static final Pattern VOTES_COLUMN = Pattern.compile("\\| *+Votes *+\\|");
    private static final Pattern FINDINGS_LABEL = Pattern.compile(
            "(?i)\\**(?:Findings|(?:Review|Additional|Other|Open|Remaining|Outstanding|Unresolved) (?:finding|issue|concern|comment)s?)[:*]+"
                    + "|Open \\(\\d+\\)|\\d+ open (?:finding|issue)s?");

    private UnparsedFindingDetector() {}

    static Stream<String> findIn(List<ReviewBodyLine> lines) {
        return Stream.concat(lines.stream().filter(UnparsedFindingDetector::looksLikeFinding), listedAsFindings(lines))
                .filter(line -> !line.code() && !ReviewBodyParser.isStatus(line) && !VoteTagParser.canParse(line))
                .map(ReviewBodyLine::content);
    }

    /** The items of a list under a label such as "Review findings:", other than links to threads. */
    private static Stream<ReviewBodyLine> listedAsFindings(List<ReviewBodyLine> lines) {
        return IntStream.range(0, lines.size())
                .filter(i -> !lines.get(i).text().startsWith("  ")
                        && FINDINGS_LABEL.matcher(lines.get(i).plain()).matches())
                .boxed()
                .flatMap(i -> lines.subList(i + 1, lines.size()).stream()
                        .takeWhile(line -> line.isListItem()
                                || line.text().isBlank()
                                || line.text().startsWith("  ")))
                .filter(line -> line.isListItem() && !line.text().startsWith("  ") && !linksToThread(line));
    }

    private static boolean linksToThread(ReviewBodyLine line) {
        return line.text().contains("#discussion_r");
    }

    private static boolean mayCountFindings(ReviewBodyLine line) {
        if (!COUNT.matcher(line.content()).matches()) {
            return false;
        }
        String label = line.content().replaceAll("[*:()\\d\\s]+", " ").strip();
        return !CHANGES_LABEL.matcher(label).matches();
    }

    private static boolean looksLikeFinding(ReviewBodyLine line) {
        // Many lines are blank, and need none of these searches.
        if (line.text().isBlank()) {
            return false;
        }
        return LOCATION.matcher(line.content()).lookingAt()
                || mayCountFindings(line)
                || WARNING.matcher(line.plain()).lookingAt()
                || (SEVERITY.matcher(line.text()).find() && !linksToThread(line))
                || (OTHER_TAG.matcher(line.withoutInlineCode()).find() && !linksToThread(line))
                || VOTES_COLUMN.matcher(line.withoutInlineCode()).find()
                || SkippedFilesParser.isRewordedCount(line);
    }
}
