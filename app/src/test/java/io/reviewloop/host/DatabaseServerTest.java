package io.reviewloop.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.config.SettingSources;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatabaseServerTest {
    @Test
    void aPasswordMayLookLikeAPlaceholderAndIsNotShown() {
        var environment = SettingSources.with(List.of(
                "--spring.datasource.url=jdbc:postgresql://db.invalid/reviewloop",
                "--spring.datasource.password=a${b}c"));

        var server = DatabaseServer.namedIn(environment).orElseThrow();

        assertThat(server.getPassword()).isEqualTo("a${b}c");
        assertThat(server.toString()).doesNotContain("a${b}c");
    }
}
