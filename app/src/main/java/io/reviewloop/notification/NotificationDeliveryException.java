package io.reviewloop.notification;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A notification may not have arrived. This is stored and shown, so it has no cause that could quote a secret URL. */
public final class NotificationDeliveryException extends RuntimeException {
    private static final String UNKNOWN_HOST =
            "the host's name was not found. Check the channel's address, and this machine's DNS.";
    private static final String TIMED_OUT =
            "the server took too long. Check that it is running, and that no firewall is in the way.";
    private static final List<Map.Entry<Class<? extends Exception>, String>> ADVICE = List.of(
            Map.entry(UnknownHostException.class, UNKNOWN_HOST),
            Map.entry(UnresolvedAddressException.class, UNKNOWN_HOST),
            Map.entry(
                    SSLException.class,
                    "a secure connection could not be made. Check that Java trusts the server's certificate."),
            Map.entry(HttpTimeoutException.class, TIMED_OUT),
            Map.entry(SocketTimeoutException.class, TIMED_OUT),
            Map.entry(TimeoutException.class, TIMED_OUT));

    private final boolean temporary;
    private final @Nullable Duration retryAfter;

    private NotificationDeliveryException(String reason, boolean temporary, @Nullable Duration retryAfter) {
        super(reason);
        this.temporary = temporary;
        this.retryAfter = retryAfter;
    }

    static NotificationDeliveryException permanent(String reason) {
        return new NotificationDeliveryException(reason, false, null);
    }

    static NotificationDeliveryException retryable(String reason, @Nullable Duration retryAfter) {
        return new NotificationDeliveryException(reason, true, retryAfter);
    }

    /** An unexpected exception would happen again on a retry. Its message is omitted, as it may quote a secret URL. */
    static NotificationDeliveryException of(RuntimeException e) {
        return e instanceof NotificationDeliveryException known
                ? known
                : permanent("An error in ReviewLoop kept it from being sent. Report it as a bug, with the name %s."
                        .formatted(e.getClass().getSimpleName()));
    }

    static NotificationDeliveryException noAnswer(Exception failure) {
        String cause = ADVICE.stream()
                .filter(advice -> Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                        .anyMatch(advice.getKey()::isInstance))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(
                        "the connection was refused or closed. Check the channel's address, and that its server is running.");
        return retryable("No answer: " + cause, null);
    }

    boolean isTemporary() {
        return temporary;
    }

    Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
