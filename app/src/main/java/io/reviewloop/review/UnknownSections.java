package io.reviewloop.review;

import io.reviewloop.model.Report.BodyFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the sections whose titles ReviewLoop does not know. GitHub renames its lists of findings without notice.
 *
 * @param unreadTitles the sections that may hold more findings than could be read
 * @param otherLines the lines outside the sections that gave entries
 */
record UnknownSections(List<BodyFinding> entries, List<String> unreadTitles, List<Line> otherLines) {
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

    /** Headings are often prose about the change. Copilot's template writes the summaries, so less is enough there. */
    private static final Pattern SUMMARY_OF_FINDINGS = Pattern.compile(
            "(?i)(?:^| )[1-9]\\d{0,2}(?: |$)|\\b(?:issue|finding|comment|problem|concern|suggestion)s?\\b");

    private static final Pattern LONE_PATH = Pattern.compile("(?:`|\\*\\*)[\\w./-]+\\.\\w+(?:`|\\*\\*)");

    /** Each title is read with all that follows it, so thousands would take seconds. No real review has this many. */
    private static final int MOST_TITLES = 500;

    static UnknownSections read(List<Line> lines) {
        if (lines.stream().filter(line -> line.title().isPresent()).count() > MOST_TITLES) {
            return new UnknownSections(List.of(), List.of("more than %d sections".formatted(MOST_TITLES)), lines);
        }
        var read = new UnknownSections(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        int next = 0;
        while (next < lines.size()) {
            Line line = lines.get(next++);
            read.otherLines.add(line);
            String title = line.title().filter(unused -> !isKnown(line)).orElse(null);
            if (title == null) {
                continue;
            }
            List<Line> section = BodyFindings.section(lines.subList(next, lines.size()), UnknownSections::isKnown);
            int expected = expectedEntries(line, title, section);
            List<BodyFinding> listed = BodyFindings.entriesIn(section).stream()
                    .filter(entry -> expected > 0 || entry.line() != null)
                    .toList();
            long nested = section.stream().filter(Line::isSummary).count();
            boolean complete = listed.isEmpty()
                    ? VoteTags.read(section).size() >= expected
                    : listed.size() >= Math.max(expected, nested);
            if (!complete) {
                read.unreadTitles.add(title);
            }
            if (!listed.isEmpty() || !complete) {
                read.entries.addAll(listed);
                read.entries.addAll(VoteTags.beside(listed, section));
                next += section.size();
            }
        }
        return read;
    }

    private static boolean isKnown(Line line) {
        return ReviewBodies.isVerdict(line)
                || line.title().filter(KNOWN.asMatchPredicate()).isPresent();
    }

    /** Without a count, a title that speaks of findings or a collapsed list is taken to hold at least one. */
    private static int expectedEntries(Line heading, String title, List<Line> section) {
        Matcher count = COUNT.matcher(title);
        if (count.find()) {
            return Integer.parseInt(count.group().replaceAll("\\D", ""));
        }
        boolean collapsedList = heading.isSummary()
                && (SUMMARY_OF_FINDINGS.matcher(title).find()
                        || section.stream()
                                .anyMatch(line -> line.isListItem()
                                        || line.startsWith("|")
                                        || LONE_PATH.matcher(line.plain()).matches()));
        return collapsedList || NAMES_FINDINGS.matcher(title).find() ? 1 : 0;
    }
}
