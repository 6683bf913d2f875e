package io.reviewloop.worker.rules;

import io.reviewloop.platform.messages.TextFormat;
import java.util.regex.Pattern;

/**
 * Classifies a review comment by its keywords. Each test returns false when in doubt, which leaves the finding to a
 * model or a person.
 */
final class FindingTextClassifier {
    /** Keywords miss most defects, and a longer comment nearly always describes a consequence. */
    private static final int MAX_STYLE_COMMENT_LENGTH = 300;

    private static final Pattern CODE = Pattern.compile("(?s)(`+).*?\\1");
    private static final Pattern SPELLING = anyWordOf(
            "typos?|typographical|(mis)?spel(l|led|t|ling)|gramma(r|tical(ly)?)|punctuation|apostrophe|(duplicated?|repeated) word");
    private static final Pattern STYLE = anyWordOf(
            "(?<!-)naming|renam(e|ed|ing)|(descriptive|clearer|better|meaningful) (variable |function |method )?name"
                    + "|indent(ation|ed)?|whitespace|(blank|empty) lines?|trailing (comma|space)s?|line length|(single|double) quotes|alphabetical(ly)?|(code|coding) style|stylistic"
                    + "|fully[ -]qualified|(camel|pascal|snake|kebab)[ _-]?case|import order(ing)?|(sort|group)(ing)? (the )?imports|(redundant|unnecessary|extra) (parenthes[ei]s|braces|semicolons?)"
                    + "|(long|wrapping (the|this)) line|ternary|f-strings?|template literals?|string interpolation|early return|wordy|more (concise|idiomatic)");
    private static final Pattern PREFERENCE = anyWordOf(
            "nit(pick)?|consider|readab(le|ility)|consisten(t|cy)|clarity|prefer(red|able)?|descriptive|cosmetic");
    private static final Pattern CONSEQUENCE = anyWordOf(
            "bugs?|defects?|errors?|fail\\w*|break\\w*|broken?|crash\\w*|throw\\w*|rais\\w+|exceptions?|panic\\w*|wrong\\w*|incorrect\\w*"
                    + "|invalid|missing|undefined|null|nil|leak\\w*|races?|deadlock\\w*|overflow\\w*|secur\\w+|\\w*safe\\w*|inject\\w*|vulnerab\\w+|los[est]+|corrupt\\w*|shadow\\w*"
                    + "|collid\\w+|collision|conflict\\w*|mismatch\\w*|mislead\\w*|caus\\w+|leads?|result\\w*|never|cannot|\\w+n['’]t|not|no|will|would|but|if|when|so|otherwise|because|means"
                    + "|outside|inside|only|instead of|actual\\w*|pars\\w+|compil\\w+|lint\\w*|expan\\w+|behavio\\w+"
                    + "|always|ignor\\w+|skip\\w*|swap\\w*|invert\\w*|revers\\w+|preced\\w+|expos\\w+|secrets?|passwords?|sql|quer(y|ies)|escap\\w+|saniti\\w+|expect\\w*|requir\\w+|must|match\\w*|outdated|stale");

    private FindingTextClassifier() {}

    private static Pattern anyWordOf(String alternatives) {
        return Pattern.compile("(?i)\\b(?:" + alternatives + ")\\b");
    }

    static boolean mentionsSpelling(String comment) {
        return SPELLING.matcher(prose(comment)).find();
    }

    /**
     * Returns whether the comment is about style, presents it as a preference, and has no word that could introduce a
     * consequence.
     */
    static boolean isPlainStyle(String comment) {
        String prose = prose(comment);
        return prose.length() <= MAX_STYLE_COMMENT_LENGTH
                && STYLE.matcher(prose).find()
                && PREFERENCE.matcher(prose).find()
                && !CONSEQUENCE.matcher(prose).find()
                && !SPELLING.matcher(prose).find();
    }

    private static String prose(String comment) {
        return TextFormat.oneLine(CODE.matcher(comment).replaceAll(" "));
    }
}
