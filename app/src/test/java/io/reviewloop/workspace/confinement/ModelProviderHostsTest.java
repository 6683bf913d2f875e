package io.reviewloop.workspace.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelProviderHostsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI_API_KEY       | OPENAI_BASE_URL           | ''                     | [api.openai.com:443]
            OPENAI_API_KEY       | OPENAI_BASE_URL           | https://models.test/v1 | [models.test:443]
            OPENAI_API_KEY       | ANTHROPIC_BASE_URL        | https://models.test    | [models.test:443, api.openai.com:443]
            ANTHROPIC_API_KEY    | ANTHROPIC_BASE_URL        | http://localhost:4000  | [localhost:4000]
            ANTHROPIC_API_KEY    | HTTPS_PROXY               | http://proxy.test:3128 | [api.anthropic.com:443]
            COPILOT_GITHUB_TOKEN | COPILOT_PROVIDER_BASE_URL | https://models.test    | [models.test:443]
            """)
    void aKeyOpensItsProvidersOwnHostOnlyIfNoOtherAddressIsGiven(
            String key, String variable, String value, String hosts) {
        assertThat(ModelProviderHosts.of(List.of(), Map.of(key, "key", variable, value)))
                .hasToString(hosts);
    }
}
