package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LfsCheckoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            media        | a/media/x.png | true
            media/       | a/media/x.png | true
            /media       | a/media/x.png | false
            a/media      | a/media/x.png | true
            Media        | media/x.png   | false
            docs, *.png  | media/x.png   | true
            ', /'        | media/x.png   | false
            """)
    void lfsPatternsAreReadAsInGitignore(String patterns, String path, boolean matches) {
        assertThat(LfsCheckout.isFetched(path, Map.of("lfs.fetchinclude", patterns)))
                .isEqualTo(matches);
        assertThat(LfsCheckout.isFetched(path, Map.of("lfs.fetchexclude", patterns)))
                .isNotEqualTo(matches);
    }
}
