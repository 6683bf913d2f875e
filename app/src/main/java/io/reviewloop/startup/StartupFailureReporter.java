package io.reviewloop.startup;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.process.JvmShutdown;
import io.reviewloop.platform.settings.SettingSources;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a startup failure without a stack trace, if the operator can fix its cause. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class StartupFailureReporter implements SpringBootExceptionReporter {
    @Override
    public boolean reportException(Throwable failure) {
        if (JvmShutdown.isInProgress()) {
            // Whatever Ctrl-C broke needs no explanation.
            return true;
        }
        Optional<String> message = ExceptionUtils.stream(failure)
                .flatMap(cause -> explain(cause).stream())
                .findFirst();
        message.ifPresent(text -> System.err.println("ReviewLoop did not start. " + text));
        return message.isPresent();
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
}
