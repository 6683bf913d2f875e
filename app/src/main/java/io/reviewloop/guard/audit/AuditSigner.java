package io.reviewloop.guard.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.SecretMasker;
import io.reviewloop.platform.secrets.Sha256Digest;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.NamedParameterSpec;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.springframework.util.function.SingletonSupplier;

/** Masks secrets in an audit event, links the event to the head of its chain, and signs it with this node's key. */
public final class AuditSigner {
    private static final int MAX_TEXT_LENGTH = 2000;

    private final KeyPair keys;
    private final String keyId;
    private final SecretMasker masker;

    private final Supplier<SigningKey> signingKey;

    /**
     * Bouncy Castle signs twenty times as fast as the JDK, but its signed jar is slow to open. Only this class names its
     * types, so the jar is opened at the first signature, and not during the start.
     */
    private static final class SigningKey {
        private final Ed25519PrivateKeyParameters key;

        SigningKey(byte[] seed) {
            key = new Ed25519PrivateKeyParameters(seed);
        }

        byte[] sign(byte[] message) {
            byte[] signature = new byte[Ed25519PrivateKeyParameters.SIGNATURE_SIZE];
            key.sign(Ed25519.Algorithm.Ed25519, null, message, 0, message.length, signature, 0);
            return signature;
        }
    }

    /** {@code seed} is the 32 bytes of an Ed25519 private key. */
    public AuditSigner(byte[] seed, SecretMasker masker) {
        this.keys = deriveKeyPair(seed);
        this.keyId = AuditPublicKeys.idOf(keys.getPublic());
        this.masker = masker;
        byte[] privateKey = seed.clone();
        this.signingKey = SingletonSupplier.of(() -> new SigningKey(privateKey));
    }

    /** The JDK derives a public key only when it generates a pair, so the seed is given as the random bytes. */
    private static KeyPair deriveKeyPair(byte[] seed) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(AuditPublicKeys.ALGORITHM);
            generator.initialize(NamedParameterSpec.ED25519, new SecureRandom() {
                @Override
                public void nextBytes(byte[] bytes) {
                    System.arraycopy(seed, 0, bytes, 0, bytes.length);
                }
            });
            KeyPair pair = generator.generateKeyPair();
            if (!Arrays.equals(((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow(), seed)) {
                throw new IllegalStateException(
                        "This Java runtime did not derive the audit record's key from its seed");
            }
            return pair;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public String keyId() {
        return keyId;
    }

    public String publicKey() {
        return AuditPublicKeys.pem(keys.getPublic());
    }

    public String mask(String text) {
        return TextFormat.truncate(masker.mask(text), MAX_TEXT_LENGTH);
    }

    public AuditRecordEntry sign(String chain, AuditRecordEntry.Head head, AuditEvent event, Instant at) {
        Map<String, String> details = new HashMap<>(event.details());
        details.replaceAll((name, value) -> mask(value));
        long number = head.length() + 1;
        String time = at.truncatedTo(ChronoUnit.MILLIS).toString();
        String kind = event.kind().name();
        String actor = mask(event.actor());
        String summary = mask(event.summary());
        String hash = hashOf(
                new AuditRecordEntry(chain, number, time, kind, actor, summary, details, head.hash(), keyId(), "", ""));
        return new AuditRecordEntry(
                chain, number, time, kind, actor, summary, details, head.hash(), keyId(), hash, signature(hash));
    }

    static String hashOf(AuditRecordEntry entry) {
        List<String> texts = new ArrayList<>(List.of(
                "reviewloop-record-1",
                entry.chain(),
                String.valueOf(entry.number()),
                entry.at(),
                entry.kind(),
                entry.actor(),
                entry.summary(),
                entry.previous(),
                entry.key()));
        entry.details().forEach((name, value) -> texts.addAll(List.of(name, value)));
        return Sha256Digest.of(texts);
    }

    private String signature(String hash) {
        return Base64.getEncoder().encodeToString(signingKey.get().sign(hash.getBytes(UTF_8)));
    }
}
