package io.reviewloop.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Prose;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes secrets out of text that is kept: known values, known shapes, and whatever is labelled as one. */
public final class Masking {
    public static final String MASK = "***";

    private static final String NAME =
            "(?:token|secret|password|passwd|passphrase|credentials?|(?:api|access|private|secret)[-_]?key)";
    private static final String VALUE = "(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"'&;]++)";
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(?:" + NAME + "|authorization|cookie)");
    /** What the first group matches stays. */
    private static final List<Pattern> LABELLED = Stream.of(
                    "((?:authorization|cookie|x-api-key|private-token): *)[^\"'\\n]++",
                    "(" + NAME + "(?:=|[\"']: *))" + VALUE,
                    "(--[\\w-]{0,30}" + NAME + " +)" + VALUE,
                    "(://)[^\\s/@]++(?=@)",
                    "((?<!\\S)(?:-u|--user) +[\"']?[^\\s:]{1,100}:)[^\\s\"']++")
            .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
            .toList();

    private static final Pattern PRIVATE_KEY =
            Pattern.compile("(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\\z)");

    private final Secrets secrets;

    public Masking(List<String> servicesOwn) {
        this.secrets = new Secrets(servicesOwn);
    }

    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).matches();
    }

    /** Also makes it text that the database gives back unchanged: no NUL, and no half of a character. */
    public String mask(String text) {
        String masked = secrets.replace(PRIVATE_KEY.matcher(text).replaceAll(MASK), MASK);
        for (Pattern pattern : LABELLED) {
            masked = pattern.matcher(masked).replaceAll("$1" + MASK);
        }
        return Prose.storable(new String(masked.getBytes(UTF_8), UTF_8));
    }
}
