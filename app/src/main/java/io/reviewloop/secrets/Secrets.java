package io.reviewloop.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.NamedToken;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises credentials: the service's own by their values, and others by the shapes that their issuers give them. */
public final class Secrets {

    private record Shape(String name, Pattern pattern) {
        Shape(String name, String regex) {
            this(name, Pattern.compile("(?<![A-Za-z0-9])(?:" + regex + ")"));
        }
    }

    private static final List<Shape> SHAPES = List.of(
            new Shape(
                    "a private key",
                    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\\s\"'+,]|\\\\[rn]|[A-Za-z-]{1,20}: .{0,80}){0,40}[A-Za-z0-9+/]{40,}"),
            new Shape(
                    "a GitHub token",
                    "gh[pousr]_[A-Za-z0-9]{36,}|ghs_[\\w.]{1,40}_eyJ[\\w.-]{30,}|github_pat_\\w{60,}"),
            new Shape("a ReviewLoop token", NamedToken.SHAPE),
            new Shape("a GitLab token", "glpat-[\\w-]{20,}"),
            new Shape("an AWS access key", "(?:AKIA|ASIA)[A-Z2-7]{16}\\b"),
            new Shape("a Google API key", "AIza[\\w-]{35}"),
            new Shape("an Azure storage key", "AccountKey=[A-Za-z0-9+/]{86}=="),
            new Shape(
                    "a Slack token",
                    "xox[abeprs]-\\d[A-Za-z0-9-]{20,}|hooks\\.slack\\.com/services/T\\w{1,20}/B\\w{1,20}/\\w{20,}"),
            new Shape("a Stripe key", "[sr]k_live_[A-Za-z0-9]{20,}"),
            new Shape(
                    "a model provider's key",
                    "sk-(?:ant|proj|svcacct|or)-[\\w-]{40,}|sk-[A-Za-z0-9]{40,}|hf_[A-Za-z0-9]{34,}"),
            new Shape("a package registry's token", "npm_[A-Za-z0-9]{36,}|pypi-AgE[\\w-]{50,}|dckr_pat_[\\w-]{27,}"),
            new Shape("a SendGrid key", "SG\\.[\\w-]{22}\\.[\\w-]{43}"));

    /** As documentation writes them. */
    private static final Pattern PLACEHOLDER = Pattern.compile("EXAMPLE$|([xX0])\\1{15}");

    private final List<String> own;

    public Secrets(List<String> servicesOwn) {
        this.own = servicesOwn.stream()
                .flatMap(value ->
                        Stream.of(value, Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8))))
                .toList();
    }

    /** The kind of secret that the text holds, never the secret. One that {@code earlier} holds too was only moved. */
    public Optional<String> kindIn(String text, String earlier) {
        // Without the NULs, UTF-16 reads as the rest does.
        String plain = text.replace("\0", "");
        if (own.stream().anyMatch(plain::contains)) {
            return Optional.of("one of the service's own secrets");
        }
        return SHAPES.stream()
                .filter(shape -> shape.pattern()
                        .matcher(plain)
                        .results()
                        .map(MatchResult::group)
                        .anyMatch(found -> !PLACEHOLDER.matcher(found).find() && !earlier.contains(found)))
                .map(shape -> "what looks like " + shape.name())
                .findFirst();
    }

    String replace(String text, String mask) {
        String masked = text;
        for (String value : own) {
            masked = masked.replace(value, mask);
        }
        for (Shape shape : SHAPES) {
            masked = shape.pattern().matcher(masked).replaceAll(mask);
        }
        return masked;
    }
}
