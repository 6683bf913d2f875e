package io.reviewloop.loop.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.loop.eval.LabelledComment.Label;
import io.reviewloop.loop.eval.LabelledComment.Labeller;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.TextDecoder;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads labelled comments, one JSON object per line. Every error names the line and the remedy. */
final class LabelledCommentFileReader {
    /** Jackson also converts quoted numbers and booleans, which tables that are exported as JSON often have. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .build();

    /** A comment, with the number of its line in the file, and the members that say where its code is. */
    record Row(
            int number,
            LabelledComment comment,
            @Nullable String checkout,
            @Nullable String commit) {}

    private LabelledCommentFileReader() {}

    static List<Row> read(Path file) {
        List<Row> rows = new ArrayList<>();
        try {
            int number = 0;
            for (String text : TextDecoder.read(file).lines().toList()) {
                number++;
                if (!text.isBlank()) {
                    rows.add(Line.parse(file, number, text).row());
                }
            }
        } catch (NoSuchFileException e) {
            throw Problem.invalid(
                    "There is no file %s. `reviewloop export` writes one from your own loops.".formatted(file));
        } catch (CharacterCodingException e) {
            throw Problem.invalid("%s is not UTF-8. Save it again in that encoding.".formatted(file));
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be read (%s).".formatted(file, IoErrorText.of(e, file)));
        }
        if (rows.isEmpty()) {
            throw Problem.invalid(
                    "%s holds no comments. Write one JSON object a line, each with a `body` and a `label`."
                            .formatted(file));
        }
        return rows;
    }

    static Problem error(Path file, int number, String what) {
        return Problem.invalid("%s, line %d: %s".formatted(file, number, what));
    }

    private record Line(Path file, int number, JsonNode object) {
        private static final String LINE_NUMBER = "a line number from 1, or null";
        private static final String REMEDY =
                "Write each comment as one object on one line; `jq -c '.[]'` makes that of a list.";

        static Line parse(Path file, int number, String text) {
            try {
                // Concatenated files can have a byte order mark on any line. Jackson skips it in bytes.
                if (JSON.readTree(text.getBytes(UTF_8)) instanceof ObjectNode object) {
                    return new Line(file, number, object);
                }
                throw error(file, number, "this is not a JSON object. " + REMEDY);
            } catch (JacksonException e) {
                String cause = String.valueOf(e.getOriginalMessage())
                        .replaceFirst("(?s)(: | \\(start marker| \\(bound as).*", "");
                String fault = "this is not one JSON object (%s). ".formatted(TextFormat.truncate(cause, 100));
                throw error(file, number, fault + REMEDY);
            }
        }

        Row row() {
            String commit = text("commit").map(String::strip).orElse(null);
            if (commit != null && commit.chars().anyMatch(Character::isISOControl)) {
                throw invalidMember("commit", "a commit's id, a branch or a tag");
            }
            return new Row(number, comment(), text("checkout").orElse(null), commit);
        }

        private LabelledComment comment() {
            Integer line = positiveInteger("line", LINE_NUMBER);
            Integer startLine = positiveInteger("startLine", LINE_NUMBER);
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
                    member("defect", Boolean.class, "true, false or null").orElse(null),
                    parseEnum("labelledBy", Labeller.class).orElse(null),
                    null);
        }

        private String pullRequest() {
            return object.path("pullRequest").isNumber()
                    ? String.valueOf(positiveInteger("pullRequest", "a pull request's number, or text"))
                    : text("pullRequest").orElse("");
        }

        private Optional<String> text(String name) {
            if (object.hasNonNull(name) && !object.path(name).isString()) {
                throw invalidMember(name, "text, in quotes");
            }
            return Optional.of(object.path(name).stringValue("")).filter(text -> !text.isBlank());
        }

        /** Reads a decimal, because tables write 12 as 12.0, and Jackson would read 1.5 as the integer 1. */
        private @Nullable Integer positiveInteger(String name, String expected) {
            BigDecimal value = member(name, BigDecimal.class, expected).orElse(null);
            if (value != null && (value.signum() <= 0 || value.doubleValue() != value.intValue())) {
                throw invalidMember(name, expected);
            }
            return value == null ? null : value.intValue();
        }

        private <E extends Enum<E>> Optional<E> parseEnum(String name, Class<E> type) {
            return member(name, type, "one of " + EnumSet.allOf(type));
        }

        /** Returns empty if the member is missing, null or blank. */
        private <T> Optional<T> member(String name, Class<T> type, String expected) {
            try {
                return object.optional(name)
                        .filter(value -> !value.stringValue("-").isBlank())
                        .map(value -> JSON.treeToValue(value, type));
            } catch (JacksonException e) {
                throw invalidMember(name, expected);
            }
        }

        private Problem invalidMember(String name, String expected) {
            String found =
                    object.has(name) ? TextFormat.truncate(object.path(name).toString(), 60) : "missing";
            return error(file, number, "`%s` is %s. It must be %s.".formatted(name, found, expected));
        }
    }
}
