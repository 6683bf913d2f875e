package io.reviewloop.review.copilot;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewReport.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses a review's body. A known phrase counts only as a whole line outside code blocks. */
final class ReviewBodyParser {
    private static final int MAX_OPENING_LENGTH = 4000;
    private static final String NUMBER = "(\\d{1,6})";

    private static final Pattern OVERVIEW = Pattern.compile("(?i)## Pull request overview");
    private static final String NEWER_MARKER = "<!-- ccr-overview-v2 -->";
    private static final Pattern WITH_COLOUR = Pattern.compile("[🟢🟡🔵🔴🟠🟣🟤⚫⚪]\\uFE0F? .+");
    private static final Pattern LEADING_SIGNS = Pattern.compile("^[^\\p{L}\\d]+");
    private static final Map<String, Verdict> VERDICTS = Map.of(
            "Approval recommended", Verdict.APPROVE,
            "Approved", Verdict.APPROVE,
            "Ready to approve", Verdict.APPROVE,
            "Changes recommended", Verdict.CHANGES,
            "Not ready to approve", Verdict.CHANGES,
            "Needs a closer look", Verdict.CLOSER_LOOK);

    private static final Pattern AFTER_OPENING_TEXT =
            Pattern.compile("</?details|<sub>|#{1,6} |---|(?:🧠 )?\\*\\*Review effort");
    private static final Pattern ITALIC_NOTICE = Pattern.compile("\\*[^* ].*\\*");

    /** Formats A and B count the review's own threads. Group 1 holds the count, and is absent for "no". */
    private static final List<Pattern> OWN_THREAD_COUNTS = List.of(
            Pattern.compile(
                    "Copilot reviewed \\d+ out of \\d+ changed files? in this pull request and generated (?:no(?: new)?|"
                            + NUMBER + "(?: new)?) comments?\\."),
            Pattern.compile("- \\*\\*Comments generated:\\*\\* " + NUMBER + "(?: new)?"));

    /** Formats C to E also count the threads that earlier reviews left open. Group 1 holds the counts to add up. */
    private static final List<Pattern> OPEN_THREAD_COUNTS = List.of(
            Pattern.compile("\\*\\*Findings:\\*\\* (?:None|(\\d{1,6}(?: +· +\\d{1,6}){0,9}))"),
            Pattern.compile("Open \\(" + NUMBER + "\\)"),
            Pattern.compile("(?:\\*\\*)?" + NUMBER + " open findings?(?:\\*\\*)?"),
            Pattern.compile("\\*\\*No open issues\\*\\*(?: 🎉)?|(?:\\*\\*)?" + NUMBER + " open issues?(?:\\*\\*)?"));

    private record Count(boolean includesEarlierThreads, int inline) {}

    private ReviewBodyParser() {}

    static ReviewReport read(String body) {
        List<ReviewBodyLine> lines = ReviewBodyLine.split(body);
        return FailureNoticeParser.read(lines).map(ReviewReport.class::cast).orElseGet(() -> parseReview(lines));
    }

    private static ReviewReport parseReview(List<ReviewBodyLine> lines) {
        ReviewBodyFindings findings = ReviewBodyFindings.read(lines);
        List<ReviewBodyLine> prose = lines.stream()
                .filter(line -> !line.code() && !line.text().isBlank())
                .toList();
        // If a body holds several counts, the highest is used, so that the review cannot wrongly look clean.
        Optional<Count> count = prose.stream().flatMap(ReviewBodyParser::counts).max(comparingInt(Count::inline));
        if (count.isEmpty() && !isBareOverview(prose)) {
            return new ReviewReport.Unreadable(findings.entries());
        }
        List<String> unknownParts = new ArrayList<>(findings.unknownParts());
        Verdict verdict = null;
        String openingText = "";
        for (int i = 0; i < lines.size(); i++) {
            String words = verdictIn(lines.get(i)).orElse(null);
            if (words == null) {
                continue;
            }
            if (verdict == null && VERDICTS.containsKey(words)) {
                verdict = VERDICTS.get(words);
                openingText = openingText(lines.subList(i + 1, lines.size()));
            } else {
                unknownParts.add(words);
            }
        }
        return new ReviewReport.Parsed(
                count.map(Count::includesEarlierThreads).orElse(false),
                verdict,
                openingText,
                count.map(Count::inline).orElse(null),
                findings.stated(),
                findings.entries(),
                unknownParts,
                SkippedFilesParser.read(prose).orElse(null));
    }

    /** Returns all the text under the verdict, because any of its paragraphs may name a problem. */
    private static String openingText(List<ReviewBodyLine> afterVerdict) {
        Predicate<ReviewBodyLine> endsText = line -> isStatus(line)
                || AFTER_OPENING_TEXT.matcher(line.text().strip()).lookingAt();
        String text = afterVerdict.stream()
                .takeWhile(line -> line.code() || !endsText.test(line))
                .filter(line ->
                        line.code() || !ITALIC_NOTICE.matcher(line.plain()).matches())
                .map(ReviewBodyLine::text)
                .collect(joining("\n"));
        return TextFormat.truncate(text.strip(), MAX_OPENING_LENGTH);
    }

    static boolean isVerdict(ReviewBodyLine line) {
        return verdictIn(line).isPresent();
    }

    /** Returns the words of a heading that has a verdict's coloured circle, or that is a known verdict. */
    private static Optional<String> verdictIn(ReviewBodyLine line) {
        return line.title().filter(unused -> !line.isSummary()).flatMap(title -> {
            String words = LEADING_SIGNS.matcher(title).replaceFirst("");
            return WITH_COLOUR.matcher(title).matches() || VERDICTS.containsKey(words)
                    ? Optional.of(words)
                    : Optional.empty();
        });
    }

    static boolean isStatus(ReviewBodyLine line) {
        return counts(line).findAny().isPresent();
    }

    /** Only the oldest format may lack a count. A count in unknown wording makes the body unreadable. */
    private static boolean isBareOverview(List<ReviewBodyLine> prose) {
        return prose.stream().anyMatch(line -> OVERVIEW.matcher(line.plain()).matches())
                && prose.stream()
                        .noneMatch(line -> line.text().strip().equals(NEWER_MARKER)
                                || line.plain().startsWith("Copilot reviewed "));
    }

    private static Stream<Count> counts(ReviewBodyLine line) {
        return Stream.concat(OWN_THREAD_COUNTS.stream(), OPEN_THREAD_COUNTS.stream())
                .map(pattern -> pattern.matcher(line.plain()))
                .filter(Matcher::matches)
                .map(match -> new Count(
                        OPEN_THREAD_COUNTS.contains(match.pattern()), sum(requireNonNullElse(match.group(1), "0"))));
    }

    private static int sum(String numbers) {
        return Stream.of(numbers.split(" +· +")).mapToInt(Integer::parseInt).sum();
    }
}
