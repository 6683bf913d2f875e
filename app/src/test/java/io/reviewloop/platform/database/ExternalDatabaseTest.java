package io.reviewloop.platform.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.settings.SettingSources;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExternalDatabaseTest {
    @Test
    void aPasswordMayLookLikeAPlaceholderAndIsNotShown() {
        var environment = SettingSources.loadEnvironment(List.of(
                "--spring.datasource.url=jdbc:postgresql://db.invalid/reviewloop",
                "--spring.datasource.password=a${b}c"));

        var server = ExternalDatabase.fromSettings(environment).orElseThrow();

        assertThat(server.getPassword()).isEqualTo("a${b}c");
        assertThat(server.toString()).doesNotContain("a${b}c");
    }
}
