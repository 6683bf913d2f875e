package io.reviewloop.workspace.suggestion;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.ReviewThread.Lines;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A UTF-8 file as lines that keep their line endings, so that an edit leaves every other byte unchanged. */
record TextFile(String byteOrderMark, List<String> linesWithEndings) {
    private static final Pattern LINE = Pattern.compile("[^\n]*\n|[^\n]+");

    /** Empty if the file is not UTF-8, because the text that the reviewer saw is then unknown. */
    static Optional<TextFile> of(byte[] bytes) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            String mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
            Stream<MatchResult> lines =
                    LINE.matcher(text.substring(mark.length())).results();
            return Optional.of(new TextFile(mark, lines.map(MatchResult::group).toList()));
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    List<String> lines() {
        return linesWithEndings.stream()
                .map(line ->
                        line.substring(0, line.length() - lineEndingOf(line).length()))
                .toList();
    }

    Optional<List<String>> slice(Lines range) {
        boolean inside = range.first() >= 1 && range.first() <= range.last() && range.last() <= linesWithEndings.size();
        return inside ? Optional.of(lines().subList(range.first() - 1, range.last())) : Optional.empty();
    }

    byte[] replace(Lines range, List<String> replacement) {
        var text = new StringBuilder(byteOrderMark);
        linesWithEndings.subList(0, range.first() - 1).forEach(text::append);
        if (!replacement.isEmpty()) {
            text.append(String.join(lineEndingNear(range.first() - 1), replacement))
                    .append(lineEndingOf(linesWithEndings.get(range.last() - 1)));
        }
        linesWithEndings.subList(range.last(), linesWithEndings.size()).forEach(text::append);
        return text.toString().getBytes(UTF_8);
    }

    /** The last line may have no line ending, in which case the previous line's is used. */
    private String lineEndingNear(int index) {
        String own = lineEndingOf(linesWithEndings.get(index));
        if (!own.isEmpty()) {
            return own;
        }
        return index > 0 ? lineEndingOf(linesWithEndings.get(index - 1)) : "\n";
    }

    private static String lineEndingOf(String line) {
        if (line.endsWith("\r\n")) {
            return "\r\n";
        }
        return line.endsWith("\n") ? "\n" : "";
    }
}
