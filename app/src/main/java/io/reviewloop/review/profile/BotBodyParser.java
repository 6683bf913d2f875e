package io.reviewloop.review.profile;

import io.reviewloop.review.FencedCode;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewReport.BodyFinding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the findings in one review's body, line by line. What it cannot read is reported, and becomes a doubt. */
final class BotBodyParser {
    private static final Pattern QUOTE_MARK = Pattern.compile("^> ?");
    private static final Pattern INLINE_CODE = Pattern.compile("`[^`]*+`");
    private static final Pattern DETAILS_TAG = Pattern.compile("<(/?)details\\b");
    private static final Pattern COUNT_IN_TITLE = Pattern.compile("(?: \\(\\d{1,4}\\)|: \\d{1,4})\\*{0,2}$");

    /**
     * @param depth how many collapsed blocks hold its title
     * @param collapsed whether it ends with its own block. Otherwise it ends with the quotation that holds it
     */
    private record Section(int depth, boolean collapsed, boolean hasFindings) {}

    private record OpenFinding(String path, int line, int depth, StringBuilder text) {}

    private final BotProfile profile;
    private final BodyLayout layout;
    private final List<BodyFinding> findings = new ArrayList<>();
    private final List<String> unknownParts = new ArrayList<>();
    private int stated;
    private int markers;
    private int depth;
    private String file = "";
    private @Nullable Section section;
    private @Nullable OpenFinding finding;

    BotBodyParser(BotProfile profile, BodyLayout layout) {
        this.profile = profile;
        this.layout = layout;
    }

    ReviewReport read(String body) {
        List<String> lines = body.lines().toList();
        BitSet code = FencedCode.inClosedBlocks(lines);
        for (int index = 0; index < lines.size(); index++) {
            if (code.get(index)) {
                append(unquote(lines.get(index)));
            } else {
                readLine(lines.get(index), index + 1 < lines.size() ? lines.get(index + 1) : "");
            }
        }
        endFinding();
        String text = BotText.outsideCode(body);
        if (!layout.known().isIn(text)) {
            return new ReviewReport.Unreadable(List.copyOf(findings));
        }
        Integer inline = Stream.ofNullable(layout.inlineCount())
                .flatMap(line -> line.valuesIn(text))
                .map(Integer::valueOf)
                .findFirst()
                .orElse(null);
        int inBody = Math.max(findings.size(), Math.max(stated, markers));
        return new ReviewReport.Parsed(
                false, null, "", inline, inBody, List.copyOf(findings), List.copyOf(unknownParts), null);
    }

    private void readLine(String line, String next) {
        String text = unquote(line);
        String plain = BotText.withoutLayout(text).strip();
        if (section != null && !section.collapsed() && depth == 0 && !line.isBlank() && !line.startsWith(">")) {
            endSection();
        }
        List<Boolean> tags = DETAILS_TAG
                .matcher(INLINE_CODE.matcher(text).replaceAll(""))
                .results()
                .map(tag -> tag.group(1).isEmpty())
                .toList();
        // Only a line of markup can open a block. In a sentence, the tag is a quotation.
        boolean markup = text.stripLeading().startsWith("<");
        depth += markup ? (int) tags.stream().filter(opens -> opens).count() : 0;
        readContent(plain, markup && text.contains("<summary"), next);
        depth = Math.max(
                0, depth - (markup ? (int) tags.stream().filter(opens -> !opens).count() : 0));
        if (finding != null && depth < finding.depth()) {
            endFinding();
        }
        if (section != null && section.collapsed() && depth < section.depth()) {
            endSection();
        }
    }

    private void readContent(String plain, boolean title, String next) {
        if (finding != null && depth > finding.depth()) {
            // A finding's collapsed parts are prompts and transcripts, which would only mislead the judge.
            return;
        }
        if (finding == null && (title || plain.startsWith("**")) && startsSection(plain, title)) {
            return;
        }
        if (section != null && !section.hasFindings()) {
            return;
        }
        markers += match(layout.findingMarker(), plain).isPresent() ? 1 : 0;
        boolean amongFindings = layout.section() == null ? depth == 0 : section != null;
        if (!amongFindings || startsFinding(plain, BotText.withoutLayout(unquote(next)))) {
            return;
        }
        if (title) {
            file = match(layout.file(), plain).map(found -> found.group(1)).orElse("");
        } else if (match(layout.findingEnd(), plain).isPresent()) {
            endFinding();
        } else if (!plain.startsWith("<!--") && !plain.equals("---")) {
            append(plain);
        }
    }

    private boolean startsSection(String plain, boolean collapsed) {
        Optional<Matcher> known = match(layout.section(), plain);
        if (known.isPresent()) {
            stated += Integer.parseInt(known.get().group(1));
        } else if (section != null || depth > 1) {
            return false;
        } else if (match(layout.harmlessSection(), plain).isEmpty()) {
            // A title with a count may head findings in a section that is new.
            if (collapsed && COUNT_IN_TITLE.matcher(plain).find()) {
                unknownParts.add(plain);
            }
            return false;
        }
        section = new Section(depth, collapsed, known.isPresent());
        file = "";
        return true;
    }

    private boolean startsFinding(String plain, String next) {
        for (LinePattern start : layout.findings()) {
            Matcher found = start.atStartOf(plain + "\n" + next).orElse(null);
            if (found != null) {
                endFinding();
                finding = new OpenFinding(
                        start.hasGroup("path") ? found.group("path") : file,
                        Integer.parseInt(found.group("line")),
                        depth,
                        new StringBuilder());
                append(plain.substring(Math.min(found.end(), plain.length())));
                return true;
            }
        }
        return false;
    }

    private void append(String line) {
        if (finding != null && depth == finding.depth()) {
            finding.text().append(line).append('\n');
        }
    }

    private void endFinding() {
        if (finding != null) {
            String text =
                    finding.text().toString().replaceAll("\\n{3,}+", "\n\n").strip();
            findings.add(new BodyFinding(
                    finding.path(),
                    finding.line(),
                    text,
                    false,
                    profile.severityOf(text).orElse(null)));
        }
        finding = null;
    }

    private void endSection() {
        endFinding();
        section = null;
    }

    private static String unquote(String line) {
        return QUOTE_MARK.matcher(line).replaceFirst("");
    }

    private static Optional<Matcher> match(@Nullable LinePattern pattern, String line) {
        return pattern == null ? Optional.empty() : pattern.atStartOf(line);
    }
}
