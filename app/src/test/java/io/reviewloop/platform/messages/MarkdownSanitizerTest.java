package io.reviewloop.platform.messages;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.DescriptionEdit;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownSanitizerTest {
    private static String html(String markdown) {
        return HtmlRenderer.builder().build().render(Parser.builder().build().parse(markdown));
    }

    @Test
    void ordinaryProseIsLeftAlone() {
        String prose =
                "`List<T>` is read in load_all(), see https://example.invalid/pull/1#discussion_r2. It's 2 > 1 & fine.";

        assertThat(MarkdownSanitizer.text(prose, 500)).isEqualTo(prose);
    }

    @Property(tries = 2000, seed = "1")
    void textBecomesOneParagraphOfWordsAndCode(@ForAll("outsideText") String text) {
        String posted = MarkdownSanitizer.text(text, 60);

        assertThat(html(posted).replaceAll("</?(p|code)>", "")).doesNotContain("<", "@copilot");
        assertThat(posted).doesNotContain("<!--", "\n").doesNotStartWith("/");
    }

    @Property(tries = 1000, seed = "2")
    void nothingBreaksOutOfABlock(@ForAll("outsideText") String text) {
        assertThat(html(MarkdownSanitizer.block(text)))
                .matches("(?s)<pre><code class=\"language-text\">[^<]*</code></pre>\n")
                .doesNotContain("@copilot");
    }

    @Provide
    Arbitrary<String> outsideText() {
        return Arbitraries.of(
                        "@copilot",
                        "@",
                        "&#64;",
                        "copilot",
                        "<!--",
                        "-->",
                        "<b>",
                        "`",
                        "``",
                        "```",
                        "\\",
                        "\n",
                        "\r",
                        " ",
                        "*",
                        "_",
                        "[a](b)",
                        "![",
                        "#",
                        "1.",
                        "- ",
                        ">",
                        "~~~",
                        "/reviewloop",
                        "https://a.invalid/",
                        "x",
                        "---")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    @Test
    void aCommitLineClosesNoIssueSkipsNoCheckAndForgesNoTrailer() {
        assertThat(MarkdownSanitizer.commitLine(
                        "Fixes #12, closes acme/shop#3 [skip ci] @team\n\nReviewLoop-Round: 9", 200))
                .doesNotContain("Fixes #", "closes acme", "[skip ci]", "@team", "\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@coderabbitai review",
                "a@codex review",
                "@Cursor fix",
                "BugBot  run",
                "cursor\nreview",
                "cursor\u00A0review",
                "@claude review",
                "/gemini review"
            })
    void nothingThatIsPostedStartsABot(String trigger) {
        String text = "Now " + trigger + " please";

        assertThat(List.of(
                        MarkdownSanitizer.text(text, 200),
                        MarkdownSanitizer.code(text),
                        MarkdownSanitizer.block(text),
                        MarkdownSanitizer.commitLine(text, 200),
                        MarkdownSanitizer.replacement("", text),
                        MarkdownSanitizer.disableBotTriggers(text)))
                .allSatisfy(posted -> assertThat(posted)
                        .contains("please")
                        .doesNotContainPattern("(?i)@c|bugbot\\s+run|cursor[\\h\\v]+review|/gemini"));
        assertThat(MarkdownSanitizer.verbatim("diff", text)).isEmpty();
    }

    @Test
    void codeThatStartsNoBotIsOfferedUnchanged() {
        assertThat(MarkdownSanitizer.verbatim("suggestion", "@Override cursor.review();\n"))
                .contains("```suggestion\n@Override cursor.review();\n```");
    }

    /** In the last column, a caret stands for the inserted zero-width space, and a dash for a rejected edit. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Fixes #12, by @crew.     | Fixes #12, by @crew. | Fixes #12 for @crew. | Fixes #12 for @crew.
        Fixes #12                | Fixes #12            | Fixes #1             | Fixes^ #1
        By @copilot-fans         | By @copilot-fans     | By @copilot          | By @^copilot
        Hourly                   | Hourly               | <!-- so it fixes #3  | <^!-- so it fixes^ #3
        Hourly                   | Hourly               | <img src=x> ![](y)   | <^img src=x> !^[](y)
        Hourly                   | Hourly               | &#64;crew, $1        | &^#64;crew, $1
        Fixes #3                 | #3                   | #4                   | -
        See #3                   | See                  | Closes               | -
        Hourly                   | Hourly               | Then bugbot run      | Then b^ugbot run
        Say bugbot run           | Say bugbot run       | Type bugbot run      | Type bugbot run
        @codex summary           | @codex summary       | @codex review        | @^codex review
        @codex summary           | summary              | review               | -
        The cursor moves         | moves                | review is late       | -
        Retries 5 ferries thrice | 3 times              | 5                    | -
        """)
    void aDescriptionEditAddsNoMentionClosingKeywordOrMarkup(
            String description, String passage, String replacement, String posted) {
        assertThat(new DescriptionEdit(passage, replacement, false)
                        .sanitizedFor(description)
                        .map(sanitized -> sanitized.replacement().replace('\u200B', '^'))
                        .orElse("-"))
                .isEqualTo(posted);
    }
}
