package io.reviewloop;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reports a start that failed for a reason that a person can put right, without a stack trace. */
final class StartupFailures implements SpringBootExceptionReporter, Ordered {
    @Override
    public boolean reportException(Throwable failure) {
        Optional<String> message = explainAny(failure);
        message.ifPresent(text -> System.err.println("ReviewLoop did not start. " + text));
        return message.isPresent();
    }

    /** The first that can be explained, of the failure and its causes. */
    static Optional<String> explainAny(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> explain(cause).stream())
                .findFirst();
    }

    static Optional<String> explain(Throwable cause) {
        if (cause instanceof Problem) {
            return Optional.ofNullable(cause.getMessage());
        }
        if (cause instanceof PortInUseException taken) {
            return Optional.of("Port %d is in use. Stop what listens there, or choose another with --server.port=PORT."
                    .formatted(taken.getPort()));
        }
        if (cause instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
            return Optional.of(
                    "The settings file is not valid YAML at line %d (%s). Use ordinary spaces, and put quotes around a value that has a colon."
                            .formatted(yaml.getProblemMark().getLine() + 1, yaml.getProblem()));
        }
        // Connection failures, a wrong password, and a database that does not exist.
        if (cause instanceof SQLException sql
                && sql.getSQLState() != null
                && sql.getSQLState().matches("(08|28|3D).*")) {
            return Optional.of(
                    "The database cannot be reached: %s Check spring.datasource.url, .username and .password."
                            .formatted(Prose.sentence(String.valueOf(sql.getMessage()))));
        }
        return Optional.empty();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
