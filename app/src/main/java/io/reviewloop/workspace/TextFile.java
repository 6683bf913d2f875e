package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.ReviewThread.Lines;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A UTF-8 file as lines that keep their own ends, so that an edit leaves every other byte alone. */
record TextFile(String byteOrderMark, List<String> withEnds) {
    private static final Pattern LINE = Pattern.compile("[^\n]*\n|[^\n]+");

    /** Empty for another encoding, where we could not tell what the reviewer saw. */
    static Optional<TextFile> of(byte[] bytes) {
        try {
            String text =
                    UTF_8.newDecoder().decode(java.nio.ByteBuffer.wrap(bytes)).toString();
            String mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
            return Optional.of(new TextFile(
                    mark,
                    LINE.matcher(text.substring(mark.length()))
                            .results()
                            .map(MatchResult::group)
                            .toList()));
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    List<String> lines() {
        return withEnds.stream()
                .map(line -> line.substring(0, line.length() - endOf(line).length()))
                .toList();
    }

    Optional<List<String>> slice(Lines range) {
        boolean inside = range.first() >= 1 && range.first() <= range.last() && range.last() <= withEnds.size();
        return inside ? Optional.of(lines().subList(range.first() - 1, range.last())) : Optional.empty();
    }

    byte[] replace(Lines range, List<String> replacement) {
        var text = new StringBuilder(byteOrderMark);
        withEnds.subList(0, range.first() - 1).forEach(text::append);
        if (!replacement.isEmpty()) {
            text.append(String.join(endNear(range.first() - 1), replacement))
                    .append(endOf(withEnds.get(range.last() - 1)));
        }
        withEnds.subList(range.last(), withEnds.size()).forEach(text::append);
        return text.toString().getBytes(UTF_8);
    }

    /** A last line may have no end of its own. */
    private String endNear(int index) {
        String own = endOf(withEnds.get(index));
        if (!own.isEmpty()) {
            return own;
        }
        return index > 0 ? endOf(withEnds.get(index - 1)) : "\n";
    }

    private static String endOf(String line) {
        if (line.endsWith("\r\n")) {
            return "\r\n";
        }
        return line.endsWith("\n") ? "\n" : "";
    }
}
