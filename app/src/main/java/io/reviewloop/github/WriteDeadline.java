package io.reviewloop.github;

import io.reviewloop.model.Prose;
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
 * The time by which a write is sent or not at all, so that a node that was frozen does not send what another has repeated.
 * It goes by the wall clock, since {@code System.nanoTime} can stand still while a machine sleeps.
 */
final class WriteDeadline {
    /** The request attribute that holds a write's {@link Call}. */
    static final String ATTRIBUTE = WriteDeadline.class.getName();

    /** Enough to renew a token and to connect. */
    private static final Duration LONGEST = Duration.ofSeconds(20);

    private static final Duration CLOCKS_MAY_DIFFER = Duration.ofSeconds(1);

    private final Clock clock;
    private final Instant sendBy;
    private final Duration callTimeout;

    WriteDeadline(Clock clock, Duration callTimeout) {
        this.clock = clock;
        this.callTimeout = callTimeout;
        this.sendBy = clock.instant().plus(callTimeout.compareTo(LONGEST) < 0 ? callTimeout : LONGEST);
    }

    /** By then, on any node's clock, even a write that was sent at the last moment is answered or has timed out. */
    Instant inFlightUntil() {
        return sendBy.plus(callTimeout).plus(CLOCKS_MAY_DIFFER);
    }

    /** {@code send} puts the call into its request's {@link #ATTRIBUTE}. Nothing of it is sent once this has returned. */
    <T> T enforce(Function<Call, T> send) {
        var call = new Call();
        try {
            return send.apply(call);
        } catch (GitHubException e) {
            if (!call.missed) {
                throw e;
            }
            throw new GitHubException(
                    GitHubException.Kind.PACED,
                    "A write was not sent, as its deadline of %s had passed. Reading the pull request again."
                            .formatted(Prose.time(sendBy)),
                    clock.instant());
        } finally {
            call.ended = true;
        }
    }

    /** Must be a client's last interceptor, as it sends a write itself. */
    static ClientHttpRequestInterceptor interceptor(ClientHttpRequestFactory requests) {
        return (request, body, execution) -> {
            Object attribute = request.getAttributes().get(ATTRIBUTE);
            return attribute instanceof Call call
                    ? call.send(requests, request, body)
                    : execution.execute(request, body);
        };
    }

    /** One HTTP call under the deadline, with its repeats after a 401. */
    final class Call {
        private volatile boolean missed;
        private volatile boolean ended;

        private ClientHttpResponse send(ClientHttpRequestFactory requests, HttpRequest write, byte[] body)
                throws IOException {
            check();
            ClientHttpRequest request = requests.createRequest(write.getURI(), write.getMethod());
            request.getHeaders().putAll(write.getHeaders());
            request.getHeaders().setContentLength(body.length);
            // The client asks for the body once it has connected and sent the headers. Without it, they have no effect.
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
