package io.reviewloop.ui.dashboard;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.session.autoconfigure.SessionTimeout;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.core.serializer.support.SerializingConverter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.session.config.annotation.web.http.EnableSpringHttpSession;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.session.jdbc.PostgreSqlJdbcIndexedSessionRepositoryCustomizer;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores sessions in the database, so that any node can handle a page, a form or GitHub's callback. */
@Configuration(proxyBeanMethods = false)
@EnableSpringHttpSession
class SessionConfiguration {
    private static final Logger log = LoggerFactory.getLogger(SessionConfiguration.class);

    /** A session holds strings, a CSRF token, the saved request, a sign-in in progress, and flash messages. */
    private static final ObjectInputFilter ALLOWED_CLASSES = ObjectInputFilter.Config.createFilter(
            "maxdepth=20;java.lang.*;java.util.**;org.springframework.security.**;org.springframework.web.servlet.FlashMap;org.springframework.util.*;!*");

    /** Spring Boot's own repository would parse an XML file of every database's error codes at each start. */
    @Bean
    JdbcIndexedSessionRepository sessionRepository(
            JdbcTemplate jdbc, PlatformTransactionManager manager, SessionTimeout timeout) {
        var transactions = new TransactionTemplate(manager);
        transactions.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        var sessions = new JdbcIndexedSessionRepository(jdbc, transactions);
        sessions.setDefaultMaxInactiveInterval(requireNonNull(timeout.getTimeout()));
        sessions.setConversionService(conversions());
        // Use upserts, because two requests from one browser may add the same attribute at the same time.
        new PostgreSqlJdbcIndexedSessionRepositoryCustomizer().customize(sessions);
        return sessions;
    }

    @SuppressWarnings("NullAway") // A converter may return null, which NullAway cannot tell from its signature.
    private static ConversionService conversions() {
        var conversions = new GenericConversionService();
        conversions.addConverter(Object.class, byte[].class, new SerializingConverter());
        conversions.addConverter(byte[].class, Object.class, SessionConfiguration::deserialize);
        return conversions;
    }

    /** Another release's unreadable attribute counts as absent. At worst a message is lost, or a form is resent. */
    private static @Nullable Object deserialize(byte[] stored) {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(stored))) {
            in.setObjectInputFilter(ALLOWED_CLASSES);
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            log.debug("Part of a session cannot be read", e);
            return null;
        }
    }
}
