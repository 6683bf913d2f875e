package io.reviewloop.dashboard;

import io.reviewloop.model.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A git patch, cut up for display. Nothing but binary content is left out, since people approve what they see here. */
public final class Diff {
    private static final Pattern FILE_START = Pattern.compile("(?md)^(?=diff --git )");
    private static final Pattern NAME = Pattern.compile("diff --git \"?a/(.*?)\"? \"?b/\\1\"?");

    public record File(String path, List<Line> lines) {}

    /** {@code kind} is a CSS class. */
    public record Line(String kind, String text) {}

    private Diff() {}

    static List<File> files(String patch) {
        return FILE_START
                .splitAsStream(patch)
                .filter(part -> !part.isEmpty())
                .map(Diff::file)
                .toList();
    }

    private static File file(String part) {
        // Only at line feeds: a lone carriage return must not let an added line pass for context.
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
                lines.add(new Line(kind(line), Prose.revealed(line)));
            }
        }
        Matcher name = NAME.matcher(raw.get(0));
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
