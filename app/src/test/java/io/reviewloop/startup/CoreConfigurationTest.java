package io.reviewloop.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.secrets.SecretDetector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.mock.env.MockEnvironment;

class CoreConfigurationTest {
    @Test
    void aNamedTokenIsRejectedAsTheOperatorToken(@TempDir Path path) throws IOException {
        String named = SecretDetector.API_TOKEN_PREFIX + "0f".repeat(32);
        try (DataFolder folder = DataFolder.open(path)) {
            Function<String, OperatorToken> given = value -> new CoreConfiguration()
                    .operatorToken(new MockEnvironment().withProperty("REVIEWLOOP_API_TOKEN", value), folder);

            assertThatThrownBy(() -> given.apply(named + "\n"))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("Unset the variable")
                    .hasMessageNotContaining(named);
            assertThat(given.apply("rlt_of-my-own").matches("rlt_of-my-own")).isTrue();
        }
    }
}
