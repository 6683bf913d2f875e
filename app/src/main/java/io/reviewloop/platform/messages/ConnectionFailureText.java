package io.reviewloop.platform.messages;

import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.springframework.core.NestedExceptionUtils;

/** Says why a request got no answer, without the name of an exception. */
public final class ConnectionFailureText {
    private ConnectionFailureText() {}

    /** Says why a request got no response. A loop's reason shows this, so it does not name the exception. */
    public static String describe(Exception failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof UnknownHostException || cause instanceof UnresolvedAddressException) {
            return "the host's name was not found";
        }
        return Objects.requireNonNullElse(
                cause.getMessage(),
                cause instanceof TimeoutException ? "it took too long" : "the connection was refused or closed");
    }
}
