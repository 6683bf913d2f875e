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
        assertThat(files.get(0).notes()).containsExactly("was: file", "now: executable file");
        assertThat(files.get(0).lines()).extracting(DisplayDiff.Line::kind).containsExactly("hunk", "removed", "added");
        assertThat(files.get(0).lines().get(2).text()).startsWith("safe<U+000D> hidden");
        assertThat(files.get(1).notes()).containsExactly("binary, so not shown");
    }

    @Test
    void linesHaveTheirNumbersInTheOldAndTheNewFile() {
        DisplayDiff.File file = DisplayDiff.parse("""
                diff --git a/old b/new
                rename from old
                rename to new
                @@ -3,2 +3,3 @@ class Fare
                 kept
                -gone
                +one
                +two
                @@ -40 +41 @@
                -last
                \\ No newline at end of file
                +last
                """).get(0);

        assertThat(file.path()).isEqualTo("new");
        assertThat(file.notes()).containsExactly("renamed from old");
        assertThat(file.lines())
                .extracting(DisplayDiff.Line::oldNumber)
                .containsExactly(null, 3, 4, null, null, null, 40, null, null);
        assertThat(file.lines())
                .extracting(DisplayDiff.Line::newNumber)
                .containsExactly(null, 3, null, 4, 5, null, null, null, 41);
        assertThat(List.of(file.added(), file.removed())).containsExactly(3L, 2L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a/x b/x b/x b/x                         | x b/x
            "a/f\\303\\244hre" "b/f\\303\\244hre"   | fähre
            "a/x\\ny" "b/x\\ny"                     | x<U+000A>y
            """)
    void aFileHasItsRealNameWithInvisibleCharactersShown(String names, String shown) {
        assertThat(DisplayDiff.parse("diff --git " + names + "\nindex 1..2\n"))
                .extracting(DisplayDiff.File::path)
                .containsExactly(shown);
    }
}
