package io.reviewloop;

import ch.qos.logback.classic.LoggerContext;
import io.reviewloop.secrets.Masking;
import io.reviewloop.secrets.MaskingEncoder;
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
            MaskingEncoder.install(logging, new Masking(secrets));
        }
    }
}
