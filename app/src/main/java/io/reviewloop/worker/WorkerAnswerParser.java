package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.FixDetails;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.Worker.TaskFailedException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Parses the answer of a worker program or a model. An answer that breaks the protocol fails the task. */
public final class WorkerAnswerParser {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final int MAX_TEXT_LENGTH = 4000;
    private static final int MAX_TEST_NAME_LENGTH = 500;
    private static final int MAX_OTHER_PLACES = 200;
    private static final int MAX_CITATIONS = 10;
    private static final Pattern ANSWER_START = Pattern.compile("\\{\\s*+\"(decisions|opinions|results|verdict)\"");

    /** Parses the answer to one kind of task. */
    public interface Reader<T> {
        T read(JsonNode answer) throws TaskFailedException;
    }

    private WorkerAnswerParser() {}

    /**
     * Returns whether the output contains the start of an answer, even a malformed one. An error printed as JSON is not
     * an answer.
     */
    public static boolean containsAnswer(String output) {
        return ANSWER_START.matcher(output).find();
    }

    public static JsonNode parseSingleObject(String output) throws TaskFailedException {
        try {
            // Jackson skips a byte order mark in bytes, but not in a string.
            JsonNode answer = JSON.reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(output.getBytes(UTF_8));
            if (answer.isObject()) {
                return answer;
            }
        } catch (JacksonException e) {
            // Fall through to the same failure as for any other invalid output.
        }
        throw new TaskFailedException(
                "The worker did not print exactly one JSON object. For a program that also talks, set reviewloop.worker.input=prompt.");
    }

    /**
     * Returns the last JSON object in the output, and fails if it is truncated. Copilot CLI returns output that a
     * content filter cut short like any other answer, and an earlier draft must not be used instead.
     */
    public static JsonNode parseLastObject(String output) throws TaskFailedException {
        char[] text = output.stripTrailing().toCharArray();
        JsonNode last = null;
        int start = output.indexOf('{');
        while (start >= 0) {
            int length = 1;
            try (JsonParser parser = JSON.createParser(text, start, text.length - start)) {
                last = JSON.readTree(parser);
                length = (int) parser.currentLocation().getCharOffset();
            } catch (UnexpectedEndOfInputException e) {
                throw new TaskFailedException("The worker's answer breaks off inside a JSON object.");
            } catch (JacksonException e) {
                // Skip a brace in ordinary text. If this is a malformed answer, discard any earlier draft too.
                if (ANSWER_START.matcher(output).region(start, text.length).lookingAt()) {
                    last = null;
                }
            }
            start = output.indexOf('{', start + length);
        }
        if (last == null) {
            throw new TaskFailedException("The worker printed no JSON object.");
        }
        return last;
    }

    public static List<JudgeAnswer> parseDecisions(JsonNode answer) throws TaskFailedException {
        List<JudgeAnswer> judgements = new ArrayList<>();
        for (JsonNode item : requireArray(answer, "decisions")) {
            judgements.add(new JudgeAnswer(
                    number(item.path("id"), "id"),
                    new Decision(parseEnum(item, "action", Action.class), text(item, "rule"), text(item, "rationale"))
                            .withGrounds(new Grounds(defect(item), evidence(item))),
                    optionalId(item, "repeatOf"),
                    optionalId(item, "precedent")));
        }
        return judgements;
    }

    public static List<SecondOpinion.Answer> parseSecondOpinions(JsonNode answer) throws TaskFailedException {
        List<SecondOpinion.Answer> opinions = new ArrayList<>();
        for (JsonNode item : requireArray(answer, "opinions")) {
            opinions.add(new SecondOpinion.Answer(
                    number(item.path("id"), "id"),
                    new SecondOpinion(
                            parseEnum(item, "verdict", SecondOpinion.Verdict.class),
                            text(item, "rationale"),
                            evidence(item))));
        }
        return opinions;
    }

