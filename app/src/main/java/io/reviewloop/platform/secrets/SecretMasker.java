package io.reviewloop.platform.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks secrets in stored text: known values, known token formats, and any value that is labelled as a secret. */
public final class SecretMasker {
    public static final String MASK = "***";

    private static final String NAME =
            "(?:token|secret|password|passwd|passphrase|credentials?|(?:api|access|private|secret)[-_]?key)";
    private static final String VALUE = "(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"'&;]++)";
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(?:" + NAME + "|authorization|cookie)");
    /** The first group of each pattern is the label, which is kept. */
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

    /** Most texts have no label, and one search costs less than one for each pattern. */
    private static final Pattern ANY_LABELLED =
            Pattern.compile(LABELLED.stream().map(Pattern::pattern).collect(joining("|")), Pattern.CASE_INSENSITIVE);

    private final SecretDetector secrets;

    public SecretMasker(List<String> serviceSecrets) {
        this.secrets = new SecretDetector(serviceSecrets);
    }

    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).matches();
    }

    /** Also replaces NULs and unpaired surrogates, so that the database returns the text unchanged. */
    public String mask(String text) {
        String masked = secrets.replace(PRIVATE_KEY.matcher(text).replaceAll(MASK), MASK);
        if (ANY_LABELLED.matcher(masked).find()) {
            for (Pattern pattern : LABELLED) {
                masked = pattern.matcher(masked).replaceAll("$1" + MASK);
            }
        }
        return TextFormat.replaceNul(new String(masked.getBytes(UTF_8), UTF_8));
    }
}
