package io.reviewloop.ui.dashboard;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.PatchReader;
import java.util.ArrayList;
import java.util.List;

/** Splits a patch into files and lines. It omits only binary content, because people approve what they see here. */
public final class DisplayDiff {
    public record File(String path, List<Line> lines) {}

    /** {@code kind} is a CSS class. */
    public record Line(String kind, String text) {}

    private DisplayDiff() {}

    static List<File> parse(String patch) {
        return PatchReader.parts(patch).map(DisplayDiff::parseFile).toList();
    }

    private static File parseFile(String part) {
        List<String> raw = PatchReader.lines(part);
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
        return new File(PatchReader.escapedName(part).orElse(raw.get(0)), lines);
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
