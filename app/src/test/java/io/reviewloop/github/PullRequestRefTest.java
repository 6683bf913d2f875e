package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PullRequestRefTest {
    private static final URI GITHUB = URI.create("https://github.com");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://github.com/acme/shop.js/pull/12", "github.com/acme/shop.js/pull/12",
                        "http://www.github.com/acme/shop.js/pull/12/",
                "HTTPS://GitHub.com/acme/shop.js/PULL/12/files", "https://github.com/acme/shop.js/pull/12?w=1",
                        "https://github.com/acme/shop.js/pull/12#discussion_r1",
                "https://github.com/acme/shop.js/pull/12.diff", " \thttps://github.com/acme/shop.js/pull/12\u00A0\r\n",
                        "acme/shop.js#12"
            })
    void readsWhatPeoplePaste(String pasted) {
        assertThat(PullRequestRef.parse(pasted, GITHUB)).isEqualTo(new PullRequestRef("acme", "shop.js", 12));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "12",
                "acme/shop",
                "acme/shop#0",
                "acme/..#1",
                "acme/shop#99999999999",
                "https://github.com/acme/shop/issues/12",
                "https://github.com/acme/shop/pull/12x",
                "https://github.com@example.invalid/acme/shop/pull/12",
                "acme/shop#1 acme/shop#2"
            })
    void refusesWhatIsNoPullRequest(String pasted) {
        assertThatThrownBy(() -> PullRequestRef.parse(pasted, GITHUB))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("owner/repo#12");
    }

    @Test
    void refusesAnotherHost() {
        assertThatThrownBy(() -> PullRequestRef.parse("https://github.com.example.invalid/acme/shop/pull/12", GITHUB))
                .hasMessageContaining("works with github.com");
    }
}
