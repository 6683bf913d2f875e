package io.reviewloop.ui.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisplayDiffTest {
    @Test
    void everythingThatAnApprovalCoversIsShown() {
        List<DisplayDiff.File> files = DisplayDiff.parse("""
                diff --git a/run it.sh b/run it.sh
                old mode 100644
                new mode 100755
                index 1..2
                --- a/run it.sh
                +++ b/run it.sh
                @@ -1 +1 @@
                --- was a comment
                +safe\r hidden\rdiff --git a/x b/x
                diff --git a/logo.png b/logo.png
                index 1..2 100644
                GIT binary patch
                literal 5
                """);

        assertThat(files).extracting(DisplayDiff.File::path).containsExactly("run it.sh", "logo.png");
        assertThat(files.get(0).lines())
                .extracting(DisplayDiff.Line::kind)
                .containsExactly("meta", "meta", "meta", "removed", "added");
        assertThat(files.get(0).lines().get(4).text()).startsWith("+safe<U+000D> hidden");
        assertThat(files.get(1).lines()).extracting(DisplayDiff.Line::text).containsExactly("A binary file changes.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a/x b/x b/x b/x                         | x b/x
            "a/f\\303\\244hre" "b/f\\303\\244hre"   | f\\303\\244hre
            a/old b/new                             | diff --git a/old b/new
            """)
    void aFileIsNamedAsGitWritesIt(String names, String shown) {
        assertThat(DisplayDiff.parse("diff --git " + names + "\nindex 1..2\n"))
                .extracting(DisplayDiff.File::path)
                .containsExactly(shown);
    }
}
