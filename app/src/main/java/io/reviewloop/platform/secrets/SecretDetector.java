package io.reviewloop.platform.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises credentials: the service's own by their values, and others by their issuers' formats. */
public final class SecretDetector {
    /** A named API token starts with this, so that a leaked one can be recognised. */
    public static final String API_TOKEN_PREFIX = "rlt_";

    public static final String API_TOKEN_SHAPE = API_TOKEN_PREFIX + "[0-9a-f]{64}";

    private record TokenFormat(String name, Pattern pattern) {
        TokenFormat(String name, String regex) {
            this(name, Pattern.compile("(?<![A-Za-z0-9])(?:" + regex + ")"));
        }
    }

    private static final List<TokenFormat> TOKEN_FORMATS = List.of(
            new TokenFormat(
                    "a private key",
                    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\\s\"'+,]|\\\\[rn]|[A-Za-z-]{1,20}: .{0,80}){0,40}[A-Za-z0-9+/]{40,}"),
            new TokenFormat(
                    "a GitHub token",
                    "gh[pousr]_[A-Za-z0-9]{36,}|ghs_[\\w.]{1,40}_eyJ[\\w.-]{30,}|github_pat_\\w{60,}"),
            new TokenFormat("a ReviewLoop token", API_TOKEN_SHAPE),
            new TokenFormat("a GitLab token", "glpat-[\\w-]{20,}"),
            new TokenFormat("an AWS access key", "(?:AKIA|ASIA)[A-Z2-7]{16}\\b"),
            new TokenFormat("a Google API key", "AIza[\\w-]{35}"),
            new TokenFormat("an Azure storage key", "AccountKey=[A-Za-z0-9+/]{86}=="),
            new TokenFormat(
                    "a Slack token",
                    "xox[abeprs]-\\d[A-Za-z0-9-]{20,}|hooks\\.slack\\.com/services/T\\w{1,20}/B\\w{1,20}/\\w{20,}"),
            new TokenFormat("a Stripe key", "[sr]k_live_[A-Za-z0-9]{20,}"),
            new TokenFormat(
                    "a model provider's key",
                    "sk-(?:ant|proj|svcacct|or)-[\\w-]{40,}|sk-[A-Za-z0-9]{40,}|hf_[A-Za-z0-9]{34,}"),
            new TokenFormat(
                    "a package registry's token", "npm_[A-Za-z0-9]{36,}|pypi-AgE[\\w-]{50,}|dckr_pat_[\\w-]{27,}"),
            new TokenFormat("a SendGrid key", "SG\\.[\\w-]{22}\\.[\\w-]{43}"));

    /** Most texts hold no token, and one search costs much less than one for each format. */
    private static final Pattern ANY_TOKEN = Pattern.compile(
            TOKEN_FORMATS.stream().map(format -> format.pattern().pattern()).collect(joining("|")));

    /** Example tokens, as found in documentation. */
    private static final Pattern PLACEHOLDER = Pattern.compile("EXAMPLE$|([xX0])\\1{15}");

    private final List<String> knownValues;

    public SecretDetector(List<String> serviceSecrets) {
        this.knownValues = serviceSecrets.stream()
                .flatMap(value ->
                        Stream.of(value, Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8))))
                .toList();
    }

    /** Never returns the secret itself. A token that {@code earlier} also contains was only moved, and is ignored. */
    public Optional<String> findSecretKind(String text, String earlier) {
        // Removing the NULs makes UTF-16 text match like any other.
        String plain = text.replace("\0", "");
        if (knownValues.stream().anyMatch(plain::contains)) {
            return Optional.of("one of the service's own secrets");
        }
        if (!ANY_TOKEN.matcher(plain).find()) {
            return Optional.empty();
        }
        return TOKEN_FORMATS.stream()
                .filter(format -> format.pattern()
                        .matcher(plain)
                        .results()
                        .map(MatchResult::group)
                        .anyMatch(found -> !PLACEHOLDER.matcher(found).find() && !earlier.contains(found)))
                .map(format -> "what looks like " + format.name())
                .findFirst();
    }

    String replace(String text, String mask) {
        String masked = text;
        for (String value : knownValues) {
            masked = masked.replace(value, mask);
        }
        if (!ANY_TOKEN.matcher(masked).find()) {
            return masked;
        }
        for (TokenFormat format : TOKEN_FORMATS) {
            masked = format.pattern().matcher(masked).replaceAll(mask);
        }
        return masked;
    }
}
