package io.reviewloop.review;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Prose;
import io.reviewloop.model.Report;
import io.reviewloop.model.Report.Format;
import io.reviewloop.model.Report.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a review's body. A phrase counts only in its own place: a whole line, outside code blocks. */
public final class ReviewBodies {
    private static final int LEAD_LENGTH = 4000;
    private static final String NUMBER = "(\\d{1,6})";

    private static final Pattern OVERVIEW = Pattern.compile("(?i)## Pull request overview");
    private static final String NEWER_MARKER = "<!-- ccr-overview-v2 -->";
    private static final Pattern WITH_COLOUR = Pattern.compile("[🟢🟡🔵🔴🟠🟣🟤⚫⚪]\\uFE0F? .+");
    private static final Pattern LEADING_SIGNS = Pattern.compile("^[^\\p{L}\\d]+");
    private static final Map<String, Verdict> VERDICTS = Map.of(
            "Approval recommended",
            Verdict.APPROVE,
            "Approved",
            Verdict.APPROVE,
            "Ready to approve",
            Verdict.APPROVE,
            "Changes recommended",
            Verdict.CHANGES,
            "Not ready to approve",
            Verdict.CHANGES,
            "Needs a closer look",
            Verdict.CLOSER_LOOK);

    private static final Pattern AFTER_LEAD =
            Pattern.compile("</?details|<sub>|#{1,6} |---|(?:🧠 )?\\*\\*Review effort");
    private static final Pattern ITALIC_NOTICE = Pattern.compile("\\*[^* ].*\\*");

    private record StatusLine(Format format, Pattern pattern) {
        StatusLine(Format format, String regex) {
            this(format, Pattern.compile(regex));
        }
    }

    /** Group 1 holds the counts to add up, and is absent where the line says "none". */
    private static final List<StatusLine> STATUS_LINES = List.of(
            new StatusLine(
                    Format.A,
                    "Copilot reviewed \\d+ out of \\d+ changed files? in this pull request and generated (?:no(?: new)?|"
                            + NUMBER + "(?: new)?) comments?\\."),
            new StatusLine(Format.B, "- \\*\\*Comments generated:\\*\\* " + NUMBER + "(?: new)?"),
            new StatusLine(Format.C, "\\*\\*Findings:\\*\\* (?:None|(\\d{1,6}(?: +· +\\d{1,6}){0,9}))"),
            new StatusLine(Format.C, "Open \\(" + NUMBER + "\\)"),
            new StatusLine(Format.D, "(?:\\*\\*)?" + NUMBER + " open findings?(?:\\*\\*)?"),
            new StatusLine(
                    Format.E, "\\*\\*No open issues\\*\\*(?: 🎉)?|(?:\\*\\*)?" + NUMBER + " open issues?(?:\\*\\*)?"));

    private record Count(Format format, int inline) {}

    private ReviewBodies() {}

    public static Report read(String body) {
        List<Line> lines = Line.split(body);
        return FailureNotices.read(lines).map(Report.class::cast).orElseGet(() -> review(lines));
    }

    private static Report review(List<Line> lines) {
        BodyFindings findings = BodyFindings.read(lines);
        List<Line> prose = lines.stream()
                .filter(line -> !line.code() && !line.text().isBlank())
                .toList();
        // Should a body hold several counts, the highest is the one that cannot make it look clean.
        Optional<Count> count =
                prose.stream().flatMap(ReviewBodies::counts).max(Comparator.comparingInt(Count::inline));
        if (count.isEmpty() && !isBareOverview(prose)) {
            return new Report.Unreadable(findings.entries());
        }
        List<String> unknownParts = new ArrayList<>(findings.unknownParts());
        Verdict verdict = null;
        String lead = "";
        for (int i = 0; i < lines.size(); i++) {
            String words = verdictIn(lines.get(i)).orElse(null);
            if (words == null) {
                continue;
            }
            if (verdict == null && VERDICTS.containsKey(words)) {
                verdict = VERDICTS.get(words);
                lead = lead(lines.subList(i + 1, lines.size()));
            } else {
                unknownParts.add(words);
            }
        }
        return new Report.Read(
                count.map(Count::format).orElse(Format.A),
                verdict,
                lead,
                count.map(Count::inline).orElse(null),
                findings.stated(),
                findings.entries(),
                unknownParts,
                SkippedFiles.read(prose).orElse(null));
    }

    /** All the text under the verdict, because a problem may be named in any paragraph of it. */
    private static String lead(List<Line> afterVerdict) {
        String text = afterVerdict.stream()
                .takeWhile(line -> line.code()
                        || !(isStatus(line)
                                || AFTER_LEAD.matcher(line.text().strip()).lookingAt()))
                .filter(line ->
                        line.code() || !ITALIC_NOTICE.matcher(line.plain()).matches())
                .map(Line::text)
                .collect(joining("\n"));
        return Prose.clip(text.strip(), LEAD_LENGTH);
    }

    static boolean isVerdict(Line line) {
        return verdictIn(line).isPresent();
    }

    /** The words of a heading that has a verdict's coloured circle, or a known verdict with any other sign or none. */
    private static Optional<String> verdictIn(Line line) {
        return line.title().filter(unused -> !line.isSummary()).flatMap(title -> {
            String words = LEADING_SIGNS.matcher(title).replaceFirst("");
            return WITH_COLOUR.matcher(title).matches() || VERDICTS.containsKey(words)
                    ? Optional.of(words)
                    : Optional.empty();
        });
    }

    static boolean isStatus(Line line) {
        return counts(line).findAny().isPresent();
    }

    /** Only the oldest format may come without a count. One that is there but reworded makes the body unreadable. */
    private static boolean isBareOverview(List<Line> prose) {
        return prose.stream().anyMatch(line -> OVERVIEW.matcher(line.plain()).matches())
                && prose.stream()
                        .noneMatch(line -> line.text().strip().equals(NEWER_MARKER)
                                || line.plain().startsWith("Copilot reviewed "));
    }

    private static Stream<Count> counts(Line line) {
        return STATUS_LINES.stream().flatMap(status -> {
            Matcher match = status.pattern().matcher(line.plain());
            if (!match.matches()) {
                return Stream.empty();
            }
            String numbers = requireNonNullElse(match.group(1), "0");
            return Stream.of(new Count(
                    status.format(),
                    Arrays.stream(numbers.split(" +· +"))
                            .mapToInt(Integer::parseInt)
                            .sum()));
        });
    }
}
