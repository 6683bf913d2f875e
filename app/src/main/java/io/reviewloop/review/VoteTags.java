package io.reviewloop.review;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Report.BodyFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the findings that the overview tags with votes, as in "**Critical (2 votes):** …", in lists and tables. */
final class VoteTags {
    /** Words after the count, as in "(1 vote per user)", make it prose about the change. */
    private static final String VOTES =
            "[(\\[][^()`]{0,30}\\b\\d{1,3} [Vv]otes?\\b(?! (?:per|for|to|a|an) )[^()`]{0,30}[)\\]]";

    private static final Pattern ANY_VOTES = Pattern.compile(VOTES);
    private static final Pattern TAG =
            Pattern.compile("\\*\\*[\\p{L} ]{1,20}" + VOTES + ":?\\*\\*:?|\\b\\p{Lu}\\p{L}{1,20} " + VOTES + ":");
    private static final Pattern CELL_BORDER = Pattern.compile("(?<!\\\\)\\|");

    /** Code that opens a finding is its place only if it has a line, a folder or an extension. */
    private static final Pattern PLACE =
            Pattern.compile("`(?=[^`]*[:/.])([^`:()]+)(?::(\\d{1,9})(?:[-–]\\d+)?)?`[\\s:–—-]*");

    private VoteTags() {}

    static List<BodyFinding> read(List<Line> lines) {
        List<BodyFinding> findings = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            if (!hasVotes(line.plain())) {
                continue;
            }
            if (line.startsWith("|")) {
                findings.addAll(inRow(line));
            } else if (line.isListItem() || (!line.code() && hasTag(line.plain()))) {
                Stream<String> continuation = lines.subList(i + 1, lines.size()).stream()
                        .takeWhile(next -> next.text().startsWith("  ") && !hasVotes(next.plain()))
                        .map(Line::plain);
                findings.addAll(inText(
                        "",
                        Stream.concat(Stream.of(line.content()), continuation).collect(joining("\n"))));
            }
        }
        return findings;
    }

    /** The findings that stand in a section beside its entries, and are not part of one. */
    static List<BodyFinding> beside(List<BodyFinding> entries, List<Line> section) {
        return read(section).stream()
                .filter(tagged ->
                        entries.stream().noneMatch(entry -> entry.text().contains(tagged.text())))
                .toList();
    }

    private static boolean hasVotes(String text) {
        return ANY_VOTES.matcher(Line.INLINE_CODE.matcher(text).replaceAll("")).find();
    }

    private static boolean hasTag(String text) {
        return TAG.matcher(text).find();
    }

    /** The first cell names the file, unless it holds the tag. */
    private static List<BodyFinding> inRow(Line row) {
        List<String> cells = CELL_BORDER
                .splitAsStream(row.plain().replaceAll("<br ?/?>", " "))
                .map(String::strip)
                .filter(cell -> !cell.isEmpty())
                .toList();
        return hasVotes(cells.get(0))
                ? inText("", String.join(" ", cells))
                : inText(
                        cells.get(0).replace("`", "").replace("**", ""),
                        String.join(" ", cells.subList(1, cells.size())));
    }

    /** Each tag opens a finding. If the votes stand anywhere else, the whole text is one finding. */
    private static List<BodyFinding> inText(String file, String text) {
        List<String> parts = Stream.of(TAG.split(text, -1)).map(String::strip).toList();
        List<String> tagged = parts.subList(1, parts.size());
        if (tagged.isEmpty() || tagged.contains("") || hasVotes(parts.get(0))) {
            return List.of(finding(file, text));
        }
        String sharedPlace = PLACE.matcher(parts.get(0)).matches() ? parts.get(0) + " " : "";
        return tagged.stream().map(part -> finding(file, sharedPlace + part)).toList();
    }

    private static BodyFinding finding(String file, String text) {
        Matcher place = PLACE.matcher(text);
        if (!place.lookingAt()) {
            return new BodyFinding(file, null, text, true);
        }
        if (place.group(2) != null) {
            return new BodyFinding(place.group(1), Integer.valueOf(place.group(2)), text.substring(place.end()), true);
        }
        // Without a line the code may be a member such as `user.name`, so it stays in the text.
        return new BodyFinding(file.isEmpty() ? place.group(1) : file, null, text, true);
    }

    static boolean isRead(Line line) {
        return !read(List.of(line)).isEmpty();
    }
}