    /** Treats null and an empty string as absent, because models use both for an optional member. */
    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull() || value.stringValue("-").isBlank();
    }

    private static @Nullable Long optionalId(JsonNode decision, String name) throws TaskFailedException {
        JsonNode value = decision.path(name);
        return isAbsent(value) ? null : number(value, name);
    }

    private static @Nullable Boolean defect(JsonNode decision) throws TaskFailedException {
        JsonNode value = decision.path("defect");
        if (isAbsent(value)) {
            return null;
        }
        if (!value.isValueNode() || !value.asString().matches("(?i)true|false")) {
            throw new TaskFailedException("In the worker's answer, `defect` is neither true nor false.");
        }
        return Boolean.valueOf(value.asString());
    }

    /** A citation that lacks a member fails the check of its quote, which escalates only its own finding. */
    private static List<Evidence> evidence(JsonNode item) throws TaskFailedException {
        JsonNode list = item.path("evidence");
        if (isAbsent(list)) {
            return List.of();
        }
        if (!list.isArray() || list.size() > MAX_CITATIONS) {
            throw new TaskFailedException(
                    "In the worker's answer, `evidence` must be a list of at most %d objects, each with `path`, `startLine`, `line` and `quote`."
                            .formatted(MAX_CITATIONS));
        }
        return list.valueStream()
                .map(cited -> {
                    int line = lineNumber(cited.path("line"), lineNumber(cited.path("startLine"), 0));
                    return new Evidence(
                            text(cited, "path"), lineNumber(cited.path("startLine"), line), line, text(cited, "quote"));
                })
                .toList();
    }

    private static int lineNumber(JsonNode value, int ifAbsent) {
        return isAbsent(value) ? ifAbsent : value.asInt(0);
    }

    public static List<FindingFixResult> results(JsonNode answer) throws TaskFailedException {
        List<FindingFixResult> results = new ArrayList<>();
        for (JsonNode item : requireArray(answer, "results")) {
            results.add(new FindingFixResult(
                            number(item.path("id"), "id"),
                            parseEnum(item, "status", FindingFixResult.Status.class),
                            text(item, "summary"),
                            rewording(item.path("description")))
                    .with(fixDetails(item)));
        }
        return results;
    }

    /** Reads the optional members of a result. Nothing is confirmed yet. */
    public static FixDetails fixDetails(JsonNode result) throws TaskFailedException {
        JsonNode test = result.path("test");
        JsonNode places = result.path("alsoFixed");
        if (!(test.isString() || test.isMissingNode() || test.isNull())) {
            throw new TaskFailedException("In the worker's answer, `test` is not a text. Give the test's name.");
        }
        if (!(places.isArray() || places.isMissingNode() || places.isNull()) || places.size() > MAX_OTHER_PLACES) {
            throw new TaskFailedException(
                    "In the worker's answer, `alsoFixed` is not a list of at most %d places, each with a `path` and a `line`."
                            .formatted(MAX_OTHER_PLACES));
        }
        List<FixDetails.OtherPlace> alsoFixed = new ArrayList<>();
        for (JsonNode place : places) {
            int line = (int) Math.min(number(place.path("line"), "alsoFixed.line"), Integer.MAX_VALUE);
            alsoFixed.add(new FixDetails.OtherPlace(text(place, "path").replaceFirst("^\\./", ""), line, 0));
        }
        String name = TextFormat.truncate(TextFormat.oneLine(text(result, "test")), MAX_TEST_NAME_LENGTH);
        return new FixDetails(name.isEmpty() ? null : FixDetails.Reproduction.notChecked(name), alsoFixed);
    }

    public static @Nullable DescriptionEdit rewording(JsonNode given) throws TaskFailedException {
        if (given.isMissingNode() || given.isNull()) {
            return null;
        }
        JsonNode passage = given.path("old");
        JsonNode replacement = given.path("new");
        if (!passage.isString()
                || !replacement.isString()
                || Math.max(passage.asString().length(), replacement.asString().length()) > MAX_TEXT_LENGTH) {
            throw new TaskFailedException(
                    "In the worker's answer, `description` needs the texts `old` and `new`, of %d characters at most."
                            .formatted(MAX_TEXT_LENGTH));
        }
        return passage.equals(replacement)
                ? null
                : new DescriptionEdit(
                        TextFormat.replaceNul(passage.asString()),
                        TextFormat.replaceNul(replacement.asString()),
                        false);
    }

    public static Recap.Advice parseRecapAdvice(JsonNode answer) throws TaskFailedException {
        List<Integer> rounds = new ArrayList<>();
        for (JsonNode round : answer.path("revertRounds")) {
            rounds.add((int) number(round, "revertRounds"));
        }
        return new Recap.Advice(parseEnum(answer, "verdict", Recap.Verdict.class), rounds, text(answer, "rationale"));
    }

    private static JsonNode requireArray(JsonNode answer, String name) throws TaskFailedException {
        if (!answer.path(name).isArray()) {
            throw new TaskFailedException("The worker's answer has no list named `%s`.".formatted(name));
        }
        return answer.path(name);
    }

    /** Accepts a quoted number, which models and shell scripts often produce. */
    private static long number(JsonNode value, String name) throws TaskFailedException {
        String digits = value.isValueNode() ? value.asString() : "";
        if (!digits.matches("\\d{1,18}")) {
            throw new TaskFailedException("In the worker's answer, `%s` is not a number.".formatted(name));
        }
        return Long.parseLong(digits);
    }

    private static String text(JsonNode item, String name) {
        return TextFormat.truncate(
                TextFormat.replaceNul(item.path(name).stringValue("")).strip(), MAX_TEXT_LENGTH);
    }

    private static <E extends Enum<E>> E parseEnum(JsonNode item, String name, Class<E> type)
            throws TaskFailedException {
        return EnumSet.allOf(type).stream()
                .filter(value -> value.name().equalsIgnoreCase(text(item, name)))
                .findFirst()
                .orElseThrow(() -> new TaskFailedException(
                        "In the worker's answer, `%s` is not one of %s.".formatted(name, EnumSet.allOf(type))));
    }

    /** Returns a missing node if the text is not JSON. */
    public static JsonNode parseOrMissing(String text) {
        try {
            return JsonMapper.shared().readTree(text);
        } catch (JacksonException notJson) {
            return JsonMapper.shared().missingNode();
        }
    }
}
