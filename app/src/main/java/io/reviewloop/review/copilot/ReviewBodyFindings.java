package io.reviewloop.review.copilot;

import static java.util.stream.Collectors.joining;

import io.reviewloop.review.ReviewReport.BodyFinding;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/**
 * The findings in a review's body, which have no thread. {@code stated} exceeds the entries if a known section has some
 * that cannot be parsed. {@code unknownParts} has the first line of each other part that may hold one.
 */
record ReviewBodyFindings(int stated, List<BodyFinding> entries, List<String> unknownParts) {
    private static final Pattern HEADING = Pattern.compile(
            "(?i)(?:### )?(?:(?:Comments? suppressed due to low confidence|Suppressed comments?|Previously missed)(?: \\((\\d{1,6})\\))?|(\\d{1,6}) previously missed (?:issue|finding)s?)");
    private static final Pattern BOLD_LOCATION = Pattern.compile("\\*\\*(.+):(\\d{1,9})(?:-\\d+)?\\*\\*");
    private static final Pattern CODE_LOCATION = Pattern.compile("`([^`]+?)(?::(\\d{1,9})(?:-\\d+)?)?`");

    /** A finding's position is part of its key in the database and in markers, so new shapes are added at the end. */
    static ReviewBodyFindings read(List<ReviewBodyLine> lines) {
        int unreadable = 0;
        List<BodyFinding> entries = new ArrayList<>();
        List<BodyFinding> tagged = new ArrayList<>();
        List<ReviewBodyLine> rest = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            ReviewBodyLine line = lines.get(next++);
            Matcher heading = HEADING.matcher(line.plain());
            if ((line.isSummary() || line.startsWith("### ")) && heading.matches()) {
                List<ReviewBodyLine> section =
                        section(lines.subList(next, lines.size()), ReviewBodyFindings::opensKnownList);
                List<BodyFinding> listed = entriesIn(section);
                String count = heading.group(1) != null ? heading.group(1) : heading.group(2);
                // Copilot writes no empty section of this kind, so one without a count has at least one finding.
                int stated = Math.max(count == null ? 1 : Integer.parseInt(count), (int)
                        section.stream().filter(ReviewBodyLine::isSummary).count());
                unreadable += Math.max(0, stated - listed.size());
                entries.addAll(listed);
                tagged.addAll(VoteTagParser.readOutsideEntries(listed, section));
                next += section.size();
            } else {
                rest.add(line);
            }
        }
        UnknownReviewSections unknown = UnknownReviewSections.read(rest);
        entries.addAll(unknown.entries());
        entries.addAll(VoteTagParser.read(unknown.otherLines()));
        entries.addAll(tagged);
        Set<String> unknownParts = new LinkedHashSet<>(unknown.unreadTitles());
        UnparsedFindingDetector.findIn(unknown.otherLines()).forEach(unknownParts::add);
        return new ReviewBodyFindings(entries.size() + unreadable, entries, List.copyOf(unknownParts));
    }

    private static boolean opensKnownList(ReviewBodyLine line) {
        return line.isSummary() && HEADING.matcher(line.plain()).matches();
    }

    /** Returns the lines before the end of the {@code <details>}, the next section, or format B's details. */
    static List<ReviewBodyLine> section(List<ReviewBodyLine> rest, Predicate<ReviewBodyLine> opensNext) {
        int depth = 0;
        for (int i = 0; i < rest.size(); i++) {
            ReviewBodyLine line = rest.get(i);
            depth += line.startsWith("<details") ? 1 : 0;
            depth -= line.startsWith("</details>") ? 1 : 0;
            if (depth < 0
                    || opensNext.test(line)
                    || (depth == 0 && (line.startsWith("- **Files reviewed:**") || line.startsWith("### ")))) {
                return rest.subList(0, i);
            }
        }
        return rest;
    }

    static List<BodyFinding> entriesIn(List<ReviewBodyLine> section) {
        return section.stream().anyMatch(ReviewBodyLine::isSummary) ? nestedEntries(section) : boldEntries(section);
    }

    /** Formats A and B: {@code **path:line**}, then a bullet. */
    private static List<BodyFinding> boldEntries(List<ReviewBodyLine> section) {
        List<BodyFinding> entries = new ArrayList<>();
        Predicate<ReviewBodyLine> opensEntry =
                line -> !line.code() && BOLD_LOCATION.matcher(line.plain()).matches();
        for (List<ReviewBodyLine> entry : splitAt(section, opensEntry)) {
            Matcher opening = BOLD_LOCATION.matcher(entry.get(0).plain());
            MatchResult location = opening.results().findFirst().orElseThrow();
            entries.add(finding(location, text(entry.subList(1, entry.size())).replaceFirst("^\\* ", "")));
        }
        return entries;
    }

    /** Formats C to E: a nested {@code <details>} with a title, whose text opens with {@code `path:line`}. */
    private static List<BodyFinding> nestedEntries(List<ReviewBodyLine> section) {
        List<BodyFinding> entries = new ArrayList<>();
        for (List<ReviewBodyLine> entry : splitAt(section, ReviewBodyLine::isSummary)) {
            List<ReviewBodyLine> content = entry.stream()
                    .skip(1)
                    .dropWhile(line -> line.text().isBlank())
                    .takeWhile(line -> !line.startsWith("</details>"))
                    .toList();
            Matcher location = CODE_LOCATION.matcher(
                    content.isEmpty() ? "" : content.get(0).plain());
            if (location.lookingAt()) {
                String title = StringEscapeUtils.unescapeHtml4(entry.get(0).plain());
                String rest = content.get(0).plain().substring(location.end()) + "\n"
                        + text(content.subList(1, content.size()));
                entries.add(finding(location, (title + "\n\n" + rest.strip()).strip())
                        .withSeverity(
                                SeverityParser.ofBadge(entry.get(0).text()).orElse(null)));
            }
        }
        return entries;
    }

    private static List<List<ReviewBodyLine>> splitAt(
            List<ReviewBodyLine> lines, Predicate<ReviewBodyLine> opensEntry) {
        List<List<ReviewBodyLine>> entries = new ArrayList<>();
        for (ReviewBodyLine line : lines) {
            if (opensEntry.test(line)) {
                entries.add(new ArrayList<>());
            }
            if (!entries.isEmpty()) {
                entries.get(entries.size() - 1).add(line);
            }
        }
        return entries;
    }

    private static BodyFinding finding(MatchResult location, String text) {
        return new BodyFinding(
                location.group(1), location.group(2) == null ? null : Integer.valueOf(location.group(2)), text, false);
    }

    private static String text(List<ReviewBodyLine> lines) {
        return lines.stream().map(ReviewBodyLine::text).collect(joining("\n")).strip();
    }
}
