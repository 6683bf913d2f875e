package io.reviewloop.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Deed;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RecordEntry;
import io.reviewloop.secrets.Digest;
import io.reviewloop.secrets.Masking;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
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

/** Masks a deed, links it to the head of its chain, and signs it with this node's key. */
public final class Notary {
    private static final int LONGEST_TEXT = 2000;

    private final KeyPair keys;
    private final Supplier<Masking> masking;

    /** {@code seed} is the 32 bytes of an Ed25519 private key. */
    public Notary(byte[] seed, Supplier<Masking> masking) {
        this.keys = pairOf(seed);
        this.masking = masking;
    }

    /** The JDK derives a public key only while it makes a pair, so the seed is handed to it as the random bytes. */
    private static KeyPair pairOf(byte[] seed) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(PublicKeys.ALGORITHM);
            generator.initialize(NamedParameterSpec.ED25519, new SecureRandom() {
                @Override
                public void nextBytes(byte[] bytes) {
                    System.arraycopy(seed, 0, bytes, 0, bytes.length);
                }
            });
            KeyPair pair = generator.generateKeyPair();
            if (!Arrays.equals(((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow(), seed)) {
                throw new IllegalStateException("This Java did not take the record's key as given");
            }
            return pair;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public String keyId() {
        return PublicKeys.idOf(keys.getPublic());
    }

    public String publicKey() {
        return PublicKeys.pem(keys.getPublic());
    }

    /** The text as it may be kept. */
    public String mask(String text) {
        return Prose.clip(masking.get().mask(text), LONGEST_TEXT);
    }

    public RecordEntry sign(String chain, RecordEntry.Head head, Deed deed, Instant at) {
        Map<String, String> details = new HashMap<>(deed.details());
        details.replaceAll((name, value) -> mask(value));
        var draft = new RecordEntry(
                chain,
                head.length() + 1,
                at.truncatedTo(ChronoUnit.MILLIS).toString(),
                deed.kind().name(),
                mask(deed.actor()),
                mask(deed.summary()),
                details,
                head.hash(),
                keyId(),
                "",
                "");
        String hash = hashOf(draft);
        return new RecordEntry(
                chain,
                draft.number(),
                draft.at(),
                draft.kind(),
                draft.actor(),
                draft.summary(),
                details,
                draft.previous(),
                draft.key(),
                hash,
                signature(hash));
    }

    static String hashOf(RecordEntry entry) {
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
        return Digest.of(texts);
    }

    private String signature(String hash) {
        try {
            Signature signature = Signature.getInstance(PublicKeys.ALGORITHM);
            signature.initSign(keys.getPrivate());
            signature.update(hash.getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
