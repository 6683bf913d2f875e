package io.reviewloop.dashboard;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.core.serializer.support.SerializingConverter;
import org.springframework.session.config.SessionRepositoryCustomizer;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.session.jdbc.PostgreSqlJdbcIndexedSessionRepositoryCustomizer;

/** Sessions are in the database, so that any node can answer a page, a form or GitHub's callback. */
@Configuration(proxyBeanMethods = false)
class SessionStore {
    private static final Logger log = LoggerFactory.getLogger(SessionStore.class);

    /** A session holds text, a CSRF token, the page asked for, a sign-in that is under way, and messages. */
    private static final ObjectInputFilter EXPECTED = ObjectInputFilter.Config.createFilter(
            "maxdepth=20;java.lang.*;java.util.**;org.springframework.security.**;org.springframework.web.servlet.FlashMap;org.springframework.util.*;!*");

    /** Two requests of one browser may add the same attribute at once. */
    @Bean
    SessionRepositoryCustomizer<JdbcIndexedSessionRepository> upserts() {
        return new PostgreSqlJdbcIndexedSessionRepositoryCustomizer();
    }

    /** Spring Session finds it by this name. */
    @Bean
    @SuppressWarnings("NullAway") // A converter may give null, which NullAway does not see in its signature.
    ConversionService springSessionConversionService() {
        var conversions = new GenericConversionService();
        conversions.addConverter(Object.class, byte[].class, new SerializingConverter());
        conversions.addConverter(byte[].class, Object.class, SessionStore::read);
        return conversions;
    }

    /** What another release stored and this one cannot read counts as absent. That costs a message, or one form sent again. */
    private static @Nullable Object read(byte[] stored) {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(stored))) {
            in.setObjectInputFilter(EXPECTED);
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            log.debug("Part of a session cannot be read", e);
            return null;
        }
    }
}
