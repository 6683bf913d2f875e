package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Prose;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a comment is about, with its wording taken away.
 *
 * @param names the identifiers and numbers that it mentions
 * @param topics the kinds of trouble that it speaks of
 * @param words all that carries meaning, those two included
 */
record Gist(Set<String> names, Set<String> topics, Set<String> words) {
    private static final Pattern NOISE =
            Pattern.compile("(?s)(`{3,}).*?(?:\\1|\\z)|https?://\\S+|(?i:\\blines? \\d+(?:[-–]\\d+)?)|\\[nitpick]");

    /** With its members, as {@code user} and {@code user.address} are two subjects. */
    private static final String NAME = "[\\p{L}\\p{N}_]++(?:(?:\\(\\))?\\??\\.[\\p{L}_][\\p{L}\\p{N}_]++)*+";

    private static final Pattern TOKEN = Pattern.compile("`([^`]+)`|" + NAME + "(?:['’-]\\p{L}+)*(?:\\(\\))?");
    private static final Pattern PART = Pattern.compile(NAME);
    private static final Pattern RECEIVER = Pattern.compile("^(this|self)\\.");
    private static final Pattern LOOKS_LIKE_CODE = Pattern.compile(".*(\\p{Ll}\\p{Lu}|[_.]|\\d|\\(\\)).*");
    private static final Pattern ENDING = Pattern.compile("(?<=\\p{L}{3})(ation|ing|ied|ies|ed|es|ly|s|e|y)$");
    private static final Set<String> FILLER = Set.of(
            ("a about also an and any are as at be because been being better but by can cause code consider could currently do does doesn't e each etc for from g "
                            + "function has have help here how i if improve in instead into is isn't it it's its just lead like make makes may method might more need needs no not of on one only or other "
                            + "please possible possibly potential potentially prefer rather recommend result should so some still such suggest than that the their then there these they this those to use used uses using "
                            + "variable very was we when where which while will with without would you")
                    .split(" "));

    /** Words that reviewers use for one another. */
    private static final Map<String, Pattern> TOPICS = topics(
            "null|nullable|nil|undefined|npe|nullpointerexception",
            "race|races|racy|concurren\\w+|thread-safe\\w*|synchroni[sz]\\w+|mutex|lock|locks|locking|atomic\\w*|deadlock\\w*",
            "leak\\w*|close|closed|closing|unclosed|dispos\\w+|try-with-resources",
            "inject\\w*|xss|sanitis\\w+|sanitiz\\w+|unsaniti\\w+|(un)?escap\\w+|traversal",
            "overflow\\w*|underflow\\w*",
            "bounds|off-by-one|out-of-bounds|out-of-range",
            "zero|divi[ds]\\w+",
            "secret\\w*|password\\w*|credential\\w*",
            "(un)?authori[sz]\\w+|(un)?authenticat\\w+|permission\\w*",
            "time-?outs?|hang|hangs",
            "swallow\\w*|unhandled|uncaught|silently",
            "slow\\w*|perform(ance|ant)|(in)?efficien\\w+|expensive|wasteful|faster|quadratic",
            "name|names|naming|renam\\w+|descriptive|meaningful",
            "typos?|(mis)?spel\\w+|gramma\\w+",
            "unused|dead|unreachable",
            "duplicat\\w+|repeated|repetition",
            "magic|hard-?coded|constant",
            "extract\\w*|helper|refactor\\w*|split\\w*",
            "javadoc|docstring|(un)?document\\w*",
            "tests?|untested|coverage");

    /** Praise and blame for how code reads, which go with any topic. */
    private static final Pattern CLARITY =
            Pattern.compile("(un)?clear\\w*|clarity|(un)?readab\\w+|confusing|vague|cryptic|maintainab\\w+");

    private static Map<String, Pattern> topics(String... patterns) {
        return Stream.of(patterns).collect(Collectors.toMap(pattern -> pattern, Pattern::compile));
    }

    static Gist of(String comment) {
        var gist = new Gist(new HashSet<>(), new HashSet<>(), new HashSet<>());
        TOKEN.matcher(NOISE.matcher(Prose.clip(comment, 4000)).replaceAll(" "))
                .results()
                .forEach(token -> (token.group(1) == null
                                ? Stream.of(token.group())
                                : PART.matcher(token.group(1)).results().map(MatchResult::group))
                        .forEach(word -> gist.add(word, token.group(1) != null)));
        return gist;
    }

    private void add(String token, boolean quoted) {
        String word = RECEIVER.matcher(token)
                .replaceFirst("")
                .toLowerCase(Locale.ROOT)
                .replace("()", "")
                .replace('’', '\'');
        Optional<String> topic = TOPICS.keySet().stream()
                .filter(key -> requireNonNull(TOPICS.get(key)).matcher(word).matches())
                .findFirst();
        if (topic.isPresent() && (!quoted || topic.get().startsWith("null"))) {
            topics.add(topic.get());
            words.add(topic.get());
        } else if (quoted || LOOKS_LIKE_CODE.matcher(token).matches()) {
            names.add(stem(word));
            words.add(stem(word));
        } else if (!FILLER.contains(word)) {
            words.add(CLARITY.matcher(word).matches() ? "clear" : stem(word));
        }
    }

    private static String stem(String word) {
        return ENDING.matcher(word).replaceFirst("");
    }

    boolean sharesNameWith(Gist other) {
        return shared(names, other.words) > 0 || shared(other.names, words) > 0;
    }

    /** Whether this says nothing that the earlier one did not. A new kind of trouble, or another subject, makes it new. */
    boolean restates(Gist earlier) {
        long onlyMine = names.size() - shared(names, earlier.words);
        long onlyTheirs = earlier.names.size() - shared(earlier.names, words);
        boolean otherSubject =
                onlyMine > 0 && onlyTheirs > 0 && shared(names, earlier.names) < 2 * Math.min(onlyMine, onlyTheirs);
        if (otherSubject || !earlier.topics.containsAll(topics)) {
            return false;
        }
        long common = shared(words, earlier.words);
        double likeness = 2.0 * common / (words.size() + earlier.words.size());
        // Long comments are reworded more freely, and do not share this much prose by chance. Names prove less: any
        // two comments on a line share those.
        if (common - shared(names, earlier.words) >= 6 && likeness >= 0.42 && sharesNameWith(earlier)) {
            return true;
        }
        // One word changed in a short comment can be the whole point, unless a named topic says what the point is.
        return common >= 2 && likeness >= (topics.isEmpty() ? 0.7 : sharesNameWith(earlier) ? 0.35 : 0.5);
    }

    private static long shared(Set<String> one, Set<String> other) {
        return one.stream().filter(other::contains).count();
    }
}
