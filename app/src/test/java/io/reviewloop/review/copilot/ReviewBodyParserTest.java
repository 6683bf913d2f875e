package io.reviewloop.review.copilot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.ReviewReport;
import io.reviewloop.testing.SampleData;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ReviewBodyParserTest {
    record Place(String path, Integer line) {}

    /** An entry of expected.json. */
    record Reading(
            String format,
            String kind,
            String failure,
            String verdict,
            Integer inlineCount,
            int statedBodyFindings,
            List<Place> bodyFindings) {
        /** A report shows its format only by how it counts threads. */
        Reading {
            format = format.replaceFirst("^[AB]$", "A or B").replaceFirst("^[CDE]$", "C to E");
        }

        static Reading of(ReviewReport report) {
            if (report instanceof ReviewReport.Parsed read) {
                return new Reading(
                        read.countsEarlierThreads() ? "C to E" : "A or B",
                        "REVIEW",
                        null,
                        Objects.toString(read.verdict(), null),
                        read.inlineCount(),
                        read.statedBodyFindings(),
                        read.bodyFindings().stream()
                                .map(finding -> new Place(finding.path(), finding.line()))
                                .toList());
            }
            return report instanceof ReviewReport.Failure failure
                    ? new Reading("failure", "FAILED", failure.cause().name(), null, null, 0, List.of())
                    : new Reading("unknown", "UNKNOWN", null, null, null, 0, List.of());
        }
    }

    static Stream<Arguments> samples() {
        return JsonMapper.shared()
                .readTree(SampleData.reviewBody("expected.json"))
                .valueStream()
                .map(entry -> Arguments.of(
                        entry.path("file").asString(), JsonMapper.shared().treeToValue(entry, Reading.class)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("samples")
    void readsEachSampleWithEitherLineEnd(String file, Reading expected) {
        String body = SampleData.reviewBody(file);

        assertThat(Reading.of(ReviewBodyParser.read(body))).isEqualTo(expected);
        assertThat(Reading.of(ReviewBodyParser.read(body.replaceAll("\r?\n", "\r\n"))))
                .isEqualTo(expected);
        if (ReviewBodyParser.read(body) instanceof ReviewReport.Parsed read) {
            assertThat(read.unknownParts()).isEmpty();
        }
    }

    /** Each part is appended to a clean review. A ~ stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '^', textBlock = """
            - **Critical (2 votes):** `a.py:4` It leaks.                                   ; a.py:4 It leaks.             ; 0
            1. **Nit (1 vote)**: It leaks~   on errors.                                    ; :null It leaks~on errors.    ; 0
            - `a.py:4` — **Moderate (3 votes):** It leaks.                                 ; a.py:4 It leaks.             ; 0
            - **Nit (1 vote):** `close()` leaks.                                           ; :null `close()` leaks.       ; 0
            - It leaks (moderate, 2 votes).                                                ; :null It leaks (moderate, 2 votes). ; 0
            **Critical (2 votes):** It leaks.                                              ; :null It leaks.              ; 0
            | a.py | Adds it. **Nit (1 vote):** One.<br>**Nit (2 votes):** Two. |          ; a.py:null One. + a.py:null Two. ; 0
            | `a.py` | It leaks. | Critical (2 votes) |                                    ; a.py:null It leaks. Critical (2 votes) ; 0
            ### Review findings (1)~- **Nit (1 vote):** It leaks.                          ; :null It leaks.              ; 0
            ### Review findings (2)~- **Nit (1 vote):** It leaks.~- So does this.          ; :null It leaks.              ; 1
            ### Held back (1)~**a.py:4**~* It leaks.                                       ; a.py:4 It leaks.             ; 0
            ### Held back (2)~**a.py:4**~* It leaks.                                       ; a.py:4 It leaks.             ; 1
            <details>~<summary>Held back</summary>~~**a.py:4**~* It leaks.~</details>      ; a.py:4 It leaks.             ; 0
            <details>~<summary>Also worth a look · 2</summary>~~It leaks.~</details>       ;                              ; 1
            <details><summary>⚠️ 2 late remarks</summary>~~It leaks.~</details>            ;                              ; 1
            <details>~<summary>Also worth a look</summary>~~- It leaks.~</details>         ;                              ; 1
            #### Other concerns~It leaks.                                                  ;                              ; 1
            **Held back (2)**~- It leaks.                                                  ;                              ; 1
            **Tests added:** 4                                                             ;                              ; 0
            - **Files changed:** 12                                                        ;                              ; 0
            **3 new endpoints**                                                            ;                              ; 0
            **Tests added (4):**                                                           ;                              ; 0
            **Tests missing:** 4                                                           ;                              ; 1
            **Files with problems:** 2                                                     ;                              ; 1
            **Comments added:** 2                                                          ;                              ; 1
            **Blocking:** 2                                                                ;                              ; 1
            - `a.py:4` It leaks.                                                           ;                              ; 1
            - <picture><img alt="High severity"></picture> It leaks.                       ;                              ; 1
            > [!WARNING]~> Half of the review was lost.                                    ;                              ; 1
            - **Files reviewed:** some                                                     ;                              ; 1
            ### 🟡 Changes recommended                                                     ;                              ; 1
            <details>~<summary>Held back (0)</summary>~</details>                          ;                              ; 0
            <details>~<summary>About Copilot</summary>~~It can make mistakes.~</details>   ;                              ; 0
            ### Key changes~- Adds `a.py`.                                                 ;                              ; 0
            The poll now shows its total (3 votes) at the top.                             ;                              ; 0
            - Renders `**Critical (2 votes):**` in bold.                                   ;                              ; 0
            ```~- **Nit (1 vote):** Quoted.~### Held back (2)~```                          ;                              ; 0
            <details>~<summary>~<strong>2 late remarks</strong>~</summary>~~It leaks.~</details> ;                              ; 1
            <details>~<summary><b>2 late remarks</b></summary>~~It leaks.~</details>       ;                              ; 1
            <details>~<summary><b>Held back (2)</b></summary>~~**a.py:4**~* It leaks.~</details> ; a.py:4 It leaks.             ; 1
            <details>~<summary>Copilot saw 2 more</summary>~~It leaks.~</details>          ;                              ; 1
            <details>~<summary>One overlooked issue</summary>~~It leaks.~</details>        ;                              ; 1
            ### Suppressed comments (1)~- **Nit (1 vote):** One.~~**a.py:4**~* Two.        ; a.py:4 Two. + :null One.     ; 0
            ### Held back~- **Nit (1 vote):** One.~~**a.py:4**~* Two.                      ; a.py:4 Two. + :null One.     ; 0
            ### Held back~**a.py:4**~* **Nit (1 vote):** One.                              ; a.py:4 **Nit (1 vote):** One. ; 0
            - **Critical [2 Votes]:** It leaks.                                            ; :null It leaks.              ; 0
            - **Critical — 2 votes:** It leaks.                                            ;                              ; 1
            | `a.py` | Adds it. **Critical:** It leaks. |                                  ;                              ; 1
            It leaks (critical, 2 votes), and nothing closes it.                           ;                              ; 1
            > - It leaks (2 votes).                                                        ;                              ; 1
            | Finding | Votes |~|---|---|~| It leaks. | 2 |                                ;                              ; 1
            Review findings:~- **Nit (1 vote):** One.~- Two.                               ; :null One.                   ; 1
            **Additional findings**~~- It leaks.                                           ;                              ; 1
            <details>~<summary><strong>Open (0)</strong></summary>~~- It leaks.~</details>  ;                              ; 1
            <details>~<summary>The file stays open</summary>~~`a.py`~~It leaks.~</details> ;                              ; 1
            Fixes the audit's findings:~- Closes the file.                                 ;                              ; 0
            | `a.py` | Counts ballots (1 vote per user). |                                 ;                              ; 0
            ### Python 3 support~- Adds `a.py`.                                            ;                              ; 0
            <details>~<summary><b>Review details</b></summary>~~- It is small.~</details>  ;                              ; 0
            ---~💡 Learn more in the docs.                                                 ;                              ; 0
            """)
    void everyPartIsAFindingOrADoubtOrPlainProse(String part, String findings, int doubts) {
        var read = (ReviewReport.Parsed)
                ReviewBodyParser.read(SampleData.reviewBody("18-e-clean.md") + "\n\n" + part.replace('~', '\n'));

        assertThat(read.bodyFindings().stream()
                        .map(finding -> "%s:%s %s"
                                .formatted(
                                        finding.path(),
                                        finding.line(),
                                        finding.text().replace('\n', '~')))
                        .collect(joining(" + ")))
                .isEqualTo(Objects.toString(findings, ""));
        assertThat(read.unknownParts()).hasSize(doubts);
    }

    @Test
    void theOpeningTextIsEveryParagraphUnderTheVerdictButNoNotice() {
        String body =
                "### 🔵 Needs a closer look\n\nIt is large.\n\n- It also leaks.\n\n*This is a preview.*\n\n**No open issues**";

        assertThat(((ReviewReport.Parsed) ReviewBodyParser.read(body)).openingText())
                .isEqualTo("It is large.\n\n- It also leaks.");
    }

    @Test
    void aFindingKeepsItsTitleAndItsWholeText() {
        assertThat(texts("14-c-several-missed-curly.md").get(1))
                .isEqualTo(
                        "Escape the pet’s name\n\nA name with an angle bracket breaks the label’s layout.\n\nThis issue also appears on line 22 of the same file.");
        assertThat(texts("10-b-count-exceeds-entries.md"))
                .containsExactly(
                        "Trailer length is left out when a lane's free metres are worked out.\n```\n  free -= vehicle.length;\n```",
                        "A van exactly as tall as the upper ramp is accepted with no clearance.");
    }

    private static List<String> texts(String file) {
        return ((ReviewReport.Parsed) ReviewBodyParser.read(SampleData.reviewBody(file)))
                .bodyFindings().stream().map(ReviewReport.BodyFinding::text).toList();
    }

    @Test
    void aRewordedCountIsUnreadableRatherThanClean() {
        assertThat(ReviewBodyParser.read("## Pull request overview\n\nCopilot reviewed 2 files and left 3 remarks."))
                .isInstanceOf(ReviewReport.Unreadable.class);
    }

    @Test
    void theFindingsOfAnUnreadableBodyAreStillKept() {
        ReviewReport report = ReviewBodyParser.read(
                SampleData.reviewBody("17-d-inline-and-one-missed.md").replace("open findings", "open points"));

        assertThat(report).isInstanceOf(ReviewReport.Unreadable.class);
        assertThat(report.bodyFindings())
                .extracting(ReviewReport.BodyFinding::line)
                .containsExactly(14);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Previously missed", "Previously Missed (1)", "Suppressed comment (1)", "Suppressed comments"})
    void aSectionOfHiddenFindingsCountsWhateverItsTitleLeavesOut(String title) {
        String body = SampleData.reviewBody("13-c-one-missed-zero-width.md").replace("Previously missed (1)", title);

        assertThat(ReviewBodyParser.read(body)).isInstanceOfSatisfying(ReviewReport.Parsed.class, read -> {
            assertThat(read.bodyFindings()).hasSize(1);
            assertThat(read.statedBodyFindings()).isOne();
        });
    }

    @Test
    void anUnreadableSectionWithNoCountStillCountsAsOneFinding() {
        assertThat(ReviewBodyParser.read(
                        "**No open issues**\n\n<details>\n<summary>Previously missed</summary>\n\nA leak.\n</details>"))
                .isInstanceOfSatisfying(
                        ReviewReport.Parsed.class,
                        read -> assertThat(read.statedBodyFindings()).isOne());
    }

    @ParameterizedTest
    @ValueSource(strings = {"## 🔵 ", "### ", "### ⚠️ ", "#### 👀 "})
    void aKnownVerdictIsReadAtAnyHeadingLevelAndWithAnyEmoji(String opening) {
        var read = (ReviewReport.Parsed) ReviewBodyParser.read(
                SampleData.reviewBody("34-e-closer-look-advice.md").replace("### 🔵 ", opening));

        assertThat(read.verdict()).isEqualTo(ReviewReport.Verdict.CLOSER_LOOK);
        assertThat(read.openingText()).startsWith("The change touches");
        assertThat(read.unknownParts()).isEmpty();
    }

    @Test
    void anUnknownVerdictIsNoApproval() {
        assertThat(ReviewBodyParser.read("### 🔴 Do not merge\n\nIt deletes data.\n\n**No open issues**"))
                .isInstanceOfSatisfying(
                        ReviewReport.Parsed.class,
                        read -> assertThat(read.unknownParts()).containsExactly("Do not merge"));
    }

    @Test
    void anUnknownFailureIsStillAFailure() {
        assertThat(ReviewBodyParser.read("Copilot was unable to review this pull request because the moon is full."))
                .isInstanceOfSatisfying(
                        ReviewReport.Failure.class,
                        failure -> assertThat(failure.cause()).isEqualTo(ReviewReport.Cause.OTHER));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ">",
                "- ",
                "<details>\n",
                "<summary>Previously missed (1)</summary>\n",
                "<summary>x</summary>\n",
                "### x\n",
                "- (1 vote)\n",
                "*",
                "*a **b ",
                "`",
                "[",
                "[a](",
                "<picture "
            })
    void aMaximumLengthBodyOfOneRepeatedTokenDoesNotCrashTheParser(String token) {
        assertThat(ReviewBodyParser.read(token.repeat(65_536 / token.length())))
                .isInstanceOf(ReviewReport.Unreadable.class);
    }

    @Property(tries = 2000, seed = "20261225")
    void aDamagedBodyNeverCrashesTheParserOrProducesAFalseFinding(@ForAll("damagedBodies") String body) {
        if (ReviewBodyParser.read(body) instanceof ReviewReport.Parsed read) {
            assertThat(read.statedBodyFindings()).isNotNegative();
            String words = body.replaceAll("\u200B|</?(details|summary)>", "");
            assertThat(read.bodyFindings())
                    .allSatisfy(finding -> assertThat(words).contains(finding.path()));
        }
    }

    @Provide
    Arbitrary<String> damagedBodies() {
        Arbitrary<String> bodies = Arbitraries.of(samples()
                .map(sample -> SampleData.reviewBody((String) sample.get()[0]))
                .toList());
        Arbitrary<String> fragments = Arbitraries.oneOf(
                Arbitraries.of(
                        "",
                        "\n",
                        "\r",
                        "\n```\n",
                        "</details>",
                        "<details>\n<summary>",
                        "99999999999999999999",
                        "**",
                        "`",
                        "\0",
                        "\uD83D",
                        "\n### Suppressed comments (3)\n"),
                Arbitraries.strings().ascii().ofMaxLength(8));
        Arbitrary<UnaryOperator<String>> damage = Combinators.combine(
                        Arbitraries.integers().between(0, 1000),
                        Arbitraries.integers().between(0, 200),
                        fragments)
                .as((perMille, cut, splinter) -> text -> {
                    int at = text.length() * perMille / 1000;
                    return text.substring(0, at) + splinter + text.substring(Math.min(text.length(), at + cut));
                });
        return Combinators.combine(bodies, damage.list().ofMinSize(1).ofMaxSize(4))
                .as((body, damages) -> {
                    String text = body;
                    for (UnaryOperator<String> each : damages) {
                        text = each.apply(text);
                    }
                    return text;
                });
    }
}
