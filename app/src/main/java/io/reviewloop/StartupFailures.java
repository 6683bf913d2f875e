package io.reviewloop;

import io.reviewloop.config.SettingSources;
import io.reviewloop.host.DatabaseServer;
import io.reviewloop.model.Problem;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;

/** Reports a start that failed for a reason that a person can put right, without a stack trace. */
final class StartupFailures implements SpringBootExceptionReporter, Ordered {
    @Override
    public boolean reportException(Throwable failure) {
        Optional<String> message = explainAny(failure);
        message.ifPresent(text -> System.err.println("ReviewLoop did not start. " + text));
        return message.isPresent();
    }

    /** The first that can be explained, of the failure and its causes. */
    private static Optional<String> explainAny(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> explain(cause).stream())
                .findFirst();
    }

    private static Optional<String> explain(Throwable cause) {
        if (cause instanceof Problem) {
            return Optional.ofNullable(cause.getMessage());
        }
        if (cause instanceof PortInUseException taken) {
            return Optional.of("Port %d is in use. Stop what listens there, or choose another with --server.port=PORT."
                    .formatted(taken.getPort()));
        }
        return SettingSources.explain(cause).or(() -> DatabaseServer.explain(cause));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
