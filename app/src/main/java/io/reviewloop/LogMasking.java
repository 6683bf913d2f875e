package io.reviewloop;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.spi.AppenderAttachable;
import io.reviewloop.secrets.Masking;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;

/** Keeps secrets out of the log, on the console and in files. */
@Component
record LogMasking(ServiceSecrets secrets) implements InitializingBean {
    /** Runs just after Spring has set logging up. The service's own secrets are not known yet, but shapes and labels are. */
    static final class FromTheStart implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
        @Override
        public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
            install(List.of());
        }
    }

    @Override
    public void afterPropertiesSet() {
        install(secrets.values());
    }

    private static void install(List<String> secrets) {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logging) {
            install(logging, new Masking(secrets));
        }
    }

    static void install(LoggerContext logging, Masking masking) {
        logging.getLoggerList().forEach(logger -> cover(logger, masking));
    }

    @SuppressWarnings("unchecked") // An appender of these events passes on the same events.
    private static void cover(AppenderAttachable<ILoggingEvent> parent, Masking masking) {
        parent.iteratorForAppenders().forEachRemaining(appender -> {
            if (appender instanceof OutputStreamAppender<ILoggingEvent> stream) {
                stream.setEncoder(new MaskingEncoder(stream.getEncoder(), masking));
            } else if (appender instanceof AppenderAttachable<?> relay) {
                cover((AppenderAttachable<ILoggingEvent>) relay, masking);
            }
        });
    }
}
