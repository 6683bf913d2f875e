package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepositoryUrlParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ../lib.git                               | harbour/lib
            ../../port/lib                           | port/lib
            https://GitHub.com/port/lib.js/          | port/lib.js
            https://user@github.com:443/port/lib.git | port/lib
            ssh://git@ssh.github.com:443/port/lib    | port/lib
            git@github.com:port/lib.git              | port/lib
            git://github.com/port/lib.git            | port/lib
            https://example.com/port/lib.git         | ''
            https://github.com@example.com/port/lib  | ''
            https://github.com:8443/port/lib         | ''
            git@example.com:port/lib.git             | ''
            ../../../example.com/port/lib            | ''
            https://github.com/port/..               | ''
            ./lib                                    | ''
            /srv/port/lib.git                        | ''
            file:///port/lib                         | ''
            """)
    void onlyARepositoryOnTheSameHostIsNamed(String address, String name) {
        assertThat(RepositoryUrlParser.resolve(address, "https://github.com/harbour/ferry.git")
                        .orElse(""))
                .isEqualTo(name);
    }
}
