package io.reviewloop.review.copilot;

import static java.util.stream.Collectors.joining;

import io.reviewloop.review.ReviewReport.BodyFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the findings that the overview tags with votes, as in "**Critical (2 votes):** …", in lists and tables. */
final class VoteTagParser {
    /** Words after the count, as in "(1 vote per user)", mark the text as prose about the change and not a tag. */
    private static final String VOTES =
            "[(\\[][^()`]{0,30}\\b\\d{1,3} [Vv]otes?\\b(?! (?:per|for|to|a|an) )[^()`]{0,30}[)\\]]";

    private static final Pattern ANY_VOTES = Pattern.compile(VOTES);
    private static final Pattern TAG =
            Pattern.compile("\\*\\*[\\p{L} ]{1,20}" + VOTES + ":?\\*\\*:?|\\b\\p{Lu}\\p{L}{1,20} " + VOTES + ":");
    private static final Pattern CELL_BORDER = Pattern.compile("(?<!\\\\)\\|");

    /** Inline code at the start of a finding is its location only if it has a line number, a folder or an extension. */
    private static final Pattern LOCATION =
            Pattern.compile("`(?=[^`]*[:/.])([^`:()]+)(?::(\\d{1,9})(?:[-–]\\d+)?)?`[\\s:–—-]*");

    private VoteTagParser() {}

    static List<BodyFinding> read(List<ReviewBodyLine> lines) {
        List<BodyFinding> findings = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            ReviewBodyLine line = lines.get(i);
            if (!hasVotes(line.plain())) {
                continue;
            }
            if (line.startsWith("|")) {
                findings.addAll(inRow(line));
            } else if (line.isListItem()
                    || (!line.code() && TAG.matcher(line.plain()).find())) {
                Stream<String> continuation = lines.subList(i + 1, lines.size()).stream()
                        .takeWhile(next -> next.text().startsWith("  ") && !hasVotes(next.plain()))
                        .map(ReviewBodyLine::plain);
                String text =
                        Stream.concat(Stream.of(line.content()), continuation).collect(joining("\n"));
                findings.addAll(inText("", text));
            }
        }
        return findings;
    }

    /** Returns the vote-tagged findings in a section that are not part of any of its entries. */
    static List<BodyFinding> readOutsideEntries(List<BodyFinding> entries, List<ReviewBodyLine> section) {
        return read(section).stream()
                .filter(tagged ->
                        entries.stream().noneMatch(entry -> entry.text().contains(tagged.text())))
                .toList();
    }

    private static boolean hasVotes(String text) {
        String prose = ReviewBodyLine.INLINE_CODE.matcher(text).replaceAll("");
        return ANY_VOTES.matcher(prose).find();
    }

    /** The first cell names the file, unless it holds the tag. */
    private static List<BodyFinding> inRow(ReviewBodyLine row) {
        List<String> cells = CELL_BORDER
                .splitAsStream(row.plain().replaceAll("<br ?/?>", " "))
                .map(String::strip)
                .filter(cell -> !cell.isEmpty())
                .toList();
        String file = cells.get(0).replace("`", "").replace("**", "");
        return hasVotes(cells.get(0))
                ? inText("", String.join(" ", cells))
                : inText(file, String.join(" ", cells.subList(1, cells.size())));
    }

    /** Each tag starts a finding. If the votes appear anywhere else, the whole text is one finding. */
    private static List<BodyFinding> inText(String file, String text) {
        List<String> parts = Stream.of(TAG.split(text, -1)).map(String::strip).toList();
        List<String> tagged = parts.subList(1, parts.size());
        if (tagged.isEmpty() || tagged.contains("") || hasVotes(parts.get(0))) {
            return List.of(finding(file, text));
        }
        String sharedLocation = LOCATION.matcher(parts.get(0)).matches() ? parts.get(0) + " " : "";
        List<String> tags = TAG.matcher(text).results().map(MatchResult::group).toList();
        return IntStream.range(0, tagged.size())
                .mapToObj(i -> finding(file, sharedLocation + tagged.get(i))
                        .withSeverity(SeverityParser.ofVoteTag(tags.get(i)).orElse(null)))
                .toList();
    }

    private static BodyFinding finding(String file, String text) {
        Matcher location = LOCATION.matcher(text);
        if (!location.lookingAt()) {
            return new BodyFinding(file, null, text, true);
        }
        if (location.group(2) != null) {
            return new BodyFinding(
                    location.group(1), Integer.valueOf(location.group(2)), text.substring(location.end()), true);
        }
        // Without a line number, the code may be a member such as `user.name`, so it stays in the text.
        return new BodyFinding(file.isEmpty() ? location.group(1) : file, null, text, true);
    }

    static boolean canParse(ReviewBodyLine line) {
        return !read(List.of(line)).isEmpty();
    }
}
