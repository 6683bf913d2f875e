package io.reviewloop.ui.dashboard;

import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a git patch into files and lines for display. It omits only binary content, because people approve what they
 * see here.
 */
public final class DisplayDiff {
    private static final Pattern FILE_START = Pattern.compile("(?md)^(?=diff --git )");
    private static final Pattern FILE_HEADER = Pattern.compile("diff --git \"?a/(.*?)\"? \"?b/\\1\"?");

    public record File(String path, List<Line> lines) {}

    /** {@code kind} is a CSS class. */
    public record Line(String kind, String text) {}

    private DisplayDiff() {}

    static List<File> parse(String patch) {
        return FILE_START
                .splitAsStream(patch)
                .filter(part -> !part.isEmpty())
                .map(DisplayDiff::parseFile)
                .toList();
    }

    private static File parseFile(String part) {
        // Split only at line feeds, so that a lone carriage return cannot make added text look like a context line.
        List<String> raw = Pattern.compile("\r?\n").splitAsStream(part).toList();
        List<Line> lines = new ArrayList<>();
        boolean inHunks = false;
        for (String line : raw.subList(1, raw.size())) {
            inHunks |= line.startsWith("@@");
            if (line.equals("GIT binary patch")) {
                lines.add(new Line("meta", "A binary file changes."));
                break;
            }
            if (inHunks || line.contains(" mode ")) {
                lines.add(new Line(kind(line), TextFormat.escapeInvisible(line)));
            }
        }
        Matcher name = FILE_HEADER.matcher(raw.get(0));
        return new File(name.matches() ? name.group(1) : raw.get(0), lines);
    }

    private static String kind(String line) {
        return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> "added";
            case '-' -> "removed";
            case ' ' -> "context";
            default -> "meta";
        };
    }
}
