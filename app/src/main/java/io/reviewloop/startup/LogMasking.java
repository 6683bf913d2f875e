package io.reviewloop.startup;

import ch.qos.logback.classic.LoggerContext;
import io.reviewloop.platform.secrets.MaskingEncoder;
import io.reviewloop.platform.secrets.SecretMasker;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;

/** Keeps secrets out of the log, on the console and in files. */
@Component
record LogMasking(ServiceSecrets secrets) implements InitializingBean {
    /** Runs once logging is set up. The service's own secrets are not known yet, so only patterns are masked. */
    static final class StartupListener implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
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
            MaskingEncoder.install(logging, new SecretMasker(secrets));
        }
    }
}
