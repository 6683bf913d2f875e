package io.reviewloop.startup;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.settings.SettingSources;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;

/** Reports a startup failure without a stack trace, if the operator can fix its cause. */
final class StartupFailureReporter implements SpringBootExceptionReporter, Ordered {
    @Override
    public boolean reportException(Throwable failure) {
        Optional<String> message = explainCauseChain(failure);
        message.ifPresent(text -> System.err.println("ReviewLoop did not start. " + text));
        return message.isPresent();
    }

    /** Explains the first exception in the cause chain that has a known explanation. */
    private static Optional<String> explainCauseChain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> explain(cause).stream())
                .findFirst();
    }

    private static Optional<String> explain(Throwable cause) {
        if (cause instanceof Problem) {
            return Optional.ofNullable(cause.getMessage());
        }
        if (cause instanceof PortInUseException portInUse) {
            return Optional.of("Port %d is in use. Stop what listens there, or choose another with --server.port=PORT."
                    .formatted(portInUse.getPort()));
        }
        return SettingSources.explain(cause).or(() -> ExternalDatabase.explain(cause));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
