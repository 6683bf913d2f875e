package io.reviewloop.startup;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ReviewLoop;
import io.reviewloop.enrolment.WatchRuleList;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.platform.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;

@Isolated("TrialService sets system properties")
class TrialServiceTest {
    @Test
    void itHasTheSavedSettingsButCannotContinueOrStartARealLoop(@TempDir Path real, @TempDir Path scratch)
            throws IOException {
        Files.writeString(real.resolve(SettingsFile.NAME), """
                spring.datasource.url: jdbc:postgresql:real
                reviewloop:
                  max-rounds: 7
                  status.enabled: true
                  watch.all.repositories: quay/*
                  notify.slack.url: http://127.0.0.1/slack
                """);
        // Only the beans that are asked for are created, so no database is started.
        var application = new SpringApplication(CoreConfiguration.class, StartupResources.class);
        application.setLazyInitialization(true);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setListeners(ReviewLoop.application().getListeners().stream()
                .filter(listener -> listener.getClass().getEnclosingClass() == ReviewLoop.class)
                .toList());
        var defaults = new YamlPropertiesFactoryBean();
        defaults.setResources(SettingSources.DEFAULTS);
        application.setDefaultProperties(defaults.getObject());

        try (var service = TrialService.start(application, List.of("--reviewloop.data-dir=" + real), scratch)) {
            assertThat(service.getBean(Settings.class).maxRounds()).isEqualTo(7);
            assertThat(service.getBean(Settings.class).status().enabled()).isTrue();
            assertThat(service.getBean(DataFolder.class).path()).isEqualTo(scratch.toRealPath());
            assertThat(ExternalDatabase.fromSettings(service.getEnvironment())).isEmpty();
            assertThat(service.getBean(WatchRuleList.class).rules()).isEmpty();
            assertThat(service.getBean(NotifySettings.class).slack().isSet()).isFalse();
        }
    }
}
