package io.reviewloop.ui.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommentHtmlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            a | b¶-|-¶1 | 2                                     => tbody td             => 1 2
            <details><summary>More</summary>¶¶**x**¶¶</details> => details > p > strong => x
            ```suggestion¶a < b¶```                             => figure.suggestion    => Suggested change a < b
            ```suggestion¶```                                   => figcaption           => Suggested change: delete these lines
            <!-- hidden¶¶lines -->¶¶Seen <!-- too -->           => body                 => Seen
            `<!-- code -->`                                     => code                 => <!-- code -->
            ~~old~~ new                                         => del                  => old
            - [x] done                                          => li                   => ☑ done
            see https://example.invalid/a                       => a[href$=/a]          => https://example.invalid/a
            ![chart](https://example.invalid/a.png)             => a[href$=.png]        => [chart]
            Use List<String>.                                   => p                    => Use List<String>.
            "# Title"                                           => p.title              => Title
            one¶two                                             => p:has(br)            => one two
            """)
    void aCommentReadsAsOnGitHub(String markdown, String selector, String text) {
        assertThat(Jsoup.parse(CommentHtml.ofMarkdown(markdown.replace('¶', '\n')))
                        .select(selector)
                        .text())
                .isEqualTo(text);
    }

    @Test
    void aCommentCanNeitherRunNorLoadAnythingNorPassForPartOfThePage() {
        String html = CommentHtml.ofMarkdown("""
                <script>a()</script><style>p{}</style><form><input name=x></form><svg onload=a()></svg></div></details>
                <img src=x onerror=a()><a href="javascript:a()" id=log>x</a><code-diff>x</code-diff>
                <div class=pill style="color:red" data-item><code class=path>x</code></div>

                ![x](javascript:a())""");

        assertThat(Jsoup.parse(html).body().children().select("*")).allSatisfy(element -> {
            assertThat(element.tagName()).isIn("p", "a", "div", "code", "br");
            assertThat(element.attributes().asList())
                    .allMatch(attribute -> attribute.getKey().equals("rel"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {">", "*", "<div>", "- "})
    void deepNestingDoesNotBreakThePage(String opening) {
        assertThat(CommentHtml.ofMarkdown(opening.repeat(5000) + "deep" + "*".repeat(5000)))
                .contains("deep");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "__init__ sets it; a*b*c",
                "# 1 <b>x</b> &amp; \\d [a](b) <!-- c --> @ann",
                "See https://example.invalid/__a__/?b=1&c=2."
            })
    void aRationaleKeepsItsCharacters(String rationale) {
        assertThat(Jsoup.parse(CommentHtml.ofText(rationale)).text()).isEqualTo(rationale);
    }

    @Test
    void aRationaleShowsItsCodeSpans() {
        assertThat(CommentHtml.ofText("`a<b` holds")).isEqualTo("<code>a&lt;b</code> holds");
    }

    @Test
    void theFirstLineIsWhatAReaderSeesFirst() {
        assertThat(CommentHtml.firstLine("<!-- id: 3 -->\n**Off** by `one`.\nMore."))
                .isEqualTo("Off by one.");
    }
}
