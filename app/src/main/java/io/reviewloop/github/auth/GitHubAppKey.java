package io.reviewloop.github.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.TextDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.RSAPrivateKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.springframework.boot.ssl.pem.PemContent;

/** Signs JWTs as the GitHub App itself. The key file is read each time, so replacing it needs no restart. */
public record GitHubAppKey(String clientId, Path file, Clock clock) implements BearerTokenSource {
    private static final int MIN_KEY_BITS = 2048;

    /** Allows for clock skew. GitHub rejects a JWT that is issued in the future or lasts over ten minutes. */
    private static final Duration ISSUE_TIME_BACKDATING = Duration.ofMinutes(1);

    private static final Duration JWT_LIFETIME = Duration.ofMinutes(8);

    /** Throws a {@link Problem} if the file holds no usable key. */
    public GitHubAppKey {
        try {
            readPrivateKey(file);
        } catch (GitHubException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String token() {
        Instant now = clock.instant();
        var header = new JWSHeader.Builder(JWSAlgorithm.RS256).type(JOSEObjectType.JWT);
        var claims = new JWTClaimsSet.Builder()
                .issuer(clientId)
                .issueTime(Date.from(now.minus(ISSUE_TIME_BACKDATING)))
                .expirationTime(Date.from(now.plus(JWT_LIFETIME)));
        var jwt = new SignedJWT(header.build(), claims.build());
        try {
            jwt.sign(new RSASSASigner(readPrivateKey(file)));
        } catch (JOSEException e) {
            throw unusable("holds a key that cannot sign");
        }
        return jwt.serialize();
    }

    @Override
    public String unauthorizedMessage() {
        return "GitHub rejected the App's key (401). Check that reviewloop.github.app.client-id and private-key belong to one App, and that this machine's clock is right.";
    }

    @Override
    public String forbiddenRemedy() {
        return "Check on GitHub that the App's installation is neither suspended nor removed.";
    }

    private static RSAPrivateKey readPrivateKey(Path file) {
        try {
            // Remove byte order marks and spaces that editors add and the parser rejects.
            String text = TextDecoder.removeByteOrderMarks(new String(Files.readAllBytes(file), UTF_8))
                    .replaceAll("(?m)\\h+$|^\\h+", "");
            if (PemContent.of(text).getPrivateKey() instanceof RSAPrivateKey key
                    && key.getModulus().bitLength() >= MIN_KEY_BITS) {
                return key;
            }
            throw unusable("holds no RSA key of %d bits or more".formatted(MIN_KEY_BITS));
        } catch (IOException e) {
            throw unusable("cannot be read");
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw unusable("holds no private key in PEM form, without a passphrase");
        }
    }

    /** The message does not quote the setting's value, because someone may have pasted the key itself there. */
    private static GitHubException unusable(String what) {
        return new GitHubException(
                GitHubException.Kind.UNAUTHORIZED,
                "The file that reviewloop.github.app.private-key names %s. Give the path of the .pem file that GitHub generated for the App, unchanged."
                        .formatted(what));
    }
}
