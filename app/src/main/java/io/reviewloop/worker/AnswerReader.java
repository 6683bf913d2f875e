package io.reviewloop.worker;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Rewording;
import io.reviewloop.worker.Worker.Failure;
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

/** Reads what a program or a model answers. Anything outside the protocol fails the task. */
public final class AnswerReader {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final int TEXT_LENGTH = 4000;
    private static final Pattern ANSWER_START = Pattern.compile("\\{\\s*+\"(decisions|results|verdict)\"");

    /** Reads one kind of task's answer. */
    interface Reader<T> {
        T read(JsonNode answer) throws Failure;
    }

    private AnswerReader() {}

    /** Whether a model got as far as answering, however badly. An error that is printed as JSON is no answer. */
    static boolean showsAnswer(String output) {
        return ANSWER_START.matcher(output).find();
    }

    static JsonNode onlyObjectIn(String output) throws Failure {
        try {
            JsonNode answer = JSON.reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(output.replaceFirst("^\uFEFF", ""));
            if (answer.isObject()) {
                return answer;
            }
        } catch (JacksonException e) {
            // The same failure as for any other output.
        }
        throw new Failure(
                "The worker did not print exactly one JSON object. For a program that also talks, set reviewloop.worker.input=prompt.");
    }

    /** Copilot CLI passes on what a content filter has cut short like any answer, and a draft may stand before that. */
    static JsonNode lastObjectIn(String output) throws Failure {
        char[] text = output.stripTrailing().toCharArray();
        JsonNode last = null;
        int start = output.indexOf('{');
        while (start >= 0) {
            int length = 1;
            try (JsonParser parser = JSON.createParser(text, start, text.length - start)) {
                last = JSON.readTree(parser);
                length = (int) parser.currentLocation().getCharOffset();
            } catch (UnexpectedEndOfInputException e) {
                throw new Failure("The worker's answer breaks off inside a JSON object.");
            } catch (JacksonException e) {
                // A brace in the talk is passed over. A malformed answer must not leave its draft standing.
                if (ANSWER_START.matcher(output).region(start, text.length).lookingAt()) {
                    last = null;
                }
            }
            start = output.indexOf('{', start + length);
        }
        if (last == null) {
            throw new Failure("The worker printed no JSON object.");
        }
        return last;
    }

    static List<Judgement> decisions(JsonNode answer) throws Failure {
        List<Judgement> judgements = new ArrayList<>();
        for (JsonNode item : list(answer, "decisions")) {
            judgements.add(new Judgement(
                    number(item.path("id"), "id"),
                    new Decision(choice(item, "action", Action.class), text(item, "rule"), text(item, "rationale")),
                    repeatOf(item)));
        }
        return judgements;
    }

    /** Models fill an optional member with null or an empty string. */
    private static @Nullable Long repeatOf(JsonNode decision) throws Failure {
        JsonNode value = decision.path("repeatOf");
        boolean absent = value.isMissingNode()
                || value.isNull()
                || value.stringValue("-").isBlank();
        return absent ? null : number(value, "repeatOf");
    }

    static List<FixResult> results(JsonNode answer) throws Failure {
        List<FixResult> results = new ArrayList<>();
        for (JsonNode item : list(answer, "results")) {
            results.add(new FixResult(
                    number(item.path("id"), "id"),
                    choice(item, "status", FixResult.Status.class),
                    text(item, "summary"),
                    rewording(item.path("description"))));
        }
        return results;
    }

    public static @Nullable Rewording rewording(JsonNode given) throws Failure {
        if (given.isMissingNode() || given.isNull()) {
            return null;
        }
        JsonNode passage = given.path("old");
        JsonNode replacement = given.path("new");
        if (!passage.isString()
                || !replacement.isString()
                || Math.max(passage.asString().length(), replacement.asString().length()) > TEXT_LENGTH) {
            throw new Failure(
                    "In the worker's answer, `description` needs the texts `old` and `new`, of %d characters at most."
                            .formatted(TEXT_LENGTH));
        }
        return passage.equals(replacement)
                ? null
                : new Rewording(Prose.storable(passage.asString()), Prose.storable(replacement.asString()), false);
    }

    static Recap.Advice advice(JsonNode answer) throws Failure {
        List<Integer> rounds = new ArrayList<>();
        for (JsonNode round : answer.path("revertRounds")) {
            rounds.add((int) number(round, "revertRounds"));
        }
        return new Recap.Advice(choice(answer, "verdict", Recap.Verdict.class), rounds, text(answer, "rationale"));
    }

    private static JsonNode list(JsonNode answer, String name) throws Failure {
        if (!answer.path(name).isArray()) {
            throw new Failure("The worker's answer has no list named `%s`.".formatted(name));
        }
        return answer.path(name);
    }

    /** Models and shell scripts often quote a number. */
    private static long number(JsonNode value, String name) throws Failure {
        String digits = value.isValueNode() ? value.asString() : "";
        if (!digits.matches("\\d{1,18}")) {
            throw new Failure("In the worker's answer, `%s` is not a number.".formatted(name));
        }
        return Long.parseLong(digits);
    }

    private static String text(JsonNode item, String name) {
        return Prose.clip(Prose.storable(item.path(name).stringValue("")).strip(), TEXT_LENGTH);
    }

    private static <E extends Enum<E>> E choice(JsonNode item, String name, Class<E> type) throws Failure {
        return EnumSet.allOf(type).stream()
                .filter(value -> value.name().equalsIgnoreCase(text(item, name)))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "In the worker's answer, `%s` is not one of %s.".formatted(name, EnumSet.allOf(type))));
    }
}
