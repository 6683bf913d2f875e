package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.facade.ApiToken;
import io.reviewloop.host.DataFolder;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.mock.env.MockEnvironment;

class WiringTest {
    @Test
    void aNamedTokenDoesNotBecomeTheOperators(@TempDir Path path) throws IOException {
        String named = NamedToken.PREFIX + "0f".repeat(32);
        try (DataFolder folder = DataFolder.open(path)) {
            Function<String, ApiToken> given = value ->
                    new Wiring().apiToken(new MockEnvironment().withProperty("REVIEWLOOP_API_TOKEN", value), folder);

            assertThatThrownBy(() -> given.apply(named + "\n"))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("Unset the variable")
                    .hasMessageNotContaining(named);
            assertThat(given.apply("rlt_of-my-own").is("rlt_of-my-own")).isTrue();
        }
    }
}
