package io.reviewloop.eval;

import io.reviewloop.model.Comment;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.LabelledComment.Label;
import io.reviewloop.model.LabelledComment.Labeller;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads labelled comments, one JSON object a line. Every fault is a {@link Problem} that names the line and the remedy. */
final class CommentFile {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private CommentFile() {}

    static List<LabelledComment> read(Path file) {
        List<LabelledComment> comments = new ArrayList<>();
        // It follows a byte order mark, as Windows PowerShell redirects output into UTF-16.
        try (var lines = new BufferedReader(new UnicodeReader(Files.newInputStream(file)))) {
            int number = 1;
            for (String text = lines.readLine(); text != null; text = lines.readLine(), number++) {
                if (!text.isBlank()) {
                    comments.add(Line.parse(file, number, text).comment());
                }
            }
        } catch (NoSuchFileException e) {
            throw Problem.invalid(
                    "There is no file %s. `reviewloop export` writes one from your own loops.".formatted(file));
        } catch (CharacterCodingException e) {
            throw Problem.invalid("%s is not UTF-8. Save it again in that encoding.".formatted(file));
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be read (%s).".formatted(file, e));
        }
        if (comments.isEmpty()) {
            throw Problem.invalid(
                    "%s holds no comments. Write one JSON object a line, each with a `body` and a `label`."
                            .formatted(file));
        }
        return comments;
    }

    private record Line(Path file, int number, JsonNode object) {
        private static final String REMEDY =
                "Write each comment as one object on one line; `jq -c '.[]'` makes that of a list.";

        static Line parse(Path file, int number, String text) {
            Line line;
            try {
                // Files that were joined keep their byte order marks.
                line = new Line(file, number, JSON.readTree(text.replaceFirst("^\uFEFF", "")));
            } catch (JacksonException e) {
                String cause = String.valueOf(e.getOriginalMessage())
                        .replaceFirst("(?s)(: | \\(start marker| \\(bound as).*", "");
                throw error(
                        file, number, "this is not one JSON object (%s). %s".formatted(Prose.clip(cause, 100), REMEDY));
            }
            if (!line.object.isObject()) {
                throw error(file, number, "this is not a JSON object. " + REMEDY);
            }
            return line;
        }

        LabelledComment comment() {
            Integer line = lineNumber("line");
            Integer startLine = lineNumber("startLine");
            if (line != null && startLine != null && startLine > line) {
                throw wrong("startLine", "at most `line`");
            }
            return new LabelledComment(
                    object.path("id").isNumber()
                            ? object.path("id").toString()
                            : text("id").orElse("line " + number),
                    text("repo").map(String::strip).orElse(""),
                    pullRequest(),
                    text("title").orElse(""),
                    text("path").orElse(""),
                    line,
                    startLine,
                    text("author").orElse(Comment.COPILOTS_NAME),
                    text("body").orElseThrow(() -> wrong("body", "the comment's text")),
                    text("code").orElse(""),
                    choice("label", Label.class)
                            .orElseThrow(() -> wrong("label", "one of " + EnumSet.allOf(Label.class))),
                    flag("defect"),
                    choice("labelledBy", Labeller.class).orElse(null));
        }

        private String pullRequest() {
            if (!object.path("pullRequest").isNumber()) {
                return text("pullRequest").orElse("");
            }
            String digits = scalar("pullRequest").replaceFirst("\\.0+$", "");
            if (!digits.matches("[1-9]\\d*")) {
                throw wrong("pullRequest", "a pull request's number, or text");
            }
            return digits;
        }

        private Optional<String> text(String name) {
            if (object.hasNonNull(name) && !object.path(name).isString()) {
                throw wrong(name, "text, in quotes");
            }
            return Optional.of(object.path(name).stringValue("")).filter(text -> !text.isBlank());
        }

        /** Tables that are saved as JSON often quote their numbers and truth values, or write 12 as 12.0. */
        private String scalar(String name) {
            JsonNode value = object.path(name);
            return object.hasNonNull(name)
                    ? value.stringValue(value.toString()).strip().toLowerCase(Locale.ROOT)
                    : "";
        }

        private @Nullable Integer lineNumber(String name) {
            String digits = scalar(name).replaceFirst("(?<=\\d)\\.0+$", "");
            if (!digits.matches("|[1-9]\\d{0,8}")) {
                throw wrong(name, "a line number from 1, or null");
            }
            return digits.isEmpty() ? null : Integer.valueOf(digits);
        }

        private @Nullable Boolean flag(String name) {
            String word = scalar(name);
            if (!word.matches("|true|false")) {
                throw wrong(name, "true, false or null");
            }
            return word.isEmpty() ? null : Boolean.valueOf(word);
        }

        private <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
            return Optional.of(scalar(name))
                    .filter(word -> !word.isEmpty())
                    .map(word -> EnumSet.allOf(type).stream()
                            .filter(value -> value.toString().equals(word))
                            .findFirst()
                            .orElseThrow(() -> wrong(name, "one of " + EnumSet.allOf(type))));
        }

        private Problem wrong(String name, String expected) {
            String found = object.has(name) ? Prose.clip(object.path(name).toString(), 60) : "missing";
            return error(file, number, "`%s` is %s. It must be %s.".formatted(name, found, expected));
        }

        private static Problem error(Path file, int number, String what) {
            return Problem.invalid("%s, line %d: %s".formatted(file, number, what));
        }
    }
}
