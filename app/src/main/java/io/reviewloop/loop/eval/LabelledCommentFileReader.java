package io.reviewloop.loop.eval;

import io.reviewloop.loop.eval.LabelledComment.Label;
import io.reviewloop.loop.eval.LabelledComment.Labeller;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewers;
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

/**
 * Reads labelled comments, one JSON object per line. Every error is a {@link Problem} that names the line and the
 * remedy.
 */
final class LabelledCommentFileReader {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private LabelledCommentFileReader() {}

    static List<LabelledComment> read(Path file) {
        List<LabelledComment> comments = new ArrayList<>();
        // Detect the encoding from the byte order mark, because Windows PowerShell writes redirected output as UTF-16.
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
                // Concatenated files can have a byte order mark at the start of any line.
                line = new Line(file, number, JSON.readTree(text.replaceFirst("^\uFEFF", "")));
            } catch (JacksonException e) {
                String cause = String.valueOf(e.getOriginalMessage())
                        .replaceFirst("(?s)(: | \\(start marker| \\(bound as).*", "");
                throw error(
                        file,
                        number,
                        "this is not one JSON object (%s). %s".formatted(TextFormat.truncate(cause, 100), REMEDY));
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
                throw invalidMember("startLine", "at most `line`");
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
                    text("author").orElse(Reviewers.DEFAULT.name()),
                    text("body").orElseThrow(() -> invalidMember("body", "the comment's text")),
                    text("code").orElse(""),
                    parseEnum("label", Label.class)
                            .orElseThrow(() -> invalidMember("label", "one of " + EnumSet.allOf(Label.class))),
                    parseBoolean("defect"),
                    parseEnum("labelledBy", Labeller.class).orElse(null));
        }

        private String pullRequest() {
            if (!object.path("pullRequest").isNumber()) {
                return text("pullRequest").orElse("");
            }
            String digits = scalar("pullRequest").replaceFirst("\\.0+$", "");
            if (!digits.matches("[1-9]\\d*")) {
                throw invalidMember("pullRequest", "a pull request's number, or text");
            }
            return digits;
        }

        private Optional<String> text(String name) {
            if (object.hasNonNull(name) && !object.path(name).isString()) {
                throw invalidMember(name, "text, in quotes");
            }
            return Optional.of(object.path(name).stringValue("")).filter(text -> !text.isBlank());
        }

        /**
         * Returns the value as text, because tables exported as JSON often quote numbers and booleans, or write 12 as
         * 12.0.
         */
        private String scalar(String name) {
            JsonNode value = object.path(name);
            return object.hasNonNull(name)
                    ? value.stringValue(value.toString()).strip().toLowerCase(Locale.ROOT)
                    : "";
        }

        private @Nullable Integer lineNumber(String name) {
            String digits = scalar(name).replaceFirst("(?<=\\d)\\.0+$", "");
            if (!digits.matches("|[1-9]\\d{0,8}")) {
                throw invalidMember(name, "a line number from 1, or null");
            }
            return digits.isEmpty() ? null : Integer.valueOf(digits);
        }

        private @Nullable Boolean parseBoolean(String name) {
            String word = scalar(name);
            if (!word.matches("|true|false")) {
                throw invalidMember(name, "true, false or null");
            }
            return word.isEmpty() ? null : Boolean.valueOf(word);
        }

        private <E extends Enum<E>> Optional<E> parseEnum(String name, Class<E> type) {
            return Optional.of(scalar(name))
                    .filter(word -> !word.isEmpty())
                    .map(word -> EnumSet.allOf(type).stream()
                            .filter(value -> value.toString().equals(word))
                            .findFirst()
                            .orElseThrow(() -> invalidMember(name, "one of " + EnumSet.allOf(type))));
        }

        private Problem invalidMember(String name, String expected) {
            String found =
                    object.has(name) ? TextFormat.truncate(object.path(name).toString(), 60) : "missing";
            return error(file, number, "`%s` is %s. It must be %s.".formatted(name, found, expected));
        }

        private static Problem error(Path file, int number, String what) {
            return Problem.invalid("%s, line %d: %s".formatted(file, number, what));
        }
    }
}
