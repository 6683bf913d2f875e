package io.reviewloop.sandbox;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A GitHub App, and its installations. */
public final class FakeApp {
    public static final String CLIENT_ID = "Iv23sandbox";
    public static final FakeAccount BOT = new FakeAccount("sandbox-app", FakeAccount.Kind.BOT, false);

    static final String SUSPENDED = "This installation has been suspended";

    /** The key pair is made from two fixed primes, because searching for random ones takes seconds. It is no secret. */
    private static final class Key {
        static final KeyPair PAIR = fromPrimes(
                BigInteger.valueOf(7).shiftLeft(1021).add(BigInteger.valueOf(309)),
                BigInteger.valueOf(3).shiftLeft(1022).add(BigInteger.valueOf(1037)));

        private static KeyPair fromPrimes(BigInteger p, BigInteger q) {
            BigInteger modulus = p.multiply(q);
            BigInteger exponent = RSAKeyGenParameterSpec.F4;
            BigInteger orderP = p.subtract(BigInteger.ONE);
            BigInteger orderQ = q.subtract(BigInteger.ONE);
            BigInteger inverse = exponent.modInverse(orderP.multiply(orderQ));
            try {
                KeyFactory keys = KeyFactory.getInstance("RSA");
                return new KeyPair(
                        keys.generatePublic(new RSAPublicKeySpec(modulus, exponent)),
                        keys.generatePrivate(new RSAPrivateCrtKeySpec(
                                modulus,
                                exponent,
                                inverse,
                                p,
                                q,
                                inverse.mod(orderP),
                                inverse.mod(orderQ),
                                q.modInverse(p))));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private final Clock clock;
    private final AtomicInteger lastId = new AtomicInteger();
    private final AtomicInteger listings = new AtomicInteger();
    private final List<FakeInstallation> installations = new CopyOnWriteArrayList<>();

    FakeApp(Clock clock) {
        this.clock = clock;
    }

    /** The App's private key in PKCS#1, the format that GitHub issues. */
    public static String privateKey() {
        // For a key of this size, PKCS#8 is a 26-byte header that names the algorithm, followed by the PKCS#1 key.
        byte[] pkcs8 = Key.PAIR.getPrivate().getEncoded();
        return pem("RSA PRIVATE KEY", Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
    }

    public static String privateKeyInPkcs8() {
        return pem("PRIVATE KEY", Key.PAIR.getPrivate().getEncoded());
    }

    public static String pem(String label, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content), label);
    }

    static PublicKey publicKey() {
        return Key.PAIR.getPublic();
    }

    /** Installs the App on all of the owner's repositories, with every permission that ReviewLoop asks for. */
    public FakeInstallation install(String owner) {
        var installation = new FakeInstallation(lastId.incrementAndGet(), owner);
        installations.add(installation);
        return installation;
    }

    /** How many pages of installations have been asked for. */
    public int listings() {
        return listings.get();
    }

    List<FakeInstallation> list() {
        listings.incrementAndGet();
        return List.copyOf(installations);
    }

    Optional<FakeInstallation> find(String id) {
        return installations.stream()
                .filter(each -> id.equals(String.valueOf(each.id)))
                .findFirst();
    }

    Optional<FakeInstallation> findByToken(String token) {
        return installations.stream()
                .filter(each -> each.tokens.getOrDefault(token, Instant.MIN).isAfter(clock.instant()))
                .filter(each ->
                        !each.tokenValidFrom.getOrDefault(token, Instant.MIN).isAfter(clock.instant()))
                .findFirst();
    }

    public final class FakeInstallation {
        private final int id;
        private final String owner;
        private final FakeRateLimit rateLimit = new FakeRateLimit(clock);
        private final Map<String, Instant> tokens = new ConcurrentHashMap<>();
        private final Map<String, Instant> tokenValidFrom = new ConcurrentHashMap<>();
        private volatile Duration tokenLag = Duration.ZERO;
        private final Map<String, String> permissions = new ConcurrentHashMap<>(Map.of(
                "contents",
                "write",
                "pull_requests",
                "write",
                "checks",
                "read",
                "statuses",
                "read",
                "actions",
                "read"));
        private volatile boolean suspended;
        private boolean hanging;

        private FakeInstallation(int id, String owner) {
            this.id = id;
            this.owner = owner;
        }

        public FakeRateLimit rateLimit() {
            return rateLimit;
        }

        /** Every token that was issued for this installation. */
        public Set<String> tokens() {
            return Set.copyOf(tokens.keySet());
        }

        /** Each new token gets a 401 for this long, as it does on GitHub until it has been replicated. */
        public void rejectNewTokensFor(Duration lag) {
            tokenLag = lag;
        }

        public void revokeTokens() {
            tokens.replaceAll((token, expiry) -> Instant.MIN);
        }

        /** {@code level} is read, write or none. */
        public void permit(String permission, String level) {
            permissions.put(permission, level);
            permissions.values().remove("none");
        }

        public void setSuspended(boolean value) {
            suspended = value;
        }

        /** While this is set, every call with one of its tokens, and every request for a token, gets no response. */
        public synchronized void setHanging(boolean value) {
            hanging = value;
            notifyAll();
        }

        synchronized void waitWhileHanging() {
            try {
                while (hanging) {
                    wait();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        public void remove() {
            installations.remove(this);
        }

        boolean isSuspended() {
            return suspended;
        }

        boolean covers(FakeRepository repository) {
            return repository.name().regionMatches(true, 0, owner + "/", 0, owner.length() + 1);
        }

        boolean has(String permission, String level) {
            return List.of(level, "write").contains(permissions.getOrDefault(permission, "none"));
        }

        /** Issues a token in GitHub's long format, which contains dots, dashes and underscores. */
        Map<String, Object> issueToken() {
            String token = "ghs_4711_eyJhbGciOiJFUzI1NiJ9.%s.%s_".formatted(UUID.randomUUID(), UUID.randomUUID());
            Instant expiry = clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofHours(1));
            tokenValidFrom.put(token, clock.instant().plus(tokenLag));
            tokens.put(token, expiry);
            return Map.of("token", token, "expires_at", expiry.toString());
        }

        Map<String, @Nullable Object> toJson() {
            Map<String, @Nullable Object> json = new HashMap<>(Map.of(
                    "id", id, "account", Map.of("login", owner), "app_slug", BOT.login(), "permissions", permissions));
            json.put("suspended_at", suspended ? Instant.EPOCH.toString() : null);
            return json;
        }
    }
}
