package io.reviewloop.worker.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The user's login, copied into the home of one run. */
final class CopiedLogin {
    private static final Logger log = LoggerFactory.getLogger(CopiedLogin.class);

    private final Path original;
    private final Path copy;
    private final List<String> members;
    private final ObjectNode copied;

    private CopiedLogin(Path original, Path copy, List<String> members, ObjectNode copied) {
        this.original = original;
        this.copy = copy;
        this.members = members;
        this.copied = copied;
    }

    /** Returns empty if {@code original} is missing or is not a JSON object. */
    static Optional<CopiedLogin> copy(Path original, CliDescription.Login login, CliHome home) throws IOException {
        ObjectNode all = read(original).orElse(null);
        if (all == null) {
            return Optional.empty();
        }
        ObjectNode copied = select(all, login.members());
        home.write(login.file(), copied.toString());
        return Optional.of(new CopiedLogin(original, home.path().resolve(login.file()), login.members(), copied));
    }

    /** Returns the login's tokens and keys, which must not appear in an answer or a log. */
    List<String> secrets() {
        return secretsIn(copied).toList();
    }

    private static Stream<String> secretsIn(JsonNode node) {
        return node.properties().stream()
                .flatMap(member ->
                        member.getValue().isString() && member.getKey().matches("(?i).*(token|key)")
                                ? Stream.of(member.getValue().stringValue())
                                : secretsIn(member.getValue()));
    }

    /**
     * Stores the tokens that the run has renewed. A refresh token can be used once, so the user would otherwise be
     * signed out, also if the provider failed right after the renewal. A login that has changed in the meantime is left
     * alone.
     */
    void saveIfRenewed() {
        synchronized (CopiedLogin.class) {
            try {
                ObjectNode renewed = Files.isRegularFile(copy, LinkOption.NOFOLLOW_LINKS)
                        ? read(copy).map(all -> select(all, members)).orElse(copied)
                        : copied;
                ObjectNode current = read(original).orElse(null);
                if (!renewed.equals(copied)
                        // A CLI can empty a login that it fails to renew.
                        && countTokens(renewed) >= countTokens(copied)
                        && current != null
                        && select(current, members).equals(copied)) {
                    replaceOriginal(current.setAll(renewed));
                }
            } catch (IOException e) {
                log.warn(
                        "The renewed login cannot be stored in {}, so you may have to sign in again: {}",
                        original,
                        e.toString());
            }
        }
    }

    private static long countTokens(JsonNode login) {
        return secretsIn(login).filter(token -> !token.isBlank()).count();
    }

    private void replaceOriginal(JsonNode content) throws IOException {
        Path target = original.toRealPath();
        // A temporary file is accessible only to the current user.
        Path temporary = Files.createTempFile(Objects.requireNonNull(target.getParent()), "login-", ".tmp");
        try {
            Files.move(Files.writeString(temporary, content.toString()), target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static ObjectNode select(ObjectNode all, List<String> members) {
        return members.isEmpty() ? all.deepCopy() : all.deepCopy().retain(members);
    }

    private static Optional<ObjectNode> read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            JsonNode content = JsonMapper.shared()
                    .reader()
                    .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                    .with(JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .readTree(Files.readAllBytes(file));
            return content instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (JacksonException e) {
            // Do not log the exception, because its message could quote a token.
            log.warn("{} is not JSON, so the login in it is not used. Sign in again.", file);
            return Optional.empty();
        }
    }
}
