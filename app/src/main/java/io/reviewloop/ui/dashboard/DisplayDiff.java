package io.reviewloop.ui.dashboard;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.PatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a patch into files and numbered lines. It omits only binary content, because people approve what they see. */
public final class DisplayDiff {
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)\\S* \\+(\\d+)");
    private static final Pattern MODE = Pattern.compile("(old|new|new file|deleted file) mode (\\d+)");

    /** {@code notes} say what the lines cannot: that the file is new, deleted, renamed or binary, or has a new mode. */
    public record File(String path, List<String> notes, List<Line> lines) {
        public long added() {
            return count("added");
        }

        public long removed() {
            return count("removed");
        }

        private long count(String kind) {
            return lines.stream().filter(line -> line.kind().equals(kind)).count();
        }
    }

    /** {@code kind} is a CSS class. A line has no number in a version of the file that lacks it. */
    public record Line(
            String kind,
            @Nullable Integer oldNumber,
            @Nullable Integer newNumber,
            String sign,
            String text) {}

    private DisplayDiff() {}

    static List<File> parse(String patch) {
        return PatchReader.parts(patch).map(DisplayDiff::parseFile).toList();
    }

    private static File parseFile(String part) {
        List<String> raw = PatchReader.lines(part);
        List<String> header =
                raw.stream().takeWhile(line -> !line.startsWith("@@")).toList();
        FileDiff file = PatchReader.file(part);
        List<String> notes = new ArrayList<>();
        if (!file.oldPath().equals(file.path())) {
            notes.add("renamed from " + visible(file.oldPath()));
        }
        header.forEach(line -> note(line).ifPresent(notes::add));
        return new File(visible(file.path()), notes, numbered(raw.subList(header.size(), raw.size())));
    }

    private static Optional<String> note(String headerLine) {
        Matcher mode = MODE.matcher(headerLine);
        if (!mode.matches()) {
            return headerLine.equals("GIT binary patch") ? Optional.of("binary, so not shown") : Optional.empty();
        }
        String type = switch (mode.group(2)) {
            case "100755" -> "executable file";
            case "120000" -> "symbolic link";
            case "160000" -> "submodule";
            default -> "file";
        };
        return Optional.of(
                switch (mode.group(1)) {
                    case "old" -> "was: " + type;
                    case "new" -> "now: " + type;
                    case "new file" -> "new " + type;
                    default -> "deleted " + type;
                });
    }

    private static List<Line> numbered(List<String> hunks) {
        List<Line> lines = new ArrayList<>();
        int oldNumber = 0;
        int newNumber = 0;
        for (String raw : hunks) {
            Matcher hunk = HUNK.matcher(raw);
            if (hunk.lookingAt()) {
                oldNumber = Integer.parseInt(hunk.group(1));
                newNumber = Integer.parseInt(hunk.group(2));
            }
            String text = visible(raw.isEmpty() ? "" : raw.substring(1));
            lines.add(
                    switch (raw.isEmpty() ? ' ' : raw.charAt(0)) {
                        case '+' -> new Line("added", null, newNumber++, "+", text);
                        case '-' -> new Line("removed", oldNumber++, null, "-", text);
                        case ' ' -> new Line("context", oldNumber++, newNumber++, " ", text);
                        case '@' -> new Line("hunk", null, null, " ", visible(raw));
                        default -> new Line("remark", null, null, " ", text.strip());
                    });
        }
        return lines;
    }

    private static String visible(String text) {
        return TextFormat.escapeInvisible(text).replace("\n", "<U+000A>");
    }
}
