package io.reviewloop.workspace.testsource;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the rows of tables of test cases in masked source code. */
final class TableRowFinder {
    private static final int MAX_PREFIX_LENGTH = 200;

    /** A tuple, an array, an object, a map's entry with one, or a framework's wrapper for arguments. */
    private static final Pattern ROW =
            Pattern.compile("(?s)\\s*+(?:\"_*+\":\\s*+|pytest\\.param|Arguments\\.of|arguments)?[(\\[{].*[)\\]}]\\s*+");

    private static final Pattern LITERAL = Pattern.compile("\\s*+(?:\\w?[\"']_*+[\"']|-?[\\d.]++)\\s*+");
    /** Only after these is a list of plain values known to be a table. */
    private static final Pattern BEFORE_VALUES =
            Pattern.compile("(?:parametrize\\([^(]*|\\.each\\(|Source\\((?:\\w+ = )?|\\b(?:in|of) )\\s*+\\z");
    /** A fix often shortens an expected value. */
    private static final Pattern BEFORE_RESULT =
            Pattern.compile("(?i)\\b(?:expect|want)\\w*+ *+:?= *+[\\w\\[\\].*]*+\\z");

    record Row(int start, int end) {}

    /** A bracket that is still open, and the elements that it holds so far. */
    private static final class Bracket {
        final int position;
        final List<Row> elements = new ArrayList<>();
        int elementStart;

        Bracket(int position) {
            this.position = position;
            this.elementStart = position + 1;
        }

        void endElement(String masked, int end) {
            if (!masked.substring(elementStart, end).isBlank()) {
                elements.add(new Row(elementStart, end));
            }
            elementStart = end + 1;
        }
    }

    private TableRowFinder() {}

    /** A list inside a row is part of that row. */
    static List<Row> find(String masked) {
        Deque<Row> rows = new ArrayDeque<>();
        Deque<Bracket> open = new ArrayDeque<>();
        for (int i = 0; i < masked.length(); i++) {
            char character = masked.charAt(i);
            if ("([{".indexOf(character) >= 0) {
                open.push(new Bracket(i));
            } else if (character == ',' && !open.isEmpty()) {
                open.element().endElement(masked, i);
            } else if (")]}".indexOf(character) >= 0 && !open.isEmpty()) {
                Bracket list = open.pop();
                list.endElement(masked, i);
                if (isTable(masked, list)) {
                    while (!rows.isEmpty() && rows.getLast().start() > list.position) {
                        rows.removeLast();
                    }
                    rows.addAll(list.elements);
                }
            }
        }
        return List.copyOf(rows);
    }

    private static boolean isTable(String masked, Bracket list) {
        String prefix = masked.substring(Math.max(0, list.position - MAX_PREFIX_LENGTH), list.position);
        if (list.elements.isEmpty() || (masked.charAt(list.position) == '(' && !prefix.endsWith("Stream.of"))) {
            return false;
        }
        return allMatch(masked, list, ROW)
                ? !BEFORE_RESULT.matcher(prefix).find()
                : allMatch(masked, list, LITERAL)
                        && BEFORE_VALUES.matcher(prefix).find();
    }

    private static boolean allMatch(String masked, Bracket list, Pattern pattern) {
        return list.elements.stream()
                .allMatch(element -> pattern.matcher(masked)
                        .region(element.start(), element.end())
                        .matches());
    }
}
