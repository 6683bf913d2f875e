package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Evidence;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuoteCheckerTest {
    private static final String FARE =
            "\uFEFFdef fare(age):\r\n\tif invalid(age):\r\n\r\n\t\treturn\r\n\treturn age  * 2\r\n";

    private static QuoteChecker at(String commit, String fare) {
        return new QuoteChecker(
                path -> Optional.of(fare).filter(text -> !path.equals("absent.py")),
                "https://github.example/o/r/blob/" + commit + "/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fare.py       | 1 | 1  | def fare(age):                   |
            ./fare.py     | 2 | 4  | if invalid(age):\\n    return    |
            fare.py       | 4 | 5  | age * 2                          |
            fare.py       | 1 | 1  | if invalid(age):                 | not at those lines
            fare.py       | 2 | 2  | if invalid(age):\\nreturn        | not at those lines
            fare.py       | 2 | 2  | valid(age):                      | not at those lines
            fare.py       | 2 | 2  | if not invalid(age):             | not at those lines
            fare.py       | 5 | 9  | return age * 2                   | not at those lines
            fare.py       | 4 | 4  | return                           | too short
            fare.py       | 2 | 2  | ):                               | too short
            fare.py       | 3 | 3  | ''                               | too short
            fare.py       | 0 | 1  | def fare(age):                   | not a range
            fare.py       | 2 | 1  | def fare(age):                   | not a range
            fare.py       | 1 | 61 | def fare(age):                   | not a range
            absent.py     | 1 | 1  | def fare(age):                   | no such file
            /fare.py      | 1 | 1  | def fare(age):                   | not a path inside
            a/../../f.py  | 1 | 1  | def fare(age):                   | not a path inside
            fare.py\\nx   | 1 | 1  | def fare(age):                   | not a path inside
            ''            | 1 | 1  | def fare(age):                   | not a path inside
            """)
    void aQuoteMustBeAtItsLines(String path, int first, int last, String quote, String problem) {
        Optional<String> found = at("c1", FARE)
                .findProblem(new Evidence(path.translateEscapes(), first, last, quote.translateEscapes()));

        if (problem == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found.orElse("")).contains(problem);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ./src/fare.py       | 1 | src/fare.py#L1
            docs/Zoë (1)#?*.md  | 2 | docs/Zo%C3%AB%20%281%29%23%3F%2A.md?plain=1#L1-L2
            app/[id]/@a+b.tsx   | 1 | app/%5Bid%5D/%40a%2Bb.tsx#L1
            """)
    void aPermalinkIsSafeInMarkdown(String path, int last, String end) {
        assertThat(at("c1", FARE).link(new Evidence(path, 1, last, "def fare")).url())
                .isEqualTo("https://github.example/o/r/blob/c1/" + end);
    }

    @Test
    void evidenceIsFollowedOnlyWhileItsPlaceIsClear() {
        Evidence checked = at("c1", FARE).link(new Evidence("fare.py", 2, 2, "if invalid(age):"));

        assertThat(at("c2", "\n\n" + FARE).follow(checked).map(Evidence::url).orElse(""))
                .endsWith("/c2/fare.py#L4");
        assertThat(at("c2", "\n\n" + FARE + FARE).follow(checked)).isEmpty();
        assertThat(at("c2", FARE.replace("invalid", "young")).follow(checked)).isEmpty();
    }
}
