package io.reviewloop.github.ratelimit;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.messages.TextFormat;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.springframework.http.HttpRequest;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * The time after which a write must not be sent, so that a node that was frozen does not send a write that another node
 * has repeated. It uses the wall clock, because {@code System.nanoTime} can stop while a machine sleeps.
 */
public final class WriteDeadline {
    /** The request attribute that holds a write's {@link Call}. */
    public static final String ATTRIBUTE = WriteDeadline.class.getName();

    /** Long enough to renew a token and to connect. */
    private static final Duration MAX_TIME_TO_SEND = Duration.ofSeconds(20);

    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(1);

    private final Clock clock;
    private final Instant sendBy;
    private final Duration callTimeout;

    public WriteDeadline(Clock clock, Duration callTimeout) {
        this.clock = clock;
        this.callTimeout = callTimeout;
        this.sendBy =
                clock.instant().plus(callTimeout.compareTo(MAX_TIME_TO_SEND) < 0 ? callTimeout : MAX_TIME_TO_SEND);
    }

    /** By this time, on any node's clock, even a write sent at the last moment is answered or has timed out. */
    public Instant inFlightUntil() {
        return sendBy.plus(callTimeout).plus(MAX_CLOCK_SKEW);
    }

    /** {@code send} must put the call into its request's {@link #ATTRIBUTE}. Nothing is sent after this returns. */
    public <T> T enforce(Function<Call, T> send) {
        var call = new Call();
        try {
            return send.apply(call);
        } catch (GitHubException e) {
            if (!call.missed) {
                throw e;
            }
            String message =
                    "A write was not sent, because its deadline of %s had passed. Reading the pull request again."
                            .formatted(TextFormat.time(sendBy));
            throw new GitHubException(GitHubException.Kind.PACED, message, clock.instant());
        } finally {
            call.ended = true;
        }
    }

    /** Must be the client's last interceptor, because it sends writes itself. */
    public static ClientHttpRequestInterceptor interceptor(ClientHttpRequestFactory requests) {
        return (request, body, execution) -> {
            Object attribute = request.getAttributes().get(ATTRIBUTE);
            return attribute instanceof Call call
                    ? call.send(requests, request, body)
                    : execution.execute(request, body);
        };
    }

    /** One HTTP call under the deadline, including its retries after a 401. */
    public final class Call {
        private volatile boolean missed;
        private volatile boolean ended;

        private ClientHttpResponse send(ClientHttpRequestFactory requests, HttpRequest write, byte[] body)
                throws IOException {
            check();
            ClientHttpRequest request = requests.createRequest(write.getURI(), write.getMethod());
            request.getHeaders().putAll(write.getHeaders());
            request.getHeaders().setContentLength(body.length);
            // Check again after connecting and sending the headers. The request has no effect without its body.
            ((StreamingHttpOutputMessage) request).setBody(out -> {
                check();
                out.write(body);
            });
            return request.execute();
        }

        private void check() throws IOException {
            if (ended || !clock.instant().isBefore(sendBy)) {
                missed = true;
                throw new IOException("The write's deadline has passed");
            }
        }
    }
}
