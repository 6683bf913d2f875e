package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the text of a git patch. A "part" is the text for one file, from its "diff --git" line on. */
public final class PatchReader {
    private static final Pattern FILE_START = Pattern.compile("(?md)^(?=diff --git )");
    private static final Pattern LINE_END = Pattern.compile("\r?\n");
    private static final Pattern NAME = Pattern.compile("(?d)diff --git (\"?)a/(.*?)\"? \"?b/\\2\"?\n");
    private static final Pattern RENAME = Pattern.compile("(?md)^rename from \"?(.*?)\"?\nrename to \"?(.*?)\"?$");
    private static final Pattern INDEX = Pattern.compile("(?md)^index ([0-9a-f]+)\\.\\.([0-9a-f]+)");
    private static final Pattern RANGE = Pattern.compile("@@ -(\\d+)(,0)?[, ]");
    private static final Pattern ESCAPE = Pattern.compile("(?:\\\\[0-7]{3})++|\\\\.");

    private PatchReader() {}

    public static Stream<String> parts(String patch) {
        return FILE_START.splitAsStream(patch).filter(part -> !part.isEmpty());
    }

    /** Splits only at line feeds, so that a lone carriage return cannot make added text look like a context line. */
    public static List<String> lines(String part) {
        return List.of(LINE_END.split(part));
    }

    /** The file's name with git's escapes. Empty if the file is renamed. */
    public static Optional<String> escapedName(String part) {
        Matcher name = NAME.matcher(part);
        return name.lookingAt() ? Optional.of(name.group(2)) : Optional.empty();
    }

    public static FileDiff file(String part) {
        Optional<String> name = escapedName(part);
        Matcher rename = RENAME.matcher(part);
        Matcher index = INDEX.matcher(part);
        if (name.isEmpty() && !rename.find()) {
            throw new IllegalArgumentException("A patch names no file");
        }
        boolean changed = index.find();
        return new FileDiff(
                unescapePath(name.orElseGet(() -> rename.group(1))),
                unescapePath(name.orElseGet(() -> rename.group(2))),
                changed ? index.group(1) : "",
                changed ? index.group(2) : "",
                hunks(part));
    }

    public static List<FileDiff.Hunk> hunks(String part) {
        List<FileDiff.Hunk> hunks = new ArrayList<>();
        FileDiff.Hunk currentHunk = null;
        int line = -1;
        for (String text : lines(part)) {
            Matcher range = RANGE.matcher(text);
            if (range.lookingAt()) {
                // For an empty range, git gives the number of the line before it.
                line = Integer.parseInt(range.group(1)) + (range.group(2) == null ? 0 : 1);
                currentHunk = null;
            } else if (line >= 0 && (text.startsWith("-") || text.startsWith("+"))) {
                if (currentHunk == null) {
                    currentHunk = new FileDiff.Hunk(line, new ArrayList<>(), new ArrayList<>());
                    hunks.add(currentHunk);
                }
                boolean removal = text.startsWith("-");
                (removal ? currentHunk.removed() : currentHunk.added()).add(text.substring(1));
                line += removal ? 1 : 0;
            } else if (line >= 0 && text.startsWith(" ")) {
                line++;
                currentHunk = null;
            }
        }
        return hunks;
    }

    /** Git escapes unusual bytes in a file name in C style. */
    private static String unescapePath(String name) {
        return ESCAPE.matcher(name).replaceAll(escape -> Matcher.quoteReplacement(decode(escape.group())));
    }

    private static String decode(String escapes) {
        String bytes = escapes.replace("\\a", "\\7").replace("\\v", "\\13").translateEscapes();
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
