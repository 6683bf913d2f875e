package io.reviewloop.review.copilot;

import io.reviewloop.review.ReviewReport.BodyFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses sections with unknown titles, because GitHub renames its lists of findings without notice. Those with
 * {@code unreadTitles} may hold more findings. {@code otherLines} lie outside the sections that yielded entries.
 */
record UnknownReviewSections(List<BodyFinding> entries, List<String> unreadTitles, List<ReviewBodyLine> otherLines) {
    /** The sections that describe the change, or list threads or skipped files. */
    private static final Pattern KNOWN = Pattern.compile(
            "(?i)(?:Pull request|Copilot review) overview|Reviewed changes|Review details|What changed in this PR"
                    + "|File summaries|Show a summary per file|Files not reviewed(?: \\(\\d+\\))?"
                    + "|Open \\(\\d+\\)|\\d+ open (?:finding|issue)s?"
                    + "|Resolved since last review(?: \\(\\d+\\))?|\\d+ resolved since last review");

    private static final Pattern COUNT =
            Pattern.compile("^[^\\p{L}\\d]*+\\d{1,3} |[(\\[]\\d{1,3}(?: \\p{L}+)?[)\\]]|[·:–—] \\d{1,3}$");
    private static final Pattern NAMES_FINDINGS =
            Pattern.compile("(?i)\\b(?:issues|findings|comments|problems|concerns|suggestions):?$");

    /** This is safe only for summaries, which come from Copilot's template. Headings are often prose. */
    private static final Pattern SUMMARY_OF_FINDINGS = Pattern.compile(
            "(?i)(?:^| )[1-9]\\d{0,2}(?: |$)|\\b(?:issue|finding|comment|problem|concern|suggestion)s?\\b");

    private static final Pattern LONE_PATH = Pattern.compile("(?:`|\\*\\*)[\\w./-]+\\.\\w+(?:`|\\*\\*)");

    /** Each title is parsed with all that follows it, so thousands would take seconds. No real review has them. */
    private static final int MAX_TITLES = 500;

    static UnknownReviewSections read(List<ReviewBodyLine> lines) {
        if (lines.stream().filter(line -> line.title().isPresent()).count() > MAX_TITLES) {
            return new UnknownReviewSections(List.of(), List.of("more than %d sections".formatted(MAX_TITLES)), lines);
        }
        var read = new UnknownReviewSections(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        int next = 0;
        while (next < lines.size()) {
            ReviewBodyLine line = lines.get(next++);
            read.otherLines.add(line);
            String title = line.title().filter(unused -> !isKnown(line)).orElse(null);
            if (title == null) {
                continue;
            }
            List<ReviewBodyLine> section =
                    ReviewBodyFindings.section(lines.subList(next, lines.size()), UnknownReviewSections::isKnown);
            int expected = expectedEntries(line, title, section);
            List<BodyFinding> listed = ReviewBodyFindings.entriesIn(section).stream()
                    .filter(entry -> expected > 0 || entry.line() != null)
                    .toList();
            long nested = section.stream().filter(ReviewBodyLine::isSummary).count();
            boolean complete = listed.isEmpty()
                    ? VoteTagParser.read(section).size() >= expected
                    : listed.size() >= Math.max(expected, nested);
            if (!complete) {
                read.unreadTitles.add(title);
            }
            if (!listed.isEmpty() || !complete) {
                read.entries.addAll(listed);
                read.entries.addAll(VoteTagParser.readOutsideEntries(listed, section));
                next += section.size();
            }
        }
        return read;
    }

    private static boolean isKnown(ReviewBodyLine line) {
        return ReviewBodyParser.isVerdict(line)
                || line.title().filter(KNOWN.asMatchPredicate()).isPresent();
    }

    /** A title that mentions findings, or a collapsed list, holds at least one finding if it has no count. */
    private static int expectedEntries(ReviewBodyLine heading, String title, List<ReviewBodyLine> section) {
        Matcher count = COUNT.matcher(title);
        if (count.find()) {
            return Integer.parseInt(count.group().replaceAll("\\D", ""));
        }
        Predicate<ReviewBodyLine> isEntry = line -> line.isListItem()
                || line.startsWith("|")
                || LONE_PATH.matcher(line.plain()).matches();
        boolean collapsedList = heading.isSummary()
                && (SUMMARY_OF_FINDINGS.matcher(title).find()
                        || section.stream().anyMatch(isEntry));
        return collapsedList || NAMES_FINDINGS.matcher(title).find() ? 1 : 0;
    }
}
