package io.reviewloop.cli;

import io.reviewloop.model.Prose;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import tools.jackson.databind.JsonNode;

/** The only way that commands print, so that no outside text can send the terminal a control sequence. */
record Screen(PrintWriter writer, boolean coloured) {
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

    static Screen plain(PrintWriter writer) {
        return new Screen(writer, false);
    }

    /** Shown and not dropped: whoever approves a diff must see all that is in it. */
    static String visible(String text) {
        return Prose.INVISIBLE.matcher(text).replaceAll(found -> {
            int point = found.group().codePointAt(0);
            return Matcher.quoteReplacement(point < ' ' ? "^" + (char) (point + '@') : "<U+%04X>".formatted(point));
        });
    }

    /** The start of a text, to stand within a line. */
    static String excerpt(String text, int max) {
        return Prose.clip(text.replaceAll("\\s+", " ").strip(), max);
    }

    void line(String text) {
        line(Style.PLAIN, text);
    }

    void line(Style style, String text) {
        String safe = visible(text);
        writer.println(coloured && style != Style.PLAIN ? "\033[" + style.code + "m" + safe + "\033[0m" : safe);
        writer.flush();
    }

    /** Every line gets the margin, so that none can pass for one of ours. */
    void block(String margin, String text) {
        text.lines().forEach(each -> line(margin + each));
    }

    void prompt(String question) {
        writer.print(visible(question));
        writer.flush();
    }

    /** In ASCII, which any locale can print. JSON itself would leave DEL and the C1 controls as they are. */
    void json(JsonNode value) {
        var ascii = new StringBuilder();
        for (char each : Json.write(value).toCharArray()) {
            if (each < 0x7F) {
                ascii.append(each);
            } else {
                ascii.append("\\u").append(HexFormat.of().toHexDigits(each));
            }
        }
        writer.println(ascii);
        writer.flush();
    }
}
