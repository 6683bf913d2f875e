package io.reviewloop.ui.cli;

import io.reviewloop.platform.messages.TextFormat;
import java.io.PrintWriter;
import java.util.regex.Matcher;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;

/** Commands print only through this class, so that outside text cannot send the terminal a control sequence. */
record TerminalPrinter(PrintWriter writer, boolean coloured) {
    enum Style {
        PLAIN(0),
        BOLD(1),
        RED(31),
        GREEN(32),
        YELLOW(33),
        CYAN(36);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    /** Nothing is dropped, because a person who approves a diff must see everything in it. */
    static String escapeInvisible(String text) {
        return TextFormat.INVISIBLE.matcher(text).replaceAll(found -> {
            int codePoint = found.group().codePointAt(0);
            return Matcher.quoteReplacement(
                    codePoint < ' ' ? "^" + (char) (codePoint + '@') : "<U+%04X>".formatted(codePoint));
        });
    }

    /** Returns the start of a text as a single line. */
    static String excerpt(String text, int max) {
        return TextFormat.truncate(text.replaceAll("\\s+", " ").strip(), max);
    }

    void line(String text) {
        line(Style.PLAIN, text);
    }

    void line(Style style, String text) {
        String safe = escapeInvisible(text);
        writer.println(coloured && style != Style.PLAIN ? "\033[" + style.code + "m" + safe + "\033[0m" : safe);
        writer.flush();
    }

    /** Prefixes every line, so that outside text cannot be mistaken for the command's own output. */
    void block(String prefix, String text) {
        text.lines().forEach(each -> line(prefix + each));
    }

    void prompt(String question) {
        writer.print(escapeInvisible(question));
        writer.flush();
    }

    /** Prints JSON in ASCII, which any locale can print, with every control character escaped. */
    void json(JsonNode value) {
        String ascii = JsonTrees.MAPPER
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .without(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
                .writeValueAsString(value);
        writer.println(ascii.replace("\177", "\\u007f"));
        writer.flush();
    }
}
