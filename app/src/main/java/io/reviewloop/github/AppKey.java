package io.reviewloop.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.RSAPrivateKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.springframework.boot.ssl.pem.PemContent;

/** Signs as the App itself. The file is read each time, so the key can be replaced without a restart. */
public final class AppKey implements Bearer {
    private static final int LEAST_BITS = 2048;

    /** GitHub takes no token from its future, nor one that lasts over ten minutes, and clocks differ. */
    private static final Duration BACKDATED = Duration.ofMinutes(1);

    private static final Duration LASTS = Duration.ofMinutes(8);

    private final String clientId;
    private final Path file;
    private final Clock clock;

    /** Throws a {@link Problem} if the file holds no key that will do. */
    public AppKey(String clientId, Path file, Clock clock) {
        this.clientId = clientId;
        this.file = file;
        this.clock = clock;
        try {
            read();
        } catch (GitHubException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String token() {
        Instant now = clock.instant();
        var jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .type(JOSEObjectType.JWT)
                        .build(),
                new JWTClaimsSet.Builder()
                        .issuer(clientId)
                        .issueTime(Date.from(now.minus(BACKDATED)))
                        .expirationTime(Date.from(now.plus(LASTS)))
                        .build());
        try {
            jwt.sign(new RSASSASigner(read()));
        } catch (JOSEException e) {
            throw unusable("holds a key that cannot sign");
        }
        return jwt.serialize();
    }

    @Override
    public void forget(String token) {
        // None is kept.
    }

    @Override
    public String whenRejected() {
        return "GitHub rejected the App's key (401). Check that reviewloop.github.app.client-id and private-key belong to one App, and that this machine's clock is right.";
    }

    @Override
    public String whenRefused() {
        return "Check on GitHub that the App's installation is neither suspended nor removed.";
    }

    private RSAPrivateKey read() {
        try {
            // Editors add marks and spaces that the parser does not expect.
            String text = new String(Files.readAllBytes(file), UTF_8)
                    .replaceAll("[\uFEFF\\h]+(?=\\R|$)|(?m)^[\uFEFF\\h]+", "");
            if (PemContent.of(text).getPrivateKey() instanceof RSAPrivateKey key
                    && key.getModulus().bitLength() >= LEAST_BITS) {
                return key;
            }
            throw unusable("holds no RSA key of %d bits or more".formatted(LEAST_BITS));
        } catch (IOException e) {
            throw unusable("cannot be read");
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw unusable("holds no private key in PEM form, without a passphrase");
        }
    }

    /** The setting's value is not quoted, as somebody may have put the key there. */
    private static GitHubException unusable(String what) {
        return new GitHubException(
                GitHubException.Kind.UNAUTHORIZED,
                "The file that reviewloop.github.app.private-key names %s. Give the path of the .pem file that GitHub generated for the App, unchanged."
                        .formatted(what));
    }
}
