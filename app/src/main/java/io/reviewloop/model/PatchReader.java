package io.reviewloop.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a git patch. */
final class PatchReader {
    private static final Pattern FILE_START = Pattern.compile("(?md)^(?=diff --git )");
    private static final Pattern NAME = Pattern.compile("(?d)diff --git (\"?)a/(.*?)\"? \"?b/\\2\"?\n");
    private static final Pattern RENAME = Pattern.compile("(?md)^rename from \"?(.*?)\"?\nrename to \"?(.*?)\"?$");
    private static final Pattern INDEX = Pattern.compile("(?md)^index ([0-9a-f]+)\\.\\.([0-9a-f]+)");
    private static final Pattern RANGE = Pattern.compile("@@ -(\\d+)(,0)?[, ]");
    private static final Pattern ESCAPE = Pattern.compile("((?:\\\\[0-7]{3})++)|\\\\(.)");

    private PatchReader() {}

    static List<FileDiff> read(String patch) {
        return FILE_START
                .splitAsStream(patch)
                .filter(part -> !part.isEmpty())
                .map(PatchReader::file)
                .toList();
    }

    private static FileDiff file(String part) {
        Matcher name = NAME.matcher(part);
        Matcher rename = RENAME.matcher(part);
        Matcher index = INDEX.matcher(part);
        boolean renamed = !name.lookingAt();
        if (renamed && !rename.find()) {
            throw new IllegalArgumentException("A patch names no file");
        }
        boolean changed = index.find();
        return new FileDiff(
                unquoted(renamed ? rename.group(1) : name.group(2)),
                unquoted(renamed ? rename.group(2) : name.group(2)),
                changed ? index.group(1) : "",
                changed ? index.group(2) : "",
                hunks(part));
    }

    static List<FileDiff.Hunk> hunks(String part) {
        List<FileDiff.Hunk> hunks = new ArrayList<>();
        FileDiff.Hunk run = null;
        int line = -1;
        for (String text : part.split("\r?\n", -1)) {
            Matcher range = RANGE.matcher(text);
            if (range.lookingAt()) {
                // An empty range is named by the line before it.
                line = Integer.parseInt(range.group(1)) + (range.group(2) == null ? 0 : 1);
                run = null;
            } else if (line >= 0 && (text.startsWith("-") || text.startsWith("+"))) {
                if (run == null) {
                    run = new FileDiff.Hunk(line, new ArrayList<>(), new ArrayList<>());
                    hunks.add(run);
                }
                boolean removal = text.startsWith("-");
                (removal ? run.removed() : run.added()).add(text.substring(1));
                line += removal ? 1 : 0;
            } else if (line >= 0 && text.startsWith(" ")) {
                line++;
                run = null;
            }
        }
        return hunks;
    }

    /** git writes a name's unusual bytes as C would. */
    private static String unquoted(String name) {
        return ESCAPE.matcher(name)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group()
                                        .replace("\\a", "\\7")
                                        .replace("\\v", "\\13")
                                        .translateEscapes()
                                : new String(escape.group().translateEscapes().getBytes(ISO_8859_1), UTF_8)));
    }
}
